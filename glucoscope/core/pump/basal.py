"""What a pump delivered between boluses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, running_total, runs
from glucoscope.core.pickling import SharedByThreads


@dataclass(frozen=True)
class Basal(SharedByThreads):
    """A step function of elapsed time. Each entry holds from its start to the next; the last is unknown."""

    start_min: Array
    rate: Array  # U/h; NaN where it is not known
    scheduled_rate: Array  # what the schedule alone would have given; NaN where that is not known
    automated: Array  # an algorithm was in charge, also while it was suspended
    suspended: Array
    suspended_by_pump: Array
    # Units by local midnight, for the days of which the file gives a total, and rates that are too few or disagree.
    day_totals: pd.Series
    # Likewise, by how many units the rows and the pump's own totals differ, where that is more than rounding.
    differences: pd.Series

    def rate_at(self, elapsed_min: Array) -> Array:
        return np.r_[np.nan, self.rate][np.searchsorted(self.start_min, elapsed_min, "right")]

    def units_by(self, elapsed_min: Array) -> Array:
        """A running total, as are the four below: subtract two of them for a stretch of time."""
        return self._total(np.nan_to_num(self.rate) / 60, elapsed_min)

    def automated_units_by(self, elapsed_min: Array) -> Array:
        return self._total(np.nan_to_num(self.rate) * self.automated / 60, elapsed_min)

    def known_min_by(self, elapsed_min: Array) -> Array:
        return self._total(~np.isnan(self.rate), elapsed_min)

    def automated_min_by(self, elapsed_min: Array) -> Array:
        return self._total(self.automated & ~np.isnan(self.rate), elapsed_min)

    def suspended_min_by(self, elapsed_min: Array) -> Array:
        return self._total(self.suspended, elapsed_min)

    @cached_property
    def suspensions(self) -> pd.DataFrame:
        """A row for each: start_min, end_min and by_pump."""
        first, stop = runs(self.suspended, self.suspended_by_pump)
        return pd.DataFrame(
            {
                "start_min": self.start_min[first],
                "end_min": self.start_min[stop],
                "by_pump": self.suspended_by_pump[first],
            },
        )

    def _total(self, per_minute: Array, elapsed_min: Array) -> Array:
        if not len(self.start_min):
            return np.zeros(np.shape(elapsed_min))
        by_each_start = running_total(per_minute[:-1] * np.diff(self.start_min))
        return np.interp(elapsed_min, self.start_min, by_each_start)
