"""Marking whole days with a tag, and taking the mark off. Doing either twice changes nothing more."""

import pandas as pd

from glucoscope.core.period import Period
from glucoscope.core.person import Note
from glucoscope.review.glucose.tagged_days import is_mark, tidy_tag
from glucoscope.storage.queries import Change


def mark_day(change: Change, person_id: str, tag: str, date: pd.Timestamp) -> None:
    if not _marks_on(change, person_id, tag, date):
        change.add_note(person_id, Period.day_of(date), tag, "")


def unmark_day(change: Change, person_id: str, tag: str, date: pd.Timestamp) -> None:
    """A mark of several days keeps its other days."""
    day = Period.day_of(date)
    for note in _marks_on(change, person_id, tag, date):
        change.remove_note(person_id, note.id)
        for rest in (Period(note.period.start, day.start), Period(day.end, note.period.end)):
            if rest.days > 0:
                change.add_note(person_id, rest, note.tag, "", authorship=note.authorship)


def _marks_on(change: Change, person_id: str, tag: str, date: pd.Timestamp) -> list[Note]:
    marks = [note for note in change.notes(person_id) if is_mark(note) and tidy_tag(note.tag) == tag]
    return [note for note in marks if note.period.start <= date < note.period.end]
