"""The look-ups into a trace's past that the features share."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array, minute_of_day, running_total
from glucoscope.core.limits import GAP_MIN
from glucoscope.core.readings import SAME_MOMENT_MIN, Readings

Columns = Iterator[tuple[str, Array]]  # each feature's name, and its value at each origin

LARGEST = 8  # features are of about unit size, and are clipped here
STEP_MIN = 5
WEEK_MIN = 7 * DAY_MIN
FORTNIGHT_MIN = 14 * DAY_MIN

_TYPICAL_HALF_HOUR_MGDL = 22
_TYPICAL_COUNTS_AS_MIN = 120  # so that a record's first hours have a pace too
_SLOWEST_PACE = 0.2


class FeatureGroup(Protocol):
    def columns(self, origins: Array) -> Columns: ...


class History:
    def __init__(self, readings: Readings) -> None:
        self.readings = readings
        self.minutes = readings.elapsed_min
        self.mgdl = readings.mgdl
        self.spacing_min = np.r_[DAY_MIN, np.diff(self.minutes)]
        self.joined = self.spacing_min <= GAP_MIN  # to the reading before

    @cached_property
    def slope(self) -> Array:
        """In mg/dL per five minutes; 0 after a gap."""
        rise = np.where(self.joined, np.diff(self.mgdl, prepend=0), 0)
        return rise * STEP_MIN / np.maximum(self.spacing_min, 1)

    @cached_property
    def since_gap_min(self) -> Array:
        gap_ends = np.where(self.joined, -np.inf, self.minutes)
        return self.minutes - np.maximum.accumulate(gap_ends)

    @cached_property
    def covered_min(self) -> Array:
        """The time before each reading that it stands for."""
        return np.where(self.joined, self.spacing_min, 0)

    @cached_property
    def pace(self) -> Array:
        """How far this person's glucose has moved in half an hour lately, where 1 is typical of type 1 diabetes."""
        change = self.change_over(30) / _TYPICAL_HALF_HOUR_MGDL
        counted_min = np.where(self.since_gap_min >= 30, self.covered_min, 0)
        everything = np.arange(len(self.mgdl))
        squares = self.trailing(change**2 * counted_min).sum(everything, FORTNIGHT_MIN)
        minutes = self.trailing(counted_min).sum(everything, FORTNIGHT_MIN)
        pace = np.sqrt((squares + _TYPICAL_COUNTS_AS_MIN) / (minutes + _TYPICAL_COUNTS_AS_MIN))
        return np.maximum(pace, _SLOWEST_PACE)

    @cached_property
    def levels(self) -> "Levels":
        return Levels(self)

    def change_over(self, minutes: int) -> Array:
        """Up to each reading; 0 where a gap lies between."""
        before = np.interp(self.minutes - minutes, self.minutes, self.mgdl)
        return np.where(self.since_gap_min >= minutes, self.mgdl - before, 0)

    def carried_on(self, signal: Array, lag_min: int) -> Array:
        """At each reading, the signal of so many minutes before, times the change in glucose since."""
        then = self.reading_before(np.arange(len(self.minutes)), lag_min)
        return np.where(self.since_gap_min >= lag_min, signal[then] * (self.mgdl - self.mgdl[then]), 0)

    def reading_before(self, origins: Array, lag_min: int) -> Array:
        """The latest reading that is so many minutes older than each origin, or else the first."""
        then = np.searchsorted(self.minutes, self.minutes[origins] - lag_min + SAME_MOMENT_MIN, "right") - 1
        return np.maximum(then, 0)

    def trailing(self, values: Array) -> "Trailing":
        return Trailing(self.minutes, values)


class Trailing:
    """Sums and means of one value a reading, over a window that ends at each origin."""

    def __init__(self, minutes: Array, values: Array) -> None:
        self._minutes = minutes
        self._total = running_total(values)

    def sum(self, origins: Array, window_min: float) -> Array:
        return self._total[origins + 1] - self._total[self._start(origins, window_min)]

    def mean(self, origins: Array, window_min: float) -> Array:
        start = self._start(origins, window_min)
        return (self._total[origins + 1] - self._total[start]) / (origins + 1 - start)

    def _start(self, origins: Array, window_min: float) -> Array:
        return np.searchsorted(self._minutes, self._minutes[origins] - window_min)


class Levels:
    """The mean and standard deviation of glucose over a window."""

    def __init__(self, history: History) -> None:
        self._mgdl = history.trailing(history.mgdl)
        self._squares = history.trailing(history.mgdl**2)

    def over(self, origins: Array, window_min: int) -> tuple[Array, Array]:
        mean = self._mgdl.mean(origins, window_min)
        variance = self._squares.mean(origins, window_min) - mean**2
        return mean, np.sqrt(np.maximum(variance, 0))


def usual_change_mgdl(minutes: Any) -> Any:
    """The usual size of a change over so long, in type 1 diabetes."""
    return 2.1 * minutes**0.7


def lagged(readings: Readings, origins: Array, lags_min: Sequence[int] | Array) -> Array:
    """Glucose so many minutes before each origin, interpolated between readings that are not after it."""
    lags = np.asarray(lags_min)
    values = np.interp(readings.elapsed_min[origins, None] - lags, readings.elapsed_min, readings.mgdl)
    values[:, lags == 0] = readings.mgdl[origins, None]
    return values


def day_waves(time: Array, harmonics: int) -> dict[str, Array]:
    angle = 2 * np.pi * minute_of_day(time) / DAY_MIN
    orders = range(1, harmonics + 1)
    sines = {f"day_sine_{order}": np.sin(order * angle) for order in orders}
    cosines = {f"day_cosine_{order}": np.cos(order * angle) for order in orders}
    return sines | cosines


def fading(age_min: Array, time_constant_min: float) -> Array:
    """1 for what has just happened, and 0 for what never did."""
    return np.exp(-age_min / time_constant_min)


def since_latest(event_min: Array, now_min: Array) -> Array:
    """Minutes since the last of the sorted events; infinite before the first."""
    return now_min - np.r_[-np.inf, event_min][np.searchsorted(event_min, now_min, "right")]


def span_name(minutes: int) -> str:
    return f"{minutes // DAY_MIN}d" if minutes >= DAY_MIN else f"{minutes}m"
