"""All that is held about one person, as one table."""

import pandas as pd

from glucoscope.cohort.members import Member
from glucoscope.core.kinds import Kind
from glucoscope.core.person import Person
from glucoscope.readers.export import plain_table
from glucoscope.storage.annotations import annotations_of
from glucoscope.storage.workspace import Workspace

_MINUTE = pd.Timedelta(minutes=1)
_NOTE_COLUMNS = ["time", "duration_min", "detail", "note"]


def export_table(workspace: Workspace, person: Person) -> pd.DataFrame:
    """The plain table with excluded readings too, and then a row of the kind `note` for each own note and tag.

    `detail` is the tag. Those from the People page are about no time, so they stand at the record's start.
    """
    table = plain_table(person.original)
    rows = [
        (note.period.start, (note.period.end - note.period.start) / _MINUTE, note.tag, note.text)
        for note in person.notes
    ]
    kept = annotations_of(workspace, [Member.of(person)])[person.id]
    start = person.original.span.start
    rows += [(start, None, tag, "") for tag in kept.tags]
    if kept.note:
        rows.append((start, None, "", kept.note))
    if not rows:
        return table
    notes = pd.DataFrame(rows, columns=_NOTE_COLUMNS).astype({"time": table.time.dtype, "duration_min": float})
    return pd.concat([table, notes.assign(person=person.original.name, kind=Kind.NOTE.value)], ignore_index=True)
