"""Regression on the last 30 log readings, with a prior that neighbouring lags have similar coefficients."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from glucoscope.backtest.features.history import lagged
from glucoscope.backtest.task import Task, Training
from glucoscope.core.arrays import Array

LAGS = 30

_LAG_MIN = 5
_EARLIER = slice(LAGS - 1)  # the columns of the readings before the current one
_EFFECTIVE_LAGS = 3  # with the level and the slope, about five parameters in all
_STRENGTHS = np.geomspace(1e-2, 1e10, 100)
_LEAST_PENALTY = 1e-6
_CENTRE_MGDL = 140
_SELDOM_BEYOND = 0.995


def log_lags(task: Task) -> Array:
    """Columns: 29 earlier log readings against the current one, its level, the latest slope and a constant."""
    logs = np.log(lagged(task.readings, task.origins, _LAG_MIN * np.arange(LAGS)))
    now = logs[:, 0]
    earlier = logs[:, 1:] - now[:, None]
    level = now - np.log(_CENTRE_MGDL)
    slope = now - logs[:, 1]
    return np.column_stack([earlier, level, slope, np.ones(len(now))])


def log_changes(training: Training) -> Array:
    return np.log(training.outcomes / training.task.now)


@dataclass(frozen=True)
class SmoothPrior:
    penalty: Array
    effective_parameters: float  # the trace of the hat matrix, less the constant

    @classmethod
    def for_inputs(cls, inputs: Array) -> Self:
        """Its strength is the least that leaves the lags no more than their share of effective parameters."""
        gram = inputs.T @ inputs
        # The lag after the last has a coefficient of zero, so the prior also makes the far lags fade.
        bends = np.diff(np.eye(LAGS + 1), 2, axis=0)[:, _EARLIER]
        roughness = np.zeros_like(gram)
        roughness[_EARLIER, _EARLIER] = bends.T @ bends
        for strength in _STRENGTHS:
            penalty = strength * roughness + _LEAST_PENALTY * np.eye(len(gram))
            hat = np.linalg.solve(gram + penalty, gram)
            if np.trace(hat[_EARLIER, _EARLIER]) <= _EFFECTIVE_LAGS:
                break
        return cls(penalty, float(np.trace(hat)) - 1)


@dataclass(frozen=True)
class ChangeLimits:
    """By horizon, in mg/dL. A rebound from a low is a huge slope in logs, and would be carried on without end."""

    fall: Array  # the largest that the training part shows
    rise: Array  # what the model seldom went beyond there

    @classmethod
    def of(cls, training: Training, fitted_log_change: Array) -> Self:
        fall = np.nanmin(training.changes, axis=0)
        rise = np.quantile(training.task.now * np.expm1(fitted_log_change), _SELDOM_BEYOND, axis=0)
        return cls(np.minimum(fall, 0), np.maximum(rise, 0))

    def change_mgdl(self, task: Task, log_change: Array) -> Array:
        return np.clip(task.now * np.expm1(log_change), self.fall, self.rise)
