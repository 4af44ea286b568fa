"""Entering, editing and removing a change, and choosing the one to compare."""

from collections.abc import Mapping

import dash_mantine_components as dmc
from dash import html

from dashboard.components.authorship import signature
from dashboard.components.cards import Dialog, block
from dashboard.components.controls import Choice, Options, Pager, Parameter
from dashboard.components.dates import date_input
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.view import PERSON, View, parse_time
from dashboard.components.widgets import Node, field_row, go_button, row, small_print
from dashboard.pages.shared import BESIDE, OTHER_DATES, PERIOD_BEFORE
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period
from glucoscope.core.person import NoteKind
from glucoscope.presentation.messages.review import changes as text
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.changes.changes import Change, hours_text, parse_hours, proposed_changes, stored_changes
from glucoscope.review.day_part import WHOLE_DAY

_LONGEST_WORDS = 200
_CHANGES_A_PAGE = 5


def _listed(view: View) -> list[Change]:
    """The person's own, then those that the pump proposes on other dates."""
    stored = stored_changes(view.person)
    dates = {change.on for change in stored}
    return [*stored, *(change for change in proposed_changes(view.person) if change.on not in dates)]


def changes_of(view: View) -> dict[str, Change]:
    """By key. A proposal stays among them, since the Insulin page links to it."""
    return {change.key: change for change in (*proposed_changes(view.person), *reversed(stored_changes(view.person)))}


def _options(view: View) -> Options:
    latest_first = sorted(changes_of(view).values(), key=lambda change: change.on, reverse=True)
    changes = {change.key: text.name_of(change, view.look.notation) for change in latest_first}
    return changes | {PERIOD_BEFORE: _("This period and the one before"), OTHER_DATES: _("This period and other dates")}


def _usual_choice(view: View) -> str:
    if view[BESIDE] in (PERIOD_BEFORE, OTHER_DATES):
        return view[BESIDE]
    return next((change.key for change in stored_changes(view.person)), PERIOD_BEFORE)


CHANGED = Choice("changed", N_("What to compare"), _options, _usual_choice, dropdown=True, cleared_by=(PERSON,))
EDITED = Parameter("edit-change", cleared_by=(PERSON,))
PAGES = Pager("change-list", N_("Pages of changes"), cleared_by=(PERSON,))


@action(who="members")
def save_change(view: View, fields: Fields) -> Done:
    """With a `note`, it takes that one's place."""
    on = parse_time(fields.text("on"))
    words = fields.text("words")[:_LONGEST_WORDS]
    if on is None:
        raise GlucoscopeError(_("Enter the date of the change."))
    if not words:
        raise GlucoscopeError(_("Say in a few words what you changed."))
    start, end = fields.text("start"), fields.text("end")
    if bool(start) != bool(end) or (start and start == end):
        raise GlucoscopeError(_("Enter two different times, or leave both empty for the whole day."))
    saved = Change(on.normalize(), parse_hours(f"{start}-{end}") if start else WHOLE_DAY)
    person_id = view.workspace.entry(fields["person"]).id
    with view.workspace.library.changing() as library:
        if replaced := fields.text("note"):
            # Saving gives a change a new id, so one that is gone was changed or removed meanwhile.
            if replaced not in {note.id for note in library.notes(person_id)}:
                raise GlucoscopeError(_("This was changed or removed in another window. Close this and look again."))
            library.remove_note(person_id, replaced)
        library.add_note(person_id, Period.day_of(on), "", words, NoteKind.CHANGE, hours=hours_text(saved.part))
    return Done({CHANGED.name: saved.key, EDITED.name: None, "scroll": "change"}, _("The change is saved."))


@action(who="members")
def remove_change(view: View, fields: Fields) -> Done:
    change = _stored(view, fields["note"])
    if change is None:
        return Done()
    with view.workspace.library.changing() as library:
        library.remove_note(view.person.id, fields["note"])
    undo = action_button(save_change, _("Undo"), person=view.person.id, **_values(view, change))
    return Done(say=_("The change is removed."), undo=undo)


def form_and_list(view: View) -> Node:
    changes, pager = PAGES.turn(view, _listed(view), _CHANGES_A_PAGE)
    form = Form(save_change, person=view.person.id)
    return [
        html.H3(_("I changed something")),
        _form(form, {"on": None, "words": "", "start": "", "end": ""}, _("Compare before and after")),
        html.Ul([_item(view, change) for change in changes], className="items tags") if changes else None,
        pager,
    ]


@block("change-form")
def editing(view: View) -> Node:
    change = _stored(view, view[EDITED])
    if change is None:
        return small_print(_("This change is no longer there."))
    return _form(Form(save_change, person=view.person.id, note=view[EDITED]), _values(view, change), _("Save"))


EDIT_DIALOG = Dialog(EDITED, N_("Edit the change"), [editing])


def _stored(view: View, note_id: str) -> Change | None:
    return next((one for one in stored_changes(view.person) if one.note and one.note.id == note_id), None)


def _values(view: View, change: Change) -> dict[str, str]:
    start, _dash, end = hours_text(change.part).partition("-")
    return {
        "on": f"{change.on:%Y-%m-%d}",
        "words": text.words_of(change, view.look.notation),
        "start": start,
        "end": end,
    }


def _form(form: Form, values: Mapping[str, str | None], button: str) -> Node:
    on = date_input(None, label=_("Date of the change"), debounce=False, w=124, **form.field("on", values["on"]))
    words = dmc.TextInput(
        label=_("What you changed"),
        placeholder=_("Such as a walk after dinner"),
        className="grows",
        inputProps={"maxLength": _LONGEST_WORDS},
        **form.field("words", values["words"]),
    )
    times = [
        dmc.TimeInput(label=label, size="xs", **form.field(name, values[name]))
        for name, label in (("start", _("From this time")), ("end", _("Until this time")))
    ]
    hint = small_print(_("Leave the times empty if the change is for the whole day."))
    return form(field_row(on, words, times, form.button(button, "primary")), hint)


def _item(view: View, change: Change) -> html.Li:
    notation = view.look.notation
    when = text.when(change, notation)
    link = go_button(when, to={CHANGED.name: change.key}, scroll="change")
    words = html.Span([link, f" {text.words_of(change, notation)}"])
    if change.note is None:
        source = paragraph(_("From your pump's settings."), text.settings_changed(change, notation))
        label = _("Keep the change of {when}", when=when)
        # Translators: a button that saves a change which was found in the pump's settings.
        keep = action_button(save_change, _("Keep"), "quiet", label, person=view.person.id, **_values(view, change))
        return html.Li([row(words, keep, ends=True), small_print(source)])
    edit = go_button(_("Edit"), "quiet", _("Edit the change of {when}", when=when), to={EDITED.name: change.note.id})
    label = _("Remove the change of {when}", when=when)
    remove = action_button(remove_change, _("Remove"), "quiet", label, note=change.note.id)
    return html.Li(
        [html.Div([words, signature(view, change.note.authorship)]), row(edit, remove)], className="row ends"
    )
