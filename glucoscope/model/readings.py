"""One stream of glucose values, in the order in which they were measured."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glucoscope.model.arrays import Array, nearest
from glucoscope.model.limits import GAP_MIN
from glucoscope.model.period import Period

SAME_MOMENT_MIN = 2.5
_SENSOR_INTERVALS_MIN = np.array([1, 2, 3, 5, 10, 15])
_INTERVAL_WINDOW = 11


@dataclass(frozen=True)
class Readings:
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
        near = self.take(slice(np.searchsorted(latest_so_far, start), np.searchsorted(earliest_to_come, end)))
        inside = period.holds(near.time)
        return near if inside.all() else near.take(inside)

    @cached_property
    def _bounds(self) -> tuple[Array, Array]:
        if (self.time[1:] >= self.time[:-1]).all():
            return self.time, self.time
        return np.maximum.accumulate(self.time), np.minimum.accumulate(self.time[::-1])[::-1].copy()

    @cached_property
    def day(self) -> Array:
        return self.time.astype("datetime64[D]")

    @cached_property
    def interval_min(self) -> int:
        """The sensor's usual spacing."""
        steps = np.diff(self.elapsed_min)
        steps = steps[steps > 0]
        return int(_snap(np.median(steps))) if len(steps) else 5

    def mgdl_at(self, elapsed_min: Array, tolerance_min: float = SAME_MOMENT_MIN) -> Array:
        """The real reading nearest to each time, or NaN. Nothing is interpolated."""
        return np.r_[self.mgdl, np.nan][nearest(self.elapsed_min, elapsed_min, tolerance_min + 1e-6)]


class SensorTrace(Readings):
    """A continuous sensor's readings, each of which stands for a stretch of time."""


class FingerstickLog(Readings):
    """Separate tests. Nothing is known between two of them, so each counts once and no sensor statistic applies."""


def sensor_readings(time: Array, elapsed_min: Array, mgdl: Array, clock: Array, row: Array) -> SensorTrace:
    """Each reading stands for the time to the next one, at most the sensor's interval at that point."""
    steps = np.diff(elapsed_min)
    segment = np.r_[0, np.cumsum((steps > GAP_MIN) | (np.diff(clock) != 0))][: len(time)]
    weight = np.minimum(np.r_[steps, np.inf][: len(time)], _local_intervals(steps)[: len(time)])
    return SensorTrace(time, elapsed_min, mgdl, segment, weight, row)


def separate_readings(time: Array, elapsed_min: Array, mgdl: Array, row: Array) -> FingerstickLog:
    return FingerstickLog(time, elapsed_min, mgdl, np.arange(len(time)), np.ones(len(time)), row)


def _local_intervals(steps: Array) -> Array:
    usable = np.flatnonzero((steps > 0) & (steps <= GAP_MIN))
    if not len(usable):
        return np.full(len(steps) + 1, 5.0)
    middle = _INTERVAL_WINDOW // 2
    windows = sliding_window_view(np.pad(steps[usable].astype(np.float32), middle, mode="reflect"), _INTERVAL_WINDOW)
    local = _snap(np.partition(windows, middle, axis=1)[:, middle])
    return local[np.minimum(np.searchsorted(usable, np.arange(len(steps) + 1)), len(usable) - 1)]


def _snap(minutes: Array) -> Array:
    return _SENSOR_INTERVALS_MIN[np.searchsorted((_SENSOR_INTERVALS_MIN[1:] + _SENSOR_INTERVALS_MIN[:-1]) / 2, minutes)]
