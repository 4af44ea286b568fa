"""Adding, changing and removing a meal or exercise at one moment. What was imported can only be given words."""

from typing import Any, ClassVar

import dash_mantine_components as dmc
import pandas as pd
from dash import html

from dashboard.components.authorship import signature
from dashboard.components.cards import Block, Dialog
from dashboard.components.controls import Choice, number_input
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.graph import ClickedMoment
from dashboard.components.view import PERIOD, PERSON, View
from dashboard.components.widgets import Node, details, field_row, go_button, row, small_print, stack
from dashboard.pages.notes import moment_in, time_fields
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.hand_entries import SAME_ENTRY_MIN, HandEntry, entries_in, twin_of
from glucoscope.core.period import Period
from glucoscope.core.person import Note, NoteKind
from glucoscope.presentation.messages.amounts import (
    GRAMS_IN,
    CarbUnit,
    carb_decimals,
    carb_unit,
    carb_unit_name,
    carb_value,
    carbs,
    in_carb_unit,
)
from glucoscope.presentation.messages.review import entries as text
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.entering import LONGEST_WORDS, MOST_CARBS_G, add_entry, check_entry, stored_entries, take_entry

_NEAR = pd.Timedelta(minutes=SAME_ENTRY_MIN)
_MOST_LISTED = 24
_MOST_NEAR = 4
_GRAM_DECIMALS = 3


class _Kinds(Choice):
    is_history_step: ClassVar[bool] = False


ENTRY = ClickedMoment("entry", cleared_by=(PERSON, PERIOD))
DAY_ENTRY = ClickedMoment("day-entry", cleared_by=(PERSON, "day"))
KIND = _Kinds(
    "entry-kind",
    N_("What to add"),
    {NoteKind.MEAL.value: N_("Meal"), NoteKind.EXERCISE.value: N_("Exercise")},
    cleared_by=(ENTRY.name, DAY_ENTRY.name, "day"),
)
_CLOSED = {ENTRY.name: None, DAY_ENTRY.name: None}


@action(who="members")
def save_entry(view: View, fields: Fields) -> Done:
    """Adds one, or changes the one that `note` names."""
    person = view.workspace.person(view.workspace.entry(fields["person"]))
    is_removal = fields.get("button") == "remove"
    entry = None if is_removal else _entry_in(fields)
    if entry:
        check_entry(person, entry)
    with view.workspace.library.changing() as change:
        before = take_entry(change, person.id, fields["note"]) if fields.get("note") else None
        if entry:
            add_entry(change, person.id, entry)
    if entry:
        return Done(_CLOSED, text.saved(entry, twin_of(person.imported, entry), view.look.notation))
    return Done(_CLOSED, _("The entry is removed."), _undo(person.id, before))


@action(who="members")
def save_words(view: View, fields: Fields) -> Done:
    """For an imported entry. Empty words take the earlier ones away."""
    person = view.workspace.person(view.workspace.entry(fields["person"]))
    entry = _entry_in(fields)
    check_entry(person, entry._replace(time=max(entry.time, person.original.span.start)))
    with view.workspace.library.changing() as change:
        before = _words_for(entry, stored_entries(change, person.id))
        fields.require_unchanged(words=before.text if before else "")
        if before:
            change.remove_note(person.id, before.id)
        if entry.words:
            add_entry(change, person.id, entry)
    if entry.words:
        return Done(_CLOSED, _("Your words are saved."))
    return Done(_CLOSED, _("Your words are removed."), _undo(person.id, before.entry)) if before else Done(_CLOSED)


@action(who="members")
def restore_entry(view: View, fields: Fields) -> Done:
    with view.workspace.library.changing() as change:
        add_entry(change, view.workspace.entry(fields["person"]).id, _entry_in(fields))
    return Done(say=_("The entry is back."))


def add_button(view: View, control: ClickedMoment, period: Period, label: str) -> Node:
    """The form starts at the period's last reading."""
    readings = view.person.record.glucose_in(period)
    time = pd.Timestamp(readings.time[-1]) if len(readings) else period.start
    return go_button(label, "button", to=_opening(control, time))


def entry_list(view: View, control: ClickedMoment, period: Period) -> Node:
    """The keyboard's way to the latest meals and exercise of a period."""
    entries = entries_in(view.person.record, period)
    if not entries:
        return None
    items = [
        html.Li(
            [
                go_button(view.look.notation.moment(entry.time), to=_opening(control, entry.time)),
                f" {text.entry_line(entry)}",
            ]
        )
        for entry in entries[-_MOST_LISTED:]
    ]
    more = len(entries) > _MOST_LISTED and small_print(
        _("These are the latest. To find earlier ones, zoom in on the Explore page.")
    )
    return details(_("Change a meal or exercise"), stack(html.Ul(items, className="items"), more))


def _forms(view: View, time: pd.Timestamp) -> list[Node]:
    """What is recorded around this time, nearest first, and a form for something new."""
    near = Period(time - _NEAR, time + _NEAR)
    notes = view.person.notes_of(NoteKind.MEAL, NoteKind.EXERCISE)
    imported = {entry[:2]: entry for entry in reversed(entries_in(view.person.imported, near))}.values()
    words = [_words_for(entry, notes) for entry in imported]
    own = [note for note in notes if near.start <= note.period.start <= near.end and note not in words]
    timed = [
        *((note.period.start, _own_form(view, note)) for note in own),
        *((entry.time, _words_form(view, entry, note)) for entry, note in zip(imported, words, strict=True)),
    ]
    forms = [form for _time, form in sorted(timed, key=lambda pair: abs(pair[0] - time))[:_MOST_NEAR]]

    entry = HandEntry(time, view[KIND] == NoteKind.MEAL, None, "")
    form = Form(save_entry, person=view.person.id, is_food=entry.is_food, at=time.isoformat(), **_amount_facts(entry))
    new = stack(row(KIND.widget(view)), form(*_inputs(form, entry), row(form.button(_("Add"), "primary"))))
    return [*forms, details(_("Add another"), new)] if forms else [new]


