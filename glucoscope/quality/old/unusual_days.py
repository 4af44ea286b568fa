"""The distraction rule on glucose, with the day as the test. It finds real excursions and never feeds an exclusion."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array
from glucoscope.model.readings import Readings


@dataclass(frozen=True)
class UnusualDay:
    day: np.datetime64
    readings: Readings
    median: float
    lower: float
    upper: float

    @property
    def unusual(self) -> Array:
        return (self.readings.mgdl < self.lower) | (self.readings.mgdl > self.upper)


def unusual_days(readings: Readings, days: Array, k: float, sd: float) -> list[UnusualDay]:
    readings = readings.take((readings.day >= days.min()) & (readings.day <= days.max()))
    found = []
    for day in days:
        own = readings.take(readings.day == day)
        median = float(np.median(own.mgdl))
        found.append(UnusualDay(day, own, median, max(0, median - k * sd), median + k * sd))
    return found


def distances(readings: Readings) -> Array:
    """How far each reading is from its day's median."""
    return np.abs(
        readings.mgdl - pd.Series(readings.mgdl).groupby(readings.day.astype(int)).transform("median").to_numpy()
    )


def pooled_sd(people: Array) -> float:
    """The SD (n − 1) of everyone's readings together, from each person's count, mean and SD."""
    counts, means, sds = np.array(people, float).T
    between = counts @ (means - counts @ means / counts.sum()) ** 2
    return float(np.sqrt(((counts - 1) @ sds**2 + between) / max(counts.sum() - 1, 1)))
