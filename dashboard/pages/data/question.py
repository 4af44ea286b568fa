"""The fields of a question that a file leaves open, and the answer that they give."""

from typing import Any

import dash_mantine_components as dmc
from dash import html

from dashboard.components.controls import select
from dashboard.components.forms import Fields, Form
from dashboard.components.widgets import Node, attributes
from dashboard.pages.data.layout_question import layout_answer, layout_fields
from glucoscope.core.errors import GlucoscopeError, Question
from glucoscope.presentation.messages.translation import _
from glucoscope.readers.general.question import LayoutQuestion
from glucoscope.readers.zones import check_zone
from glucoscope.storage.editing.corrections import TIMEZONE

ANSWER = "answer"

_MOST_RADIOS = 8
_MOST_ZONES_LISTED = 50


def question_fields(form: Form, question: Question) -> Node:
    """Nothing is chosen beforehand but our own reading of a table, which is there to be seen."""
    if isinstance(question, LayoutQuestion):
        return layout_fields(form, question)
    if question.topic == TIMEZONE:
        places = [_(choice.meaning) for choice in question.choices]
        props = form.field(ANSWER) | attributes(data_autofocus=True)
        field = zone_input(places, label=_("City or country"), placeholder=_("Such as New York"), maw=560, **props)
        return [html.P(_(question.text)), field]
    options = {choice.value: _(choice.meaning) for choice in question.choices}
    props = {"label": _(question.text), "className": "asked", **form.field(ANSWER, None)}
    if len(options) > _MOST_RADIOS:
        return select(options, placeholder=_("Choose…"), maw=560, **props)
    radios = [dmc.Radio(meaning, value=value) for value, meaning in options.items()]
    return dmc.RadioGroup(html.Div(radios, className="answers"), **props)


def zone_input(places: list[str], **props: Any) -> dmc.Autocomplete:
    """It also takes what is typed and not picked, which `check_zone` then looks up."""
    return dmc.Autocomplete(data=places, limit=_MOST_ZONES_LISTED, openOnFocus=False, **props)


def answer_from(question: Question, fields: Fields) -> str:
    """The value for `Answers.with_answer`. Raises GlucoscopeError where the fields give none."""
    if isinstance(question, LayoutQuestion):
        return layout_answer(question, fields)
    given = fields.text(ANSWER)
    for choice in question.choices:
        if given in (choice.value, _(choice.meaning)):
            return choice.value
    if question.topic != TIMEZONE:
        raise GlucoscopeError(_("Choose an answer first."))
    if not given:
        raise GlucoscopeError(_("Type a city or a country, and choose its time zone from the list."))
    return check_zone(given).key
