"""Whether two sets of days differ by more than days usually do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

CHANCE = 0.01
FEWEST_DAYS_COMPARED = 4

_TINY_VARIANCE = 1e-12  # keeps days that are all alike from dividing by zero


@dataclass(frozen=True)
class Difference:
    size: float
    p_value: float

    @property
    def beyond_chance(self) -> bool:
        return self.p_value <= CHANCE


def day_difference(these: pd.Series, those: pd.Series) -> Difference | None:
    """Welch's t-test on daily figures. None with too few days."""
    from scipy.special import stdtr  # scipy.stats takes a second to import

    counts = np.array([these.count(), those.count()])
    if counts.min() < FEWEST_DAYS_COMPARED:
        return None
    size = float(these.mean() - those.mean())
    squared_errors = np.array([these.var(), those.var()]) / counts + _TINY_VARIANCE
    t = size / np.sqrt(squared_errors.sum())
    freedom = squared_errors.sum() ** 2 / (squared_errors**2 / (counts - 1)).sum()
    return Difference(size, float(2 * stdtr(freedom, -abs(t))))
