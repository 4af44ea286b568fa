"""One stream of glucose values, in the order in which they were measured."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glucoscope.core.arrays import Array, cover, nearest, runs
from glucoscope.core.limits import GAP_MIN
from glucoscope.core.period import Period
from glucoscope.core.pickling import SharedByThreads

SAME_MOMENT_MIN = 2.5
_SENSOR_INTERVALS_MIN = np.array([1, 2, 3, 5, 10, 15])
_HALFWAY_MARKS_MIN = (_SENSOR_INTERVALS_MIN[1:] + _SENSOR_INTERVALS_MIN[:-1]) / 2
_COMMONEST_INTERVAL_MIN = 5
_INTERVAL_WINDOW = 11
_INTERVALS_SEEN_TWICE_MIN = (5, 15)
_FEWEST_PAIRS = 6
_JITTER_MIN = 0.5
_ROUNDING_MIN = 1e-6


@dataclass(frozen=True)
class Readings(SharedByThreads):
    time: Array  # the local clock, which can repeat
    elapsed_min: Array  # since the record began; never goes back
    mgdl: Array
    segment: Array  # a gap or a clock change starts a new one
    weight_min: Array  # the time that each reading stands for
    row: Array  # its place in the record's rows

    def __len__(self) -> int:
        return len(self.mgdl)

    def take(self, which: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    def within(self, period: Period) -> Self:
        """A view where it can be. The search narrows by the latest and earliest times, since the clock can go back."""
        start, end = period.edges
        latest_so_far, earliest_to_come = self._bounds
        first = np.searchsorted(latest_so_far, start)
        stop = np.searchsorted(earliest_to_come, end)
        near = self.take(slice(first, stop))
        inside = period.holds(near.time)
        return near if inside.all() else near.take(inside)

    @cached_property
    def _bounds(self) -> tuple[Array, Array]:
        if (self.time[1:] >= self.time[:-1]).all():
            return self.time, self.time
        latest_so_far = np.maximum.accumulate(self.time)
        earliest_to_come = np.minimum.accumulate(self.time[::-1])[::-1].copy()
        return latest_so_far, earliest_to_come

    @cached_property
    def day(self) -> Array:
        return self.time.astype("datetime64[D]")

    @cached_property
    def interval_min(self) -> int:
        """The sensor's usual spacing."""
        return usual_interval_min(self.elapsed_min)

    def mgdl_at(self, elapsed_min: Array, tolerance_min: float = SAME_MOMENT_MIN) -> Array:
        """The real reading nearest to each time, or NaN. Nothing is interpolated."""
        index = nearest(self.elapsed_min, elapsed_min, tolerance_min + _ROUNDING_MIN)
        return np.r_[self.mgdl, np.nan][index]


class SensorTrace(Readings):
    """A continuous sensor's readings, each of which stands for a stretch of time."""


class FingerstickLog(Readings):
    """Separate tests. Nothing is known between two of them, so each counts once and no sensor statistic applies."""


def sensor_readings(time: Array, elapsed_min: Array, mgdl: Array, clock: Array, row: Array) -> SensorTrace:
    """Each reading stands for the time to the next one, at most the sensor's interval at that point."""
    steps_min = np.diff(elapsed_min)
    segment = np.zeros(len(time), int)
    segment[1:] = np.cumsum((steps_min > GAP_MIN) | (np.diff(clock) != 0))
    to_next_min = np.diff(elapsed_min, append=np.inf)
    weight_min = np.minimum(to_next_min, _local_intervals(to_next_min))
    return SensorTrace(time, elapsed_min, mgdl, segment, weight_min, row)


def separate_readings(time: Array, elapsed_min: Array, mgdl: Array, row: Array) -> FingerstickLog:
    return FingerstickLog(time, elapsed_min, mgdl, np.arange(len(time)), np.ones(len(time)), row)


def usual_interval_min(minutes: Array) -> int:
    """The sensor interval that is nearest to the median step between the sorted times."""
    steps_min = np.diff(minutes)
    steps_min = steps_min[steps_min > 0]
    if not len(steps_min):
        return _COMMONEST_INTERVAL_MIN
    return int(_nearest_interval(np.median(steps_min)))


def _local_intervals(steps_min: Array) -> Array:
    """For each step, the median of the steps around it that are not gaps. One file can hold several sensors' rates."""
    is_usable = (steps_min > 0) & (steps_min <= GAP_MIN)
    usable_min = steps_min[is_usable]
    if not len(usable_min):
        return np.full(len(steps_min), float(_COMMONEST_INTERVAL_MIN))
    next_usable: Array = np.cumsum(is_usable) - is_usable
    intervals_min = np.maximum(_nearest_to_rolling_median(usable_min), _steps_of_two_routes(usable_min))
    return intervals_min.take(next_usable, mode="clip")


def _nearest_to_rolling_median(steps_min: Array) -> Array:
    """A median is past a halfway mark where most of its window is, so counting does instead of sorting."""
    half = _INTERVAL_WINDOW // 2
    padded = np.pad(steps_min.astype(np.float32), half, mode="reflect")
    is_past = padded > _HALFWAY_MARKS_MIN[:, None]
    shifted = sliding_window_view(is_past, len(steps_min), axis=1)  # by mark, place in the window and step
    most_are_past = shifted.sum(axis=1, dtype=np.uint8) > half
    return _SENSOR_INTERVALS_MIN.take(most_are_past.sum(axis=0, dtype=np.uint8))


def _steps_of_two_routes(steps_min: Array) -> Array:
    """Where one file has a sensor by two routes, steps such as 2, 3, 2, 3 add up in pairs to its interval.

    Each of those counts in full. Other steps give zero.
    """
    intervals_min = np.zeros(len(steps_min))
    pairs_min = steps_min[:-1] + steps_min[1:]
    for interval_min in _INTERVALS_SEEN_TWICE_MIN:
        fits = np.abs(pairs_min - interval_min) <= _JITTER_MIN
        starts, stops = runs(fits)
        is_steady = stops - starts >= _FEWEST_PAIRS
        doubled = cover(len(steps_min), starts[is_steady], stops[is_steady] + 1)
        intervals_min[doubled] = steps_min[doubled]
    return intervals_min


def _nearest_interval(minutes: Array) -> Array:
    return _SENSOR_INTERVALS_MIN[np.searchsorted(_HALFWAY_MARKS_MIN, minutes)]
