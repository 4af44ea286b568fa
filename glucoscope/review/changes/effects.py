"""How far a figure differs between two runs of days, with an interval. Days are the units, never readings."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array

FEWEST_DAYS = 5  # on each side
CONFIDENCE = 0.95
# A fortnight says little about how alike its neighbouring days are, so a usual value weighs in, as so many pairs.
USUAL_CORRELATION = 0.25
USUAL_CORRELATION_PAIRS = 25

_HIGHEST_CORRELATION = 0.7
_TINY_VARIANCE = 1e-12  # keeps days that are all alike from dividing by zero


class Verdict(StrEnum):
    HIGHER = "higher"
    LOWER = "lower"
    UNCLEAR = "unclear"
    TOO_FEW = "too_few"


@dataclass(frozen=True)
class Daily:
    """A figure on each day that has one, in order."""

    dates: Array
    values: Array
    weights: Array  # such as minutes of readings, or meals
    full_days: int  # that have enough data to count towards FEWEST_DAYS

    @classmethod
    def of(cls, values: pd.Series, weights: pd.Series | None = None, full_weight: float = 0) -> "Daily":
        """Both are indexed by date. With no weights, the days count alike."""
        weight = np.ones(len(values)) if weights is None else weights.to_numpy(float)
        known = values.notna().to_numpy() & (weight > 0)
        dates = values.index.to_numpy("datetime64[D]")
        full_days = int((weight[known] >= full_weight).sum())
        return cls(dates[known], values.to_numpy(float)[known], weight[known], full_days)

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.weights)) if len(self.values) else math.nan

    @property
    def shares(self) -> Array:
        return self.weights / self.weights.sum()

    @property
    def effective_days(self) -> float:
        """Kish's: fewer than there are, where their weights differ."""
        return float(1 / (self.shares**2).sum())

    @property
    def residuals(self) -> Array:
        """What each day adds to the error of the mean."""
        return self.shares * (self.values - self.mean)

    @property
    def variance(self) -> float:
        """Of the mean. With equal weights it is s² / n."""
        return float((self.residuals**2 / (1 - self.shares)).sum())


NO_DAYS = Daily(np.array([], "datetime64[D]"), np.array([]), np.array([]), 0)


@dataclass(frozen=True)
class Effect:
    """The interval is of `after` less `before`. What is not known is NaN."""

    before: float
    after: float
    days_before: int
    days_after: int
    low95: float = math.nan
    high95: float = math.nan
    p_value: float = math.nan

    @property
    def difference(self) -> float:
        return self.after - self.before

    @property
    def verdict(self) -> Verdict:
        if math.isnan(self.low95):
            return Verdict.TOO_FEW
        if self.low95 > 0:
            return Verdict.HIGHER
        return Verdict.LOWER if self.high95 < 0 else Verdict.UNCLEAR

    @property
    def beyond_chance(self) -> bool:
        return self.verdict in (Verdict.HIGHER, Verdict.LOWER)


def effect(before: Daily, after: Daily, least_variances: tuple[float, float] = (0, 0)) -> Effect:
    """Welch's interval for the two weighted means, widened because neighbouring days are alike."""
    from scipy.special import stdtr, stdtrit  # scipy.stats takes a second to import

    figures = (before.mean, after.mean, before.full_days, after.full_days)
    if min(before.full_days, after.full_days) < FEWEST_DAYS:
        return Effect(*figures)

    sides = (before, after)
    correlation = _correlation_of_neighbours(before, after)
    variances = np.maximum([side.variance for side in sides], least_variances) + _TINY_VARIANCE
    variances *= [_inflation(side, correlation) for side in sides]
    days = np.array([side.effective_days for side in sides])
    freedom = variances.sum() ** 2 / (variances**2 / (days - 1)).sum()
    error = math.sqrt(variances.sum())
    difference = after.mean - before.mean
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * error
    p_value = float(2 * stdtr(freedom, -abs(difference) / error))
    return Effect(*figures, difference - margin, difference + margin, p_value)


def share_effect(before: Daily, after: Daily, usual: float, smallest_step: float) -> Effect:
    """For a share that may be at its `usual` end on most days, as time low is at 0.

    A side without any departure has no spread, yet could have had one. So each is taken to be uncertain by at least
    one day's typical departure, as far as such days are rare, and by one of `smallest_step`.
    """
    departures = np.abs(np.r_[before.values, after.values] - usual).round(9)
    step = smallest_step
    if departures.any():
        step = max(step, departures[departures > 0].mean() * math.sqrt((departures == 0).mean()))
    least_before, least_after = ((step / max(len(side.values), 1)) ** 2 for side in (before, after))
    return effect(before, after, (least_before, least_after))


def rate_effect(before: Daily, after: Daily) -> Effect:
    """For events per unit of weight. They vary at least as Poisson counts do, and a count of none as one of one."""

    def poisson_variance(side: Daily) -> float:
        exposure = side.weights.sum()
        return max(side.mean * exposure, 1) / exposure**2 if exposure else 0

    return effect(before, after, (poisson_variance(before), poisson_variance(after)))


def _correlation_of_neighbours(*sides: Daily) -> float:
    """Between one day and the next, each taken from its own side's mean."""
    products = squares = pairs = bias = 0.0
    for side in sides:
        if side.variance < _TINY_VARIANCE:
            continue
        residuals = side.residuals * side.effective_days
        is_next_day = np.diff(side.dates).astype(int) == 1
        products += (residuals[:-1] * residuals[1:])[is_next_day].sum()
        squares += (residuals**2).mean() * is_next_day.sum()
        pairs += is_next_day.sum()
        bias += is_next_day.sum() / (len(residuals) - 1)  # taking off the mean makes unrelated days seem opposed
    seen = pairs * products / squares + bias if squares else 0
    blended = (seen + USUAL_CORRELATION * USUAL_CORRELATION_PAIRS) / (pairs + USUAL_CORRELATION_PAIRS)
    return float(np.clip(blended, 0, _HIGHEST_CORRELATION))


def _inflation(side: Daily, correlation: float) -> float:
    """How many times s² / n falls short of the variance of a mean, where days k apart correlate by correlation ** k."""
    places = (side.dates - side.dates[0]).astype(int)
    has_day = np.bincount(places).astype(float)
    pairs_by_lag = np.correlate(has_day, has_day, "full")[len(has_day) :]
    days = len(places)
    of_mean = 1 + 2 * (pairs_by_lag @ correlation ** np.arange(1, len(has_day))) / days
    return float(of_mean * (days - 1) / (days - of_mean))
