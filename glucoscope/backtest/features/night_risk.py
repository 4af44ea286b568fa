"""Further signs of a low night: how near to low glucose has run, what followed this level before, a new sensor."""

import numpy as np

from glucoscope.backtest.features.earlier_nights import BEDTIME_MIN, NIGHT_MIN, PRIOR_CHANCE, log_odds
from glucoscope.backtest.features.history import FORTNIGHT_MIN, Columns, History, fading, since_latest, span_name
from glucoscope.core.arrays import DAY_MIN, MINUTE, Array, is_weekend, minute_of_day, running_total
from glucoscope.core.limits import LOW
from glucoscope.core.readings import SAME_MOMENT_MIN
from glucoscope.review.glucose.indices import symmetric_scale

_RISK_WINDOWS_MIN = (480, DAY_MIN, 3 * DAY_MIN, FORTNIGHT_MIN, 60 * DAY_MIN)
_LEVELS_MGDL = (80, 100, 125, 155, 195, 250)
_LEVEL_WIDTH = 0.15  # in logs
_EVENING_WIDTH_MIN = 150
_MINUTES_AN_OBSERVATION = 240
_PRIOR_OBSERVATIONS = 3
_WARM_UP_MIN = 90  # a gap so long is mostly a new sensor's
_EVENING_TO_NEXT_DAY_MIN = 18 * 60


class NightRiskFeatures:
    def __init__(self, history: History) -> None:
        self.history = history
        self._risk = history.trailing(10 * np.minimum(symmetric_scale(history.mgdl), 0) ** 2)  # its mean is the LBGI
        self._sensor_starts_min = history.minutes[history.spacing_min >= _WARM_UP_MIN]
        evening = _bell(from_bedtime_min(history.readings.time) / _EVENING_WIDTH_MIN)
        self._low_after_level = _low_after_like_levels(history, np.array([np.ones(len(evening)), evening]))

    def columns(self, origins: Array) -> Columns:
        history = self.history
        for window in _RISK_WINDOWS_MIN:
            yield f"low_risk_{span_name(window)}", np.log(self._risk.mean(origins, window) + 0.1)
        at_any_time, in_the_evening = log_odds(self._low_after_level[:, origins]) + 1.4
        yield "low_after_level", at_any_time
        yield "low_after_evening_level", in_the_evening
        age_min = since_latest(self._sensor_starts_min, history.minutes[origins])
        yield "new_sensor", fading(age_min, DAY_MIN)
        yield "sensor_age", np.minimum(age_min, FORTNIGHT_MIN) / DAY_MIN / 5 - 1
        yield "weekend_ahead", is_weekend(history.readings.time[origins] + _EVENING_TO_NEXT_DAY_MIN * MINUTE)


def from_bedtime_min(time: Array) -> Array:
    """From the nearest bedtime, so between minus and plus twelve hours."""
    return (minute_of_day(time) - BEDTIME_MIN + DAY_MIN / 2) % DAY_MIN - DAY_MIN / 2


def _low_after_like_levels(history: History, weightings: Array) -> Array:
    """At each reading, how often a level like its own was followed by a low within a night's length.

    There is a row for each weighting of the readings. A reading counts only once that time has passed.
    """
    minutes = history.minutes
    lows = running_total(history.mgdl < LOW)
    went_low = lows[np.searchsorted(minutes, minutes + NIGHT_MIN, "right")] > lows[1:]
    passed = np.searchsorted(minutes, minutes - NIGHT_MIN - SAME_MOMENT_MIN)
    observations = np.full(weightings.shape, float(_PRIOR_OBSERVATIONS))
    with_low = PRIOR_CHANCE * observations
    for level in _LEVELS_MGDL:
        likeness = _bell(np.log(history.mgdl / level) / _LEVEL_WIDTH) * (history.mgdl >= LOW)
        for row, weight in enumerate(weightings * likeness * history.covered_min / _MINUTES_AN_OBSERVATION):
            observations[row] += likeness * running_total(weight)[passed]
            with_low[row] += likeness * running_total(weight * went_low)[passed]
    return with_low / observations


def _bell(distance: Array) -> Array:
    return np.exp(-(distance**2) / 2)
