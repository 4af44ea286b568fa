"""Between the person's local clock, which can jump and repeat, and elapsed time, which cannot."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import MINUTE, Array, as_timedelta, running_total
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import GAP_MIN
from glucoscope.core.pickling import SharedByThreads
from glucoscope.core.rows import is_one_of


@dataclass(frozen=True)
class Clock(SharedByThreads):
    """Every method takes one moment or an array of them."""

    origin: np.datetime64  # elapsed time is counted from here, on the clock as it was first set
    change_time: Array  # on the old clock, in order
    shift_min: Array

    @classmethod
    def of(cls, rows: pd.DataFrame, origin: np.datetime64) -> "Clock":
        is_change = is_one_of(rows.kind, Kind.CLOCK_CHANGE)
        time = rows.time.to_numpy()[is_change]
        order = np.argsort(time, kind="stable")
        return cls(origin, time[order], rows.value.to_numpy()[is_change][order])

    def elapsed_at(self, time: Any, fold: Any = 0) -> Array:
        """`fold` is 1 for the second pass through a repeated hour."""
        since_origin_min = (_as_times(time) - self.origin) / MINUTE
        return since_origin_min - self._total_shift_min[self.changes_before(time, fold)]

    def time_at(self, elapsed_min: Any) -> Array:
        passed = np.searchsorted(self.changes_min, elapsed_min)
        return self.origin + as_timedelta(elapsed_min + self._total_shift_min[passed])

    def changes_before(self, time: Any, fold: Any = 0) -> Array:
        time = _as_times(time)
        if not len(self.change_time):
            return np.zeros(time.shape, np.int32)
        # A time that the change skipped can only have been shown by the old clock.
        skipped = np.maximum(as_timedelta(self.shift_min) - np.timedelta64(1, "s"), np.timedelta64(0, "s"))
        passed = np.searchsorted(np.maximum.accumulate(self.change_time + skipped), time)
        coming = np.minimum(passed, len(self.change_time) - 1)
        until_change_min = (self.change_time[coming] - time) / MINUTE
        is_repeated = (self.shift_min[coming] < 0) & (until_change_min <= GAP_MIN - self.shift_min[coming])
        is_second_pass = (np.asarray(fold) == 1) & is_repeated & (coming == passed)
        return np.where(is_second_pass, passed + 1, passed).astype(np.int32)

    @cached_property
    def _total_shift_min(self) -> Array:
        return running_total(self.shift_min)

    @cached_property
    def changes_min(self) -> Array:
        """The elapsed time of each change."""
        return (self.change_time - self.origin) / MINUTE - self._total_shift_min[:-1]


def _as_times(time: Any) -> Array:
    return np.asarray(time, "datetime64[s]")
