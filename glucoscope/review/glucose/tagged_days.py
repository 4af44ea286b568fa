"""Which days have a tag: by the person's own notes, by notes in their files and, for sport, by any exercise."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.kinds import Kind
from glucoscope.core.period import DAY, Period
from glucoscope.core.person import Note, NoteKind, Person
from glucoscope.core.record import Record

SPORT = "sport"
SUGGESTED_TAGS = ("ill", SPORT, "travel", "stress", "alcohol", "period")
EVENING_ENDS_H = 4  # what happens between midnight and then belongs to the day before

_EVENING_ENDS = pd.Timedelta(hours=EVENING_ENDS_H)
_LONGEST_MIN = 50 * 365 * DAY_MIN  # a file can claim a length that no clock can hold
_LESS_EXERCISE = "less exercise than usual"  # a code of the UCI diaries


def exercise_in(record: Record) -> pd.DataFrame:
    rows = record.events(Kind.EXERCISE)
    return rows[rows.detail != _LESS_EXERCISE]


def tidy_tag(tag: str) -> str:
    return " ".join(tag.lower().split())


def tagged_days(person: Person) -> dict[str, pd.Series]:
    """For each tag, the commonest first: by date, the moment from which that day has it."""
    return _tagged_days(person, person.notes_of(NoteKind.NOTE))


def fixed_days(person: Person, tag: str) -> pd.DatetimeIndex:
    """Those that would keep the tag without the calendar's marks."""
    written = [note for note in person.notes_of(NoteKind.NOTE) if not is_mark(note)]
    days = _tagged_days(person, written)
    return pd.DatetimeIndex(days[tag].index if tag in days else [])


def is_mark(note: Note) -> bool:
    """A tag on whole days and nothing more, so that taking it off loses no words and no times."""
    edges = (note.period.start, note.period.end)
    return note.kind is NoteKind.NOTE and not note.text and all(edge == edge.normalize() for edge in edges)


def _tagged_days(person: Person, notes: Iterable[Note]) -> dict[str, pd.Series]:
    # A tag that was exported comes back as a note with a length.
    exported = person.record.events(Kind.NOTE)
    exported = exported[(exported.detail != "") & (exported.duration_min > 0)]
    stretches = [(note.tag, note.period) for note in notes if note.tag]
    lengths_min = exported.duration_min.clip(upper=_LONGEST_MIN)
    for tag, time, minutes in zip(exported.detail, exported.time, lengths_min, strict=True):
        stretches.append((tag, Period(time, time + pd.Timedelta(minutes=minutes))))
    stretches += [(SPORT, Period(time, time)) for time in exercise_in(person.record).time]

    span = person.original.span
    since: dict[str, dict[pd.Timestamp, pd.Timestamp]] = defaultdict(dict)
    for tag, period in sorted(stretches, key=lambda stretch: stretch[1].start):
        for date in _dates_of(period, span):
            since[tidy_tag(tag)].setdefault(date, period.start)
    commonest_first = sorted(since, key=lambda tag: (-len(since[tag]), tag))
    return {tag: pd.Series(since[tag]).sort_index() for tag in commonest_first}


def _dates_of(period: Period, span: Period) -> list[pd.Timestamp]:
    """A start at midnight exactly is a date with no time, and belongs to that date."""
    is_date = period.start == period.start.normalize()
    first = period.start if is_date else (period.start - _EVENING_ENDS).normalize()
    last = max(first, (period.end - _EVENING_ENDS).ceil("D") - DAY)
    if last == first:
        return [first]
    # A long note needs no dates beyond the readings.
    return list(pd.date_range(max(first, span.start - DAY), min(last, span.end), unit="s"))