def _own_form(view: View, note: Note) -> Node:
    entry = note.entry
    form = Form(save_entry, person=view.person.id, is_food=entry.is_food, note=note.id, **_amount_facts(entry))
    twin = twin_of(view.person.imported, entry)
    return form(
        html.H3(_("Your meal") if entry.is_food else _("Your exercise")),
        *_inputs(form, entry),
        twin and small_print(text.counts_once(twin, view.look.notation)),
        signature(view, note.authorship),
        row(form.button(_("Save"), "primary"), form.button(_("Remove"), name="remove")),
    )


def _words_form(view: View, entry: HandEntry, note: Note | None) -> Node:
    form = Form(save_words, person=view.person.id, is_food=entry.is_food, time=entry.time.isoformat())
    return form(
        html.H3(f"{view.look.notation.moment(entry.time)} · {text.entry_line(entry)}"),
        small_print(_("This came from a file, so its time and amount cannot be changed. You can add your own words.")),
        field_row(_words_input(form, entry.is_food, note.text if note else ""), form.button(_("Save"), "primary")),
    )


def _amount_facts(entry: HandEntry) -> dict[str, Any]:
    """A form is read in the unit that it shows, even if another tab has changed the browser's since."""
    if not entry.is_food:
        return {}
    return {"carb_unit": carb_unit.get(), "shown_carbs": _shown_amount(entry), "stored_grams": entry.amount}


def _shown_amount(entry: HandEntry) -> float | None:
    return round(carb_value(entry.amount), carb_decimals(1)) if entry.is_food and entry.amount else entry.amount


def _inputs(form: Form, entry: HandEntry) -> list[Node]:
    amount = number_input(
        label=_("Carbs ({unit}), if known", unit=carb_unit_name()) if entry.is_food else _("Minutes, if known"),
        w=165,
        **form.field("amount", _shown_amount(entry) or ""),
    )
    when = time_fields(form, _("When"), "time", entry.time)
    return [field_row(_words_input(form, entry.is_food, entry.words)), field_row(when, amount)]


def _words_input(form: Form, is_food: bool, words: str) -> dmc.TextInput:
    label = _("What did you eat?") if is_food else _("What did you do?")
    limits = {"maxLength": LONGEST_WORDS, "data-autofocus": True}
    return dmc.TextInput(label=label, className="grows", inputProps=limits, **form.field("words", words))


def _entry_in(fields: Fields) -> HandEntry:
    time = moment_in(fields, "time")
    lacks_clock = "time_clock" in fields and not fields.text("time_clock")
    if time is None or lacks_clock:
        raise GlucoscopeError(_("Give a date and a time."))
    amount = fields.number("amount") if fields.text("amount") else 0
    if pd.isna(amount):
        raise GlucoscopeError(_("Give the amount as a number, or leave it empty."))
    if amount and "carb_unit" in fields:
        amount = _grams_typed(amount, fields)
    return HandEntry(time, bool(fields["is_food"]), amount or None, " ".join(fields.text("words").split()))


def _grams_typed(typed: float, fields: Fields) -> float:
    if typed == fields["shown_carbs"]:
        return fields["stored_grams"]  # what was rounded for the form stays as it was
    unit = CarbUnit(fields["carb_unit"])
    grams = round(typed * GRAMS_IN[unit], _GRAM_DECIMALS)
    if not 0 < grams <= MOST_CARBS_G:
        with in_carb_unit(unit):
            most = carbs(MOST_CARBS_G - MOST_CARBS_G % GRAMS_IN[unit])
        raise GlucoscopeError(_("Give the carbs as a number up to {most}, or leave them empty.", most=most))
    return grams


def _words_for(imported: HandEntry, notes: list[Note]) -> Note | None:
    """The note that is nothing but words for this entry."""
    bare = (imported.time, imported.is_food, None)
    return next((note for note in notes if note.text and note.entry[:3] == bare), None)


def _undo(person_id: str, entry: HandEntry | None) -> Node:
    return entry and action_button(restore_entry, _("Undo"), person=person_id, **entry._asdict())


def _opening(control: ClickedMoment, time: pd.Timestamp) -> dict[str, str]:
    opening = {control.name: time.isoformat()}
    return opening | {"scroll": IN_THE_DAY.name} if control is DAY_ENTRY else opening


def _in_the_dialog(view: View) -> Node:
    time = view[ENTRY]
    return time and stack(_forms(view, time))


def _in_the_day(view: View) -> Node:
    time = view[DAY_ENTRY]
    if time is None:
        return None
    heading = row(html.H2(_("Meal or exercise")), go_button(_("Cancel"), to=_CLOSED), ends=True)
    return html.Section([heading, *_forms(view, time)], className="card")


ENTRY_DIALOG = Dialog(ENTRY, N_("Meal or exercise"), [Block("entry-forms", _in_the_dialog)])
IN_THE_DAY = Block("day-entry-forms", _in_the_day)
