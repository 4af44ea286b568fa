"""A model's chance of a low, corrected by how its own earlier chances turned out for this person."""

import numpy as np

from glucoscope.backtest.calibration.bands import arrived_by, tested_blocks
from glucoscope.backtest.estimators.network import chance
from glucoscope.backtest.split import SensorSplit
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.limits import LOW

WINDOW_DAYS = 60

_PIVOT_LOG_ODDS = -2
_SUREST = 1e-5
# Stated chances are counted in narrow bins, so that a fit costs the same however many it rests on.
_BIN_WIDTH = 0.1
_BIN_LOG_ODDS = np.arange(-116, 117) * _BIN_WIDTH
_DESIGN = np.column_stack([np.ones(len(_BIN_LOG_ODDS)), _BIN_LOG_ODDS - _PIVOT_LOG_ODDS])
# Moments minutes apart tell of the same low, so this many minutes count as one observation.
_MINUTES_AN_OBSERVATION = 30
_PRIOR_PRECISION = np.diag([4.0, 25.0])  # of the shift and of the stretch of the log odds
_NEWTON_STEPS = 3


def recalibrated(split: SensorSplit, p_low: Array) -> Array:
    """For all the task's origins. Once a day, Platt's correction is fitted to the outcomes that have arrived.

    A chance that is NaN was not given, and stays so.
    """
    is_given = np.isfinite(p_low)
    stated = np.clip(np.nan_to_num(p_low), _SUREST, 1 - _SUREST)
    log_odds = np.log(stated / (1 - stated))
    not_low = split.task.now[:, 0] >= LOW
    weight = (is_given & not_low[:, None]) * split.interval_min / _MINUTES_AN_OBSERVATION
    window = WINDOW_DAYS * DAY_MIN // split.interval_min

    def tally(start: int, stop: int) -> Array:
        return _tally(log_odds[start:stop], split.lows[start:stop], weight[start:stop])

    days = tested_blocks(split, DAY_MIN)
    corrections = np.zeros((p_low.shape[1], 2))
    corrected = p_low.astype(np.result_type(p_low, np.float32))
    counts = tally(0, 0)
    counted = 0
    for day, arrived in zip(days, arrived_by(split, np.array([day.start for day in days])), strict=True):
        counts += tally(counted, arrived) - tally(max(counted - window, 0), max(arrived - window, 0))
        counted = arrived
        corrections = _fit(corrections, *counts)
        corrected[day] = chance(_apply(corrections, log_odds[day]))
    # A low within 30 minutes is also a low within 60.
    rising = np.fmax.accumulate(np.where(is_given & not_low[:, None], corrected, p_low), axis=1)
    return np.where(is_given, rising, np.nan)


def _tally(log_odds: Array, happened: Array, weight: Array) -> Array:
    """The observations, and the lows among them, each as bins × horizons."""
    horizons = log_odds.shape[1]
    bin_number = np.round((log_odds - _BIN_LOG_ODDS[0]) / _BIN_WIDTH).astype(int)
    cell = (bin_number * horizons + np.arange(horizons)).ravel()
    cells = len(_BIN_LOG_ODDS) * horizons
    observations = np.bincount(cell, weight.ravel(), cells)
    lows = np.bincount(cell, (happened * weight).ravel(), cells)
    return np.array([observations, lows], float).reshape(2, -1, horizons)


def _apply(corrections: Array, log_odds: Array) -> Array:
    """Each horizon has a shift and a stretch."""
    shift, stretch = corrections.T
    return log_odds + shift + stretch * (log_odds - _PIVOT_LOG_ODDS)


def _fit(start: Array, observations: Array, lows: Array) -> Array:
    """A logistic regression for each horizon, with a prior of no correction."""
    corrections = start
    for _ in range(_NEWTON_STEPS):
        said = chance(_apply(corrections, _BIN_LOG_ODDS[:, None]))
        slope = (observations * said - lows).T @ _DESIGN + corrections @ _PRIOR_PRECISION
        variance = observations * said * (1 - said)
        bend = (_DESIGN.T * variance.T[:, None]) @ _DESIGN + _PRIOR_PRECISION
        corrections = corrections - np.clip(np.linalg.solve(bend, slope[..., None])[..., 0], -1, 1)
    return corrections
