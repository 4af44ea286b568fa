"""Storing meals and exercise that are entered by hand."""

import pandas as pd

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.hand_entries import HandEntry
from glucoscope.core.language.message import Message
from glucoscope.core.period import DAY, Period
from glucoscope.core.person import Note, NoteKind, Person
from glucoscope.storage.queries import Change

MOST_CARBS_G = 500
LONGEST_EXERCISE_MIN = 1440
LONGEST_WORDS = 200

_INSTANT = pd.Timedelta(seconds=1)


def check_entry(person: Person, entry: HandEntry) -> None:
    """It may come after the last reading, since a file can follow later."""
    span = person.original.span
    if entry.time < span.start:
        raise GlucoscopeError(Message("That is before the data begin. They cover {period}.", period=span))
    if entry.time > max(span.end, pd.Timestamp.now() + DAY):  # their clock may be ahead of ours
        raise GlucoscopeError(Message("That is in the future. Check the date."))
    if len(entry.words) > LONGEST_WORDS:
        raise GlucoscopeError(Message("Use at most {most} characters.", most=LONGEST_WORDS))
    if entry.amount is None:
        return
    if entry.is_food and not 0 < entry.amount <= MOST_CARBS_G:
        raise GlucoscopeError(Message("Give the carbs in grams, up to {most}, or leave them empty.", most=MOST_CARBS_G))
    if not entry.is_food and not 1 <= entry.amount <= LONGEST_EXERCISE_MIN:
        raise GlucoscopeError(
            Message("Give the length in minutes, from 1 to {most:,}, or leave it empty.", most=LONGEST_EXERCISE_MIN)
        )


def stored_entries(change: Change, person_id: str) -> list[Note]:
    return [note for note in change.notes(person_id) if note.kind in (NoteKind.MEAL, NoteKind.EXERCISE)]


def add_entry(change: Change, person_id: str, entry: HandEntry) -> None:
    """An exact repeat is not stored again."""
    if any(note.entry == entry for note in stored_entries(change, person_id)):
        return
    if entry.is_food:
        period = Period(entry.time, entry.time + _INSTANT)
        change.add_note(person_id, period, "", entry.words, NoteKind.MEAL, entry.amount)
    else:
        length = pd.Timedelta(minutes=round(entry.amount)) if entry.amount else _INSTANT
        change.add_note(person_id, Period(entry.time, entry.time + length), "", entry.words, NoteKind.EXERCISE)


def take_entry(change: Change, person_id: str, note_id: str) -> HandEntry:
    """Removes it. A changed entry is stored under a new id, so a stale window cannot overwrite or remove it."""
    for note in stored_entries(change, person_id):
        if note.id == note_id:
            change.remove_note(person_id, note_id)
            return note.entry
    raise GlucoscopeError(Message("This entry was changed or removed in another window. Close this and open it again."))
