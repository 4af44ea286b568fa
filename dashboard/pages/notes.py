"""The user's own notes and tags on a day or a stretch."""

import htpy as h
import pandas as pd

from dashboard.kit import Done, Fields, View, action, action_button, form, go_button, zoom_to
from dashboard.kit.view import parse_time
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.period import Period
from glucoscope.model.person import Note
from glucoscope.store.change import LONGEST_NOTE

_SUGGESTED_TAGS = ("ill", "sport", "travel", "stress", "alcohol", "period")
_LONGEST_TAG = 30


@action
def add_note(view: View, fields: Fields) -> Done:
    """The form names its person, so a note cannot go to someone who was chosen while it was typed."""
    start = parse_time(fields.get("start", ""))
    end = parse_time(fields.get("end", ""))
    if start is None or end is None or end <= start:
        raise GlucoscopeError("A note needs a start, and an end after it.")
    tag = fields.get("tag", "").strip().lower()[:_LONGEST_TAG]
    text = fields.get("text", "").strip()
    if not tag and not text:
        raise GlucoscopeError("Type a tag, a note, or both.")
    with view.workspace.library.changing() as change:
        change.add_note(view.workspace.entry(fields["person"]).id, Period(start, end), tag, text)
    return Done(say="The note is saved.")


@action
def remove_note(view: View, fields: Fields) -> Done:
    with view.workspace.library.changing() as change:
        change.remove_note(view.person.id, fields["note"])
    return Done(say="The note is removed.")


def note_form(view: View, period: Period, name: str, with_times: bool) -> h.Node:
    """`name` tells two forms on one page apart."""
    tags = dict.fromkeys([*(note.tag for note in view.person.notes if note.tag), *_SUGGESTED_TAGS])
    edges = {"start": period.start, "end": period.end}
    when: h.Node
    if with_times:
        when = [_time_field("From", "start", period.start), _time_field("Until", "end", period.end)]
    else:
        when = [h.input(type="hidden", name=edge, value=time.isoformat()) for edge, time in edges.items()]
    inputs = h.div(".fields")[
        when,
        h.label(".field")["Tag", h.input(name="tag", list=f"{name}-tags", maxlength=_LONGEST_TAG, size=12)],
        h.label(".field.grows")["Note", h.input(name="text", maxlength=LONGEST_NOTE)],
        h.button(".button")["Add note"],
        h.datalist(id=f"{name}-tags")[[h.option(value=tag) for tag in tags]],
    ]
    # With other fields it is another form, so what was typed goes once it is saved or the period moves.
    return form(add_note, inputs, person=view.person.id, notes=len(view.person.notes), shown=period)


def note_list(view: View, notes: list[Note]) -> h.Node:
    if not notes:
        return None
    return h.ul(".items.tags")[[_note_item(view, note) for note in notes]]


def _note_item(view: View, note: Note) -> h.Element:
    when = view.look.notation.period(note.period)
    return h.li(".row.ends")[
        h.span[
            note.tag and h.span(".tag")[note.tag],
            f"{note.text} ",
            go_button(when, to=zoom_to(note.period), path="/explore", day=None),
        ],
        action_button(remove_note, "Remove", "quiet", f"Remove the note on {when}", note=note.id),
    ]


def _time_field(label: str, name: str, time: pd.Timestamp) -> h.Element:
    return h.label(".field")[label, h.input(type="datetime-local", name=name, value=f"{time:%Y-%m-%dT%H:%M}")]
