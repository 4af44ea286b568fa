"""Whether two sets of days differ by more than days usually do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_FEWEST_DAYS = 4


@dataclass(frozen=True)
class Difference:
    size: float
    p_value: float


def day_difference(these: pd.Series, those: pd.Series) -> Difference | None:
    """Welch's t-test on daily figures."""
    from scipy.special import stdtr

    if min(len(these), len(those)) < _FEWEST_DAYS:
        return None
    size = float(these.mean() - those.mean())
    counts = np.array([len(these), len(those)])
    errors = np.array([these.var(), those.var()]) / counts + 1e-12
    freedom = errors.sum() ** 2 / (errors**2 / (counts - 1)).sum()
    return Difference(size, float(2 * stdtr(freedom, -abs(size) / np.sqrt(errors.sum()))))
