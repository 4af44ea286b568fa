"""How sure a rate is: a prior on a grid, times the likelihood of k in n, normalised."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.analysis.daily import full_days
from glucoscope.analysis.episodes import episode_spans
from glucoscope.model.arrays import Array, cover, minute_of_day
from glucoscope.model.limits import NIGHT_ENDS_MIN, Target
from glucoscope.model.readings import Readings

RATES = {"night-low": "Nights with a low", "day-low": "Days with a low", "day-in-range": "Days over 70% in range"}

_GRID = np.linspace(0, 1, 501)


@dataclass(frozen=True)
class Belief:
    """Each curve sums to one over the grid. The posterior can be the next prior."""

    hits: int
    tries: int
    grid: Array
    prior: Array
    likelihood: Array
    posterior: Array

    @property
    def mode(self) -> float:
        return float(self.grid[self.posterior.argmax()])

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% credible interval, with equal tails."""
        low, high = self.grid[np.searchsorted(np.cumsum(self.posterior), [0.025, 0.975])]
        return float(low), float(high)


def update(hits: int, tries: int, prior: Array | None = None, grid: Array = _GRID) -> Belief:
    prior = np.full(len(grid), 1 / len(grid)) if prior is None else prior
    with np.errstate(divide="ignore"):
        log_likelihood = np.log(grid if hits else 1) * hits + np.log(1 - grid if tries > hits else 1) * (tries - hits)
        log_likelihood = log_likelihood + np.zeros(len(grid))
        return Belief(
            hits, tries, grid, prior, _normalised(log_likelihood), _normalised(log_likelihood + np.log(prior))
        )


def occasions(readings: Readings, rate: str, target: Target) -> pd.Series:
    """By date, whether it happened. Nights and days with under 70% of their readings do not count."""
    if rate == "day-in-range":
        return full_days(readings, target).in_range > 70
    first, last = episode_spans(readings, readings.mgdl < target.low)
    until_min = NIGHT_ENDS_MIN if rate == "night-low" else 1440
    inside = minute_of_day(readings.time) < until_min
    columns = {"low": cover(len(readings), first, last + 1)[inside], "weight": readings.weight_min[inside]}
    days = pd.DataFrame(columns).groupby(readings.day[inside]).sum()
    return days.low[days.weight >= 0.7 * until_min] > 0


def _normalised(logs: Array) -> Array:
    values = np.exp(logs - logs.max())
    return values / values.sum()
