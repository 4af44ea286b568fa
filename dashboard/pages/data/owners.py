"""The fields that ask whose some files are, and the answers that they give."""

import dash_mantine_components as dmc
from dash import html

from dashboard.components.controls import select
from dashboard.components.forms import Fields, Form
from dashboard.components.widgets import Node, attributes, flat, row, small_print
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages import ownership as words
from glucoscope.presentation.messages.translation import _
from glucoscope.storage.imports.ownership import NEW_PERSON, NOBODY, Doubt, OwnerQuestion

_OWNER_FIELD = "owner-"
_OTHER_FIELD = "other-"
_SOMEONE_ELSE = "else"


def owner_fields(form: Form, question: OwnerQuestion, can_leave_out: bool, suggests: bool = True) -> dmc.RadioGroup:
    subject = words.subject_of(question)
    choices: dict[str, Node] = {
        match.owner.id: dmc.Radio(words.add_to(match.owner), value=match.owner.id, description=words.evidence(match))
        for match in question.matches
    }
    if not question.group.is_food_alone:
        choices[NEW_PERSON] = dmc.Radio(_("Make a new person"), value=NEW_PERSON)
    if intended := question.intended:
        choices.setdefault(intended.id, dmc.Radio(words.add_to_intended(question, intended.name), value=intended.id))
    others = {owner.id: owner.name for owner in question.others if owner.id not in choices}
    # A list of everyone for each person of a large study would be too much for a page.
    if others and not (question.group.is_one_of_many and question.doubt is Doubt.MAY_BE_KNOWN):
        radio = dmc.Radio(_("Add to someone else") if choices else _("Add to a person"), value=_SOMEONE_ELSE)
        spoken = attributes(aria_label=_("The person that {file} belongs to", file=subject))
        field = form.field(_OTHER_FIELD + question.key, None)
        choices[_SOMEONE_ELSE] = row(radio, select(others, placeholder=_("Choose…"), clearable=True, **field, **spoken))
    answers = flat(
        list(choices.values()) or small_print(_(words.NOBODY_YET)),
        can_leave_out and dmc.Radio(_("Leave it out"), value=NOBODY),
    )
    return dmc.RadioGroup(
        html.Div(answers, className="answers"),
        label=_("{file}: {doubt}", file=subject, doubt=words.doubt(question)),
        className="asked",
        **form.field(_OWNER_FIELD + question.key, (suggests and question.suggestion) or None),
    )


def owners_from(fields: Fields) -> dict[str, str]:
    """By the key of each question. Choosing a person from the list is an answer, unless another is ticked."""
    owners = {}
    for key in (name.removeprefix(_OWNER_FIELD) for name in fields if name.startswith(_OWNER_FIELD)):
        ticked = fields.text(_OWNER_FIELD + key)
        other = fields.text(_OTHER_FIELD + key)
        if not (ticked or other):
            raise GlucoscopeError(_("Choose an answer for each file first."))
        if ticked and (ticked == _SOMEONE_ELSE) != bool(other):
            raise GlucoscopeError(_("To add it to someone from the list, tick that answer and also choose the person."))
        owners[key] = other or ticked
    return owners
