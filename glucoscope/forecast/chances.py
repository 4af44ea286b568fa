"""A model's chance of a low, corrected by how its own earlier chances turned out for this person."""

import numpy as np

from glucoscope.forecast.bands import arrived_by, tested_blocks
from glucoscope.forecast.network import chance
from glucoscope.forecast.split import SensorSplit
from glucoscope.model.arrays import DAY_MIN, Array
from glucoscope.model.limits import LOW

WINDOW_DAYS = 60

_PIVOT_LOG_ODDS = -2
_SUREST = 1e-5
# Moments minutes apart tell of the same low, so this many minutes count as one observation.
_MINUTES_AN_OBSERVATION = 30
_PRIOR_PRECISION = np.diag([4.0, 25.0])  # of the shift and of the stretch of the log odds
_NEWTON_STEPS = 3


def recalibrated(split: SensorSplit, p_low: Array) -> Array:
    """For all the task's origins. Once a day, Platt's correction is fitted to the outcomes that have arrived."""
    stated = np.clip(p_low, _SUREST, 1 - _SUREST)
    log_odds = np.log(stated / (1 - stated))
    not_low = split.task.now[:, 0] >= LOW
    weight = split.interval_min / _MINUTES_AN_OBSERVATION
    window = WINDOW_DAYS * DAY_MIN // split.interval_min
    days = tested_blocks(split, DAY_MIN)
    corrections = np.zeros((p_low.shape[1], 2))
    corrected = p_low.copy()
    for day, arrived in zip(days, arrived_by(split, np.array([day.start for day in days])), strict=True):
        known = np.arange(max(arrived - window, 0), arrived)
        known = known[not_low[known]]
        for column, start in enumerate(corrections):
            corrections[column] = _fit(start, log_odds[known, column], split.lows[known, column], weight)
            corrected[day, column] = chance(_apply(corrections[column], log_odds[day, column]))
    # A low within 30 minutes is also a low within 60.
    return np.maximum.accumulate(np.where(not_low[:, None], corrected, p_low), axis=1)


def _apply(correction: Array, log_odds: Array) -> Array:
    shift, stretch = correction
    return log_odds + shift + stretch * (log_odds - _PIVOT_LOG_ODDS)


def _fit(start: Array, log_odds: Array, happened: Array, weight: float) -> Array:
    """Logistic regression with a prior of no correction."""
    design = np.column_stack([np.ones(len(log_odds)), log_odds - _PIVOT_LOG_ODDS])
    correction = start
    for _ in range(_NEWTON_STEPS):
        said = chance(_apply(correction, log_odds))
        slope = weight * design.T @ (said - happened) + _PRIOR_PRECISION @ correction
        bend = weight * (design.T * said * (1 - said)) @ design + _PRIOR_PRECISION
        correction = correction - np.clip(np.linalg.solve(bend, slope), -1, 1)
    return correction
