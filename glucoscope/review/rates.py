"""How sure a rate is: a prior on a grid, times the likelihood of k in n, normalised."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.limits import Target
from glucoscope.core.readings import Readings
from glucoscope.review.day_part import NIGHT, WHOLE_DAY, DayPart
from glucoscope.review.glucose.daily import comparable_days
from glucoscope.review.glucose.episodes import Side, inside_episodes
from glucoscope.review.glucose.nights import lows_by_date

GOOD_DAY_PERCENT = 70

_GRID = np.linspace(0, 1, 501)
_TAILS = (0.025, 0.975)


class Rate(StrEnum):
    NIGHT_LOW = "night-low"
    DAY_LOW = "day-low"
    DAY_IN_RANGE = "day-in-range"


@dataclass(frozen=True)
class Tally:
    hits: int
    tries: int
    uncounted_hits: int = 0  # lows that were seen on nights or days with too few readings to count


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
        low, high = self.grid[np.searchsorted(np.cumsum(self.posterior), _TAILS)]
        return float(low), float(high)

    @property
    def out_of_ten(self) -> tuple[int, int]:
        low, high = self.interval
        return round(10 * low), round(10 * high)


@dataclass(frozen=True)
class RateEstimate:
    rate: Rate
    tally: Tally
    prior_tally: Tally | None
    belief: Belief
    low_only_by_fingerstick: int  # nights or days, which are not among the hits


def update(hits: int, tries: int, prior: Array | None = None, grid: Array = _GRID) -> Belief:
    if prior is None:
        prior = np.full(len(grid), 1 / len(grid))
    log_likelihood = np.zeros(len(grid))
    with np.errstate(divide="ignore"):
        if hits:
            log_likelihood += hits * np.log(grid)
        if tries > hits:
            log_likelihood += (tries - hits) * np.log(1 - grid)
        log_posterior = log_likelihood + np.log(prior)
    return Belief(hits, tries, grid, prior, _normalised(log_likelihood), _normalised(log_posterior))


def tally(readings: Readings, rate: Rate, target: Target) -> Tally:
    """Nights and days with under 70% of their readings do not count."""
    if rate is Rate.DAY_IN_RANGE:
        days = comparable_days(readings, target)
        return Tally(int((days.in_range > GOOD_DAY_PERCENT).sum()), len(days))

    dates = lows_by_date(readings, target, _part_of(rate))
    return Tally(int((dates.low & dates.counts).sum()), int(dates.counts.sum()), int((dates.low & ~dates.counts).sum()))


def low_only_by_fingerstick(trace: Readings, log: Readings, rate: Rate, target: Target) -> int:
    """The nights or days with a low fingerstick and no episode on the sensor, which a tally does not count."""
    if rate is Rate.DAY_IN_RANGE:
        return 0
    part = _part_of(rate)
    on_sensor = part.holds(trace.time) & inside_episodes(trace, Side.LOW.out_of_range(trace.mgdl, target))
    by_meter = part.holds(log.time) & Side.LOW.out_of_range(log.mgdl, target)
    return len(np.setdiff1d(log.day[by_meter], trace.day[on_sensor]))


def _part_of(rate: Rate) -> DayPart:
    return NIGHT if rate is Rate.NIGHT_LOW else WHOLE_DAY


def _normalised(logs: Array) -> Array:
    values = np.exp(logs - logs.max())
    return values / values.sum()
