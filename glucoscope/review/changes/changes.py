"""What someone changed and when: in their own words, or as their pump's settings show it."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.core.limits import ENOUGH_DAYS, STANDARD
from glucoscope.core.period import DAY, Period
from glucoscope.core.person import Note, NoteKind, Person
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.review.changes.before_after import BeforeAfter
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from glucoscope.review.insulin.review import InsulinReview
from glucoscope.review.insulin.settings import SettingChange
from glucoscope.review.scope import Scope

USUAL_DAYS = ENOUGH_DAYS  # on each side
AFTER_MEALS_MIN = 120

_HOURS = re.compile(r"(\d\d?):([0-5]\d) *[-–] *(\d\d?):([0-5]\d)", re.ASCII)
_NOT_HOURS = Message("The hours need a start and a different end, such as 06:00-11:00.")


@dataclass(frozen=True)
class Change:
    on: pd.Timestamp  # a date
    part: DayPart = WHOLE_DAY  # the hours concerned
    note: Note | None = None  # where the person entered it
    settings: tuple[SettingChange, ...] = ()  # where a pump proposes it

    @property
    def key(self) -> str:
        """Names the comparison in an address."""
        return f"{self.on:%Y-%m-%d}_{self.part.start_min}_{self.part.end_min}"

    def compared(self, person: Person, days: int = USUAL_DAYS) -> BeforeAfter:
        """The day itself is on neither side."""
        periods = (Period(self.on - days * DAY, self.on), Period(self.on + DAY, self.on + (days + 1) * DAY))
        span = person.original.span
        before, after = (Scope(person, period.shared_with(span) or period, self.part) for period in periods)
        return BeforeAfter(before, after)


def stored_changes(person: Person) -> list[Change]:
    """The latest first."""
    notes = reversed(person.notes_of(NoteKind.CHANGE))
    return [Change(note.period.start.normalize(), parse_hours(note.hours), note) for note in notes]


@cached_in_memory
def proposed_changes(person: Person) -> list[Change]:
    """One for each date on which a pump's settings changed, the latest first."""
    insulin = InsulinReview(person)
    if not insulin.has_settings:
        return []
    by_date = defaultdict(list)
    for setting in insulin.settings.changes:
        if len(setting.differences):
            by_date[setting.after.time.normalize()].append(setting)
    return [Change(date, _hours_changed(settings), settings=tuple(settings)) for date, settings in by_date.items()]


def other_dates_changed(person: Person, change: Change, span: Period) -> list[pd.Timestamp]:
    """Of the changes that could be mistaken for this one."""
    dates = {other.on for other in (*stored_changes(person), *proposed_changes(person))} - {change.on}
    return sorted(date for date in dates if span.start <= date < span.end)


def change_rows(person: Person, on: pd.Timestamp, part: DayPart, days: int) -> list[dict[str, Any]]:
    """The `change` command's. Like the summary, they use the standard range whatever the person's target."""
    rows = Change(on, part).compared(replace(person, target=STANDARD), days).rows()
    return [{"person": person.name} | row for row in rows]


def parse_hours(text: str) -> DayPart:
    """From "06:00-11:00", which may run past midnight. No text is the whole day."""
    if not text.strip():
        return WHOLE_DAY
    match = _HOURS.fullmatch(text.strip())
    if match is None:
        raise GlucoscopeError(_NOT_HOURS)
    start_h, start_min, end_h, end_min = map(int, match.groups())
    start = 60 * start_h + start_min
    end = 60 * end_h + end_min or DAY_MIN
    if start >= DAY_MIN or end > DAY_MIN or start == end:
        raise GlucoscopeError(_NOT_HOURS)
    return DayPart(start, end)


def hours_text(part: DayPart) -> str:
    """As a note stores them."""
    if part == WHOLE_DAY:
        return ""
    return "-".join(f"{minute // 60 % 24:02}:{minute % 60:02}" for minute in (part.start_min, part.end_min))


def _hours_changed(settings: list[SettingChange]) -> DayPart:
    """The shortest stretch of the clock that holds every difference."""
    is_changed = np.zeros(DAY_MIN, bool)
    for setting in settings:
        # A ratio that was seen at meals is known only for when they began, and shows in the hours after.
        after_min = AFTER_MEALS_MIN if setting.after.at_meals else 0
        for start, end in setting.differences.until_min.items():
            is_changed[np.arange(int(start), int(np.ceil(end)) + after_min) % DAY_MIN] = True
    if is_changed.all():
        return WHOLE_DAY
    minutes = np.flatnonzero(is_changed)
    before_longest_pause = int(np.diff(minutes, append=minutes[0] + DAY_MIN).argmax())
    return DayPart(int(np.roll(minutes, -1)[before_longest_pause]), int(minutes[before_longest_pause]) + 1)
