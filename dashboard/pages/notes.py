"""The user's own notes and tags on a day or a stretch."""

import dash_mantine_components as dmc
import pandas as pd
from dash import html

from dashboard.components.authorship import signature
from dashboard.components.controls import Pager, date_input
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.view import View, parse_time
from dashboard.components.widgets import Node, attributes, field_row, flat, go_button, zoom_to
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period
from glucoscope.core.person import Note
from glucoscope.presentation.messages.review.tags import offered_tags, shown_tag, stored_tag
from glucoscope.presentation.messages.translation import _
from glucoscope.storage.queries import LONGEST_NOTE

PAGES = Pager("notes-page")

_LONGEST_TAG = 30
_NOTES_A_PAGE = 50


@action(who="members")
def add_note(view: View, fields: Fields) -> Done:
    start = moment_in(fields, "start")
    end = moment_in(fields, "end")
    if start is None or end is None or end <= start:
        raise GlucoscopeError(_("A note needs a start, and an end after it."))
    tag = fields.text("removed_tag") or stored_tag(fields.text("tag")[:_LONGEST_TAG], _tags_in_use(view))
    text = fields.text("text")
    if not tag and not text:
        raise GlucoscopeError(_("Type a tag, a note, or both."))
    with view.workspace.library.changing() as change:
        change.add_note(view.workspace.entry(fields["person"]).id, Period(start, end), tag, text)
    return Done(say=_("The note is saved."))


@action(who="members")
def remove_note(view: View, fields: Fields) -> Done:
    note = next((note for note in view.person.notes if note.id == fields["note"]), None)
    if note is None:
        return Done()
    with view.workspace.library.changing() as change:
        change.remove_note(view.person.id, note.id)
    edges = {"start": note.period.start.isoformat(), "end": note.period.end.isoformat()}
    undo = action_button(add_note, _("Undo"), person=view.person.id, removed_tag=note.tag, text=note.text, **edges)
    return Done(say=_("The note is removed."), undo=undo)


def note_form(view: View, period: Period, with_times: bool) -> Node:
    """Without times, the note is about the whole period."""
    if with_times:
        form = Form(add_note, person=view.person.id)
        when = [time_fields(form, _("From"), "start", period.start), time_fields(form, _("Until"), "end", period.end)]
    else:
        form = Form(add_note, person=view.person.id, start=period.start.isoformat(), end=period.end.isoformat())
        when = []
    names = list(offered_tags(_tags_in_use(view)).values())
    # Translators: a short label on a day, such as "sport". In German it must not be "Tag".
    tag = dmc.Autocomplete(label=_("Tag"), data=names, w=130, **form.field("tag"))
    text = dmc.TextInput(
        label=_("Note"), className="grows", inputProps={"maxLength": LONGEST_NOTE}, **form.field("text")
    )
    return form(field_row(when, tag, text, form.button(_("Add note"))))


def _tags_in_use(view: View) -> list[str]:
    return [note.tag for note in view.person.notes if note.tag]


def note_list(view: View, notes: list[Note], place: str = "page") -> Node:
    """`place` keeps ids apart where a page and its dialog list the same note."""
    if not notes:
        return None
    return html.Ul([_note_item(view, note, place) for note in notes], className="items tags")


def period_notes(view: View) -> Node:
    shown, pager = PAGES.turn(view, view.review.notes, _NOTES_A_PAGE)
    return [note_list(view, shown), pager]


def _note_item(view: View, note: Note, place: str) -> html.Li:
    when = view.look.notation.period(note.period)
    words = flat(
        note.tag and html.Span(shown_tag(note.tag), className="tag"),
        f"{note.text} ",
        go_button(when, to=zoom_to(note.period), path="/explore", day=None),
        signature(view, note.authorship),
    )
    label = _("Remove the note on {when}", when=when)
    remove = action_button(remove_note, _("Remove"), "quiet", label, note=note.id, place=place)
    return html.Li([html.Span(words), remove], className="row ends")


def time_fields(form: Form, label: str, name: str, time: pd.Timestamp) -> html.Div:
    day = date_input(None, label=label, debounce=False, **form.field(name, f"{time:%Y-%m-%d}"))
    spoken = attributes(aria_label=_("{label}: time of day", label=label))
    clock = dmc.TimeInput(size="xs", **form.field(f"{name}_clock", f"{time:%H:%M}"), **spoken)
    return html.Div([day, clock], className="dates")


def moment_in(fields: Fields, name: str) -> pd.Timestamp | None:
    return parse_time(f"{fields.text(name)} {fields.text(f'{name}_clock')}".strip())
