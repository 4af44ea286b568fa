"""A stretch of the person's local clock."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.language.dates import DateStyle, format_date, moment_label

DAY = pd.Timedelta(days=1)

_DAYS_SHOWN_WITH_TIMES = 2


@dataclass(frozen=True)
class Period:
    start: pd.Timestamp
    end: pd.Timestamp  # exclusive

    @classmethod
    def day_of(cls, moment: pd.Timestamp) -> "Period":
        return cls(moment.normalize(), moment.normalize() + DAY)

    @property
    def days(self) -> float:
        return (self.end - self.start) / DAY

    @property
    def edges(self) -> Array:
        """In whole seconds, rounded up."""
        return _seconds_rounded_up([self.start, self.end])

    def holds(self, time: Array) -> Array:
        # Whole numbers compare several times quicker than dates.
        start, end = self.edges.view(np.int64)
        seconds = time.astype("datetime64[s]", copy=False).view(np.int64)
        return (seconds >= start) & (seconds < end)

    def last_days(self, days: int) -> "Period":
        if days >= self.days:
            return Period(self.start, self.end)
        return Period(self.end - days * DAY, self.end)

    def shared_with(self, other: "Period") -> "Period | None":
        start = max(self.start, other.start)
        end = min(self.end, other.end)
        return Period(start, end) if start < end else None

    def previous(self) -> "Period":
        return Period(self.start - (self.end - self.start), self.start)

    def __str__(self) -> str:
        first = self.start
        last = self.end - pd.Timedelta(seconds=1)
        is_whole_days = first == first.normalize() and self.end == self.end.normalize()
        if self.days < _DAYS_SHOWN_WITH_TIMES and not is_whole_days:
            return f"{moment_label(first)} – {moment_label(self.end)}"
        if first.date() == last.date():
            return format_date(first, DateStyle.DAY_DATE)
        first_style = DateStyle.DAY_MONTH if first.year == last.year else DateStyle.DATE
        return f"{format_date(first, first_style)} – {format_date(last)}"


@dataclass(frozen=True)
class Stretch(Period):
    """What an exclusion covers: the main glucose readings in a period or, given a kind, the entries of that kind."""

    kind: str = ""
    fold: int | None = None  # which pass through a repeated hour, as the rows have it; None for both


def inside_any(periods: Sequence[Period], time: Array) -> Array:
    starts = np.sort(_seconds_rounded_up([period.start for period in periods]))
    ends = np.sort(_seconds_rounded_up([period.end for period in periods]))
    begun = np.searchsorted(starts, time, "right")
    ended = np.searchsorted(ends, time, "right")
    return begun > ended


def _seconds_rounded_up(times: Sequence[pd.Timestamp]) -> Array:
    exact = np.array([time.to_datetime64() for time in times], "datetime64")
    seconds = exact.astype("datetime64[s]")
    return seconds + (seconds < exact).astype("timedelta64[s]")
