"""A laboratory's HbA1c beside GMI."""

import math

import dash_mantine_components as dmc
from dash import html

from dashboard.components.authorship import signature
from dashboard.components.cards import Panel, card
from dashboard.components.controls import select
from dashboard.components.dates import date_input
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.view import View, parse_time
from dashboard.components.widgets import Node, field_row, small_print
from dashboard.pages.shared import now_for
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period
from glucoscope.core.person import NoteKind
from glucoscope.presentation.messages.review import changes as text
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.hba1c import (
    PLAUSIBLE_PERCENT,
    LabResult,
    gmi_before,
    lab_results,
    to_mmol_mol,
    to_percent,
)

_PERCENT = "%"
_MMOL_MOL = "mmol/mol"


@action(who="members")
def add_result(view: View, fields: Fields) -> Done:
    date = parse_time(fields.text("date"))
    if date is None or date > now_for(view):
        raise GlucoscopeError(_("Enter the date of the blood test. It cannot be in the future."))
    percent = _percent(fields)
    with view.workspace.library.changing() as library:
        person_id = view.workspace.entry(fields["person"]).id
        library.add_note(person_id, Period.day_of(date), "", "", NoteKind.HBA1C, percent)
    return Done(say=_("The HbA1c is saved."))


def _percent(fields: Fields) -> float:
    value = fields.number("value")
    percent = to_percent(value) if fields.text("unit") == _MMOL_MOL else value
    lowest, highest = PLAUSIBLE_PERCENT
    if not lowest <= percent <= highest:
        raise GlucoscopeError(
            _(
                "An HbA1c must be between {lowest}% and {highest}%, or {least} and {most} mmol/mol. Check the unit.",
                lowest=lowest,
                highest=highest,
                least=math.ceil(to_mmol_mol(lowest)),
                most=math.floor(to_mmol_mol(highest)),
            )
        )
    return percent


@action(who="members")
def remove_result(view: View, fields: Fields) -> Done:
    note = next((note for note in view.person.notes_of(NoteKind.HBA1C) if note.id == fields["note"]), None)
    if note is None:
        return Done()
    with view.workspace.library.changing() as library:
        library.remove_note(view.person.id, note.id)
    was = {"date": f"{note.period.start:%Y-%m-%d}", "value": note.value, "unit": _PERCENT}
    return Done(say=_("The HbA1c is removed."), undo=action_button(add_result, _("Undo"), person=view.person.id, **was))


def _form(view: View) -> Node:
    form = Form(add_result, person=view.person.id)
    date = date_input(None, label=_("Date of the test"), debounce=False, w=124, **form.field("date", None))
    value = dmc.TextInput(label=_("HbA1c"), w=78, inputProps={"inputMode": "decimal"}, **form.field("value"))
    unit = select({_PERCENT: _PERCENT, _MMOL_MOL: _MMOL_MOL}, label=_("Unit"), w=110, **form.field("unit", _PERCENT))
    return form(field_row(date, value, unit, form.button(_("Add HbA1c"))))


@card("hba1c", N_("HbA1c and GMI"), settings=_form, method=text.hba1c_method, by_period=False)
def hba1c(view: View) -> Panel:
    results = lab_results(view.person)
    answer = text.latest_result(results, gmi_before(view.person, view.person.original.span.end))
    items = html.Ul([_item(view, result) for result in results], className="items") if results else None
    return Panel(answer.title, answer.text, body=items)


def _item(view: View, result: LabResult) -> html.Li:
    line = text.result_line(result)
    label = _("Remove the HbA1c of {date:date}", date=result.date)
    remove = action_button(remove_result, _("Remove"), "quiet", label, note=result.note.id)
    said = [html.H3(line.title), small_print(line.text), signature(view, result.note.authorship)]
    return html.Li([html.Div(said), remove], className="row ends")
