"""Whether two counts of the form "k of n" differ."""

import math
from dataclasses import dataclass

import numpy as np

_Z_95 = 1.959964
_TIE = 1e-7  # tables that are equally likely differ by rounding


@dataclass(frozen=True)
class Proportion:
    hits: int
    tries: int

    @property
    def share(self) -> float:
        return self.hits / self.tries

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% score interval."""
        middle = self.hits + _Z_95**2 / 2
        reach = _Z_95 * math.sqrt(self.hits * (1 - self.share) + _Z_95**2 / 4)
        total = self.tries + _Z_95**2
        return (middle - reach) / total, (middle + reach) / total


def difference_interval(these: Proportion, those: Proportion) -> tuple[float, float]:
    """For the first share less the second, from their Wilson intervals (Newcombe 1998, method 10)."""
    these_low, these_high = these.interval
    those_low, those_high = those.interval
    difference = these.share - those.share
    below = math.hypot(these.share - these_low, those_high - those.share)
    above = math.hypot(these_high - these.share, those.share - those_low)
    return difference - below, difference + above


def fisher_p(these: Proportion, those: Proportion) -> float:
    """Two-sided: the chance of every table with these margins that is no likelier than this one."""
    from scipy.special import gammaln  # scipy.stats takes a second to import, and the Overview waits for this

    hits = these.hits + those.hits
    here = np.arange(max(0, hits - those.tries), min(hits, these.tries) + 1)
    cells = np.array([here, these.tries - here, hits - here, those.tries - hits + here])
    logs = -gammaln(cells + 1).sum(axis=0)
    chances = np.exp(logs - logs.max())
    seen = chances[these.hits - here[0]]
    return float(chances[chances <= seen * (1 + _TIE)].sum() / chances.sum())
