"""The 24-hour percentile profile."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array, is_weekend, minute_of_day
from glucoscope.core.errors import Unavailable
from glucoscope.core.readings import Readings
from glucoscope.review.reasons import Reason

PERCENTILES = (5, 25, 50, 75, 95)

_BIN_MIN = 30
_BINS = DAY_MIN // _BIN_MIN
_FEWEST_DAYS = 2


class Days(StrEnum):
    ALL = "all"
    WEEKDAYS = "weekdays"
    WEEKENDS = "weekends"


@dataclass(frozen=True)
class Point:
    minute: float
    mgdl: float


@dataclass(frozen=True)
class Profile:
    minute: Array
    mgdl: Array  # percentiles × minutes; NaN where no day has data
    days: int

    def percentile(self, percent: int) -> Array:
        return self.mgdl[PERCENTILES.index(percent)]

    @property
    def trough(self) -> Point:
        return self._median_at(int(np.nanargmin(self.percentile(50))))

    @property
    def peak(self) -> Point:
        return self._median_at(int(np.nanargmax(self.percentile(50))))

    @property
    def top_mgdl(self) -> float:
        return float(np.nanmax(self.mgdl))

    @property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.mgdl).any())

    def _median_at(self, index: int) -> Point:
        return Point(float(self.minute[index]), float(self.percentile(50)[index]))


def profile(readings: Readings, days: Days = Days.ALL) -> Profile:
    """Time-weighted percentiles in half-hour bins, smoothed 1-4-1 with their neighbours, across midnight too."""
    if days is not Days.ALL:
        readings = readings.take(is_weekend(readings.time) == (days is Days.WEEKENDS))
    day_count = len(np.unique(readings.day.view(np.int64)))
    if day_count < _FEWEST_DAYS:
        raise Unavailable(Reason.FEW_DAYS_FOR_PROFILE, needed=_FEWEST_DAYS, days=day_count)

    smooth = _smoothed(_binned_percentiles(readings))
    at_midnight = (smooth[:, :1] + smooth[:, -1:]) / 2
    bin_middles = (np.arange(_BINS) + 0.5) * _BIN_MIN
    return Profile(np.r_[0, bin_middles, DAY_MIN], np.hstack([at_midnight, smooth, at_midnight]), day_count)


def _binned_percentiles(readings: Readings) -> Array:
    """From a histogram in whole mg/dL, which spares sorting."""
    level = readings.mgdl.round().astype(int)
    levels = level.max() + 1
    time_bin = (minute_of_day(readings.time) // _BIN_MIN).astype(int)
    histogram = np.bincount(time_bin * levels + level, readings.weight_min, _BINS * levels).reshape(_BINS, levels)
    weight_up_to = histogram.cumsum(axis=1)
    total = weight_up_to[:, -1:]
    percentiles = [(weight_up_to < total * percent / 100).sum(axis=1) for percent in PERCENTILES]
    return np.where(total[:, 0] > 0, percentiles, np.nan)


def _smoothed(percentiles: Array) -> Array:
    def with_neighbours(values: Array) -> Array:
        return np.roll(values, 1, axis=1) + 4 * values + np.roll(values, -1, axis=1)

    is_known = np.isfinite(percentiles)
    weights = np.where(is_known, with_neighbours(is_known.astype(float)), np.nan)
    return with_neighbours(np.nan_to_num(percentiles)) / weights
