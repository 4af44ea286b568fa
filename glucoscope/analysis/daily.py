"""Figures for each day or week."""

import numpy as np
import pandas as pd

from glucoscope.model.arrays import DAY_MIN, Array
from glucoscope.model.limits import STANDARD, Target
from glucoscope.model.readings import Readings

FULL_DAY_MIN = 0.7 * DAY_MIN


def by_day(readings: Readings, target: Target = STANDARD) -> pd.DataFrame:
    return _by(readings.day, readings, target)


def by_week(readings: Readings) -> pd.DataFrame:
    """Weeks start on Monday."""
    weekday = (readings.day.astype(int) + 3) % 7
    return _by(readings.day - weekday.astype("timedelta64[D]"), readings, STANDARD)


def full_days(readings: Readings, target: Target = STANDARD) -> pd.DataFrame:
    days = by_day(readings, target)
    return days[days.weight >= FULL_DAY_MIN]


def _by(day: Array, readings: Readings, target: Target) -> pd.DataFrame:
    """Time-weighted mean, SD and shares in percent, with the weight behind them."""
    first = day.min() if len(day) else np.datetime64(0, "D")
    slot, mgdl, weights = (day - first).astype(int), readings.mgdl, readings.weight_min
    total = np.bincount(slot, weights)
    present = np.flatnonzero(total)

    def mean_of(values: Array) -> Array:
        return np.bincount(slot, weights * values)[present] / total[present]

    mean, room = mean_of(mgdl), 1 - mean_of(weights) / total[present]
    variance = np.maximum(mean_of(mgdl**2) - mean**2, 0) / np.where(room > 1e-9, room, np.nan)
    low, high = 100 * mean_of(mgdl < target.low), 100 * mean_of(mgdl > target.high)
    columns = {
        "mean": mean,
        "sd": np.sqrt(variance),
        "low": low,
        "in_range": 100 - low - high,
        "weight": total[present],
    }
    return pd.DataFrame(columns, index=pd.DatetimeIndex(first + present))
