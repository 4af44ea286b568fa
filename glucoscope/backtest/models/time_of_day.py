"""The default for fingerstick logs: a median of earlier readings, weighted by recency and nearness in time of day."""

from typing import NamedTuple

import numpy as np

from glucoscope.backtest.model import Forecast
from glucoscope.backtest.task import Task
from glucoscope.core.arrays import DAY_MIN, Array, minute_of_day
from glucoscope.core.limits import LOW
from glucoscope.core.readings import Readings

_NEAR_MIN = 90
_ANY_TIME = 0.06  # the weight left to readings from the other end of the day
_HALF_LIFE_MIN = 21 * DAY_MIN
_MOST_EARLIER = 1_000
_MIDDLE_QUANTILES = (0.35, 0.425, 0.5, 0.575, 0.65)
_CARRIED = 0.35  # how much of the last reading's surprise is still there just after it
_CARRY_FADES_MIN = 360
_LEAST_SPREAD_MGDL = 5
_PRIOR_CHANCE = 0.05  # of a low, which counts as this many readings:
_PRIOR_READINGS = 2.0


class _Guess(NamedTuple):
    mgdl: float
    spread: float
    p_low: float


def forecast(task: Task) -> Forecast:
    guesses = [_guess_next(task.readings, origin) for origin in task.origins]
    mgdl, spread, p_low = np.hsplit(np.array(guesses), len(_Guess._fields))
    return Forecast(mgdl, spread, p_low)


def _guess_next(readings: Readings, origin: int) -> _Guess:
    earlier = readings.take(slice(max(0, origin - _MOST_EARLIER), origin + 1))
    weights = _weights(earlier, readings.time[origin + 1])
    usual = _middle(earlier.mgdl, weights)
    surprise = readings.mgdl[origin] - _middle(earlier.mgdl, _weights(earlier, readings.time[origin]))
    ahead_min = readings.elapsed_min[origin + 1] - readings.elapsed_min[origin]
    lows = weights @ (earlier.mgdl < LOW)
    return _Guess(
        mgdl=usual + _CARRIED * np.exp(-ahead_min / _CARRY_FADES_MIN) * surprise,
        spread=np.average(np.abs(earlier.mgdl - usual), weights=weights) + _LEAST_SPREAD_MGDL,
        p_low=(lows + _PRIOR_CHANCE * _PRIOR_READINGS) / (weights.sum() + _PRIOR_READINGS),
    )


def _weights(earlier: Readings, due: Array) -> Array:
    apart_min = np.abs(minute_of_day(earlier.time) - minute_of_day(due))
    apart_min = np.minimum(apart_min, DAY_MIN - apart_min)
    nearness = np.exp(-0.5 * (apart_min / _NEAR_MIN) ** 2) + _ANY_TIME
    age_min = earlier.elapsed_min[-1] - earlier.elapsed_min
    return nearness * 0.5 ** (age_min / _HALF_LIFE_MIN)


def _middle(values: Array, weights: Array) -> float:
    """The mean of the middle weighted quantiles, which is steadier than the median alone."""
    return float(np.quantile(values, _MIDDLE_QUANTILES, weights=weights, method="inverted_cdf").mean())
