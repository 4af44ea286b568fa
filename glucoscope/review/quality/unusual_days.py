"""The distraction rule on glucose, with the day as the test. It finds real excursions and never feeds an exclusion."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.readings import Readings


@dataclass(frozen=True)
class UnusualDay:
    day: pd.Timestamp
    readings: Readings
    median: float
    lower: float
    upper: float

    @property
    def is_unusual(self) -> Array:
        return (self.readings.mgdl < self.lower) | (self.readings.mgdl > self.upper)

    @property
    def share(self) -> float:
        return float(self.is_unusual.mean())


@dataclass(frozen=True)
class UnusualDays:
    """Each day's band is its median ± `reach_mgdl`."""

    readings: Readings
    reach_mgdl: float
    dates: Array  # the latest first
    share: float  # of all the readings, outside their day's band

    def on(self, date: np.datetime64) -> UnusualDay:
        readings = self.readings.take(self.readings.day == date)
        median = float(np.median(readings.mgdl))
        lower = max(0.0, median - self.reach_mgdl)
        return UnusualDay(pd.Timestamp(date), readings, median, lower, median + self.reach_mgdl)


def unusual_days(readings: Readings, reach_mgdl: float) -> UnusualDays:
    by_day = pd.Series(readings.mgdl).groupby(readings.day.astype(int))
    distance = np.abs(readings.mgdl - by_day.transform("median").to_numpy())
    return UnusualDays(readings, reach_mgdl, np.unique(readings.day)[::-1], float((distance > reach_mgdl).mean()))


def pooled_sd(counts: Array, means: Array, sds: Array) -> float:
    """The SD (n − 1) of everyone's readings together, from each person's count, mean and SD."""
    overall_mean = np.average(means, weights=counts)
    between_people = counts @ (means - overall_mean) ** 2
    within_people = (counts - 1) @ sds**2
    return float(np.sqrt((within_people + between_people) / (counts.sum() - 1)))
