"""The 24-hour percentile profile."""

from dataclasses import dataclass

import numpy as np

from glucoscope.analysis.soundness import require_one_trace
from glucoscope.model.arrays import DAY_MIN, Array, is_weekend, minute_of_day
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.readings import Readings

PERCENTILES = (5, 25, 50, 75, 95)
DAY_CHOICES = {"all": "All days", "weekdays": "Weekdays", "weekends": "Weekends"}

_BIN_MIN = 30
_FEWEST_DAYS = 2
_LEVELS = 1501  # whole mg/dL


@dataclass(frozen=True)
class Profile:
    minute: Array
    mgdl: Array  # percentiles × minutes; NaN where no day has data
    days: int

    def at_extreme(self, highest: bool) -> tuple[float, float]:
        """The time and the value of the median's peak or trough."""
        index = (np.nanargmax if highest else np.nanargmin)(self.mgdl[2])
        return float(self.minute[index]), float(self.mgdl[2, index])


def profile(readings: Readings, days: str = "all") -> Profile:
    """Time-weighted percentiles in half-hour bins, smoothed 1-4-1 with their neighbours, across midnight too."""
    require_one_trace(readings)
    if days != "all":
        readings = readings.take(is_weekend(readings.time) == (days == "weekends"))
    count = int((np.diff(readings.day.astype(int), prepend=0) > 0).sum())
    if count < _FEWEST_DAYS:
        raise TooLittleDataError(
            f"A daily profile needs at least {_FEWEST_DAYS} days of readings, and this has {count}."
        )
    bins = DAY_MIN // _BIN_MIN
    cell = (minute_of_day(readings.time) // _BIN_MIN).astype(int) * _LEVELS + readings.mgdl.round().astype(int)
    below = np.bincount(cell, readings.weight_min, bins * _LEVELS).reshape(bins, _LEVELS).cumsum(axis=1)
    total = below[:, -1:]
    raw = np.array([(below < total * percentile / 100).sum(axis=1) for percentile in PERCENTILES], float)
    present = total[:, 0] > 0

    def smoothed(values: Array) -> Array:
        return np.roll(values, 1, -1) + 4 * values + np.roll(values, -1, -1)

    smooth = smoothed(raw * present) / np.where(present, smoothed(1.0 * present), np.nan)
    midnight = (smooth[:, :1] + smooth[:, -1:]) / 2
    return Profile(
        np.r_[0, (np.arange(bins) + 0.5) * _BIN_MIN, DAY_MIN], np.hstack([midnight, smooth, midnight]), count
    )
