"""All that is held about one person, as one table."""

import pandas as pd

from glucoscope.cohort.members import Member
from glucoscope.core.hand_entries import with_entries
from glucoscope.core.kinds import Kind
from glucoscope.core.person import Note, NoteKind, Person
from glucoscope.readers.export import plain_table
from glucoscope.storage.annotations import annotations_of, history_of
from glucoscope.storage.workspace import Workspace

_MINUTE = pd.Timedelta(minutes=1)
_NOTE_COLUMNS = ["time", "duration_min", "detail", "note"]


def export_table(workspace: Workspace, person: Person) -> pd.DataFrame:
    """The plain table with excluded readings and entries by hand, then a `note` row for every other note and tag.

    `detail` is the tag. Those from the People page are about no time, so they stand at the record's start;
    there, a note's `detail` is its author and time.
    """
    table = plain_table(with_entries(person.original, person.hand_entries))
    rows = [
        (note.period.start, (note.period.end - note.period.start) / _MINUTE, _detail(note), note.text)
        for note in person.notes_of(NoteKind.NOTE, NoteKind.CHANGE, NoteKind.HBA1C)
    ]
    member = Member.of(person)
    kept = annotations_of(workspace, [member])[person.id]
    case_notes, _reviews = history_of(workspace, member)
    start = person.original.span.start
    rows += [(start, None, tag, "") for tag in kept.tags]
    rows += [(start, None, " ".join(note.authorship).strip(), note.text) for note in reversed(case_notes)]
    if not rows:
        return table
    notes = pd.DataFrame(rows, columns=_NOTE_COLUMNS).astype({"time": table.time.dtype, "duration_min": float})
    return pd.concat([table, notes.assign(person=person.original.name, kind=Kind.NOTE.value)], ignore_index=True)


def _detail(note: Note) -> str:
    """As "sport", "change 06:00-11:00" or "hba1c 7.2%". A `note` row that is read again keeps no number but these."""
    kind = "" if note.kind == NoteKind.NOTE else note.kind.value
    result = "" if note.value is None else f"{note.value:.10g}%"
    return " ".join(filter(None, (kind, result, note.hours, note.tag)))
