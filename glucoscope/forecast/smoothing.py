"""Regression on the last 30 log readings, with a prior that neighbouring lags have similar coefficients."""

from dataclasses import dataclass

import numpy as np

from glucoscope.forecast.features import lagged
from glucoscope.forecast.task import Task
from glucoscope.model.arrays import Array

LAGS = 30

_EFFECTIVE_LAGS = 3  # with the level and the slope, about five parameters in all
_LAG_MIN = 5


@dataclass(frozen=True)
class SmoothDesign:
    """Columns: 29 earlier log readings against the current one, its level, the latest slope and a constant."""

    inputs: Array
    penalty: Array

    @property
    def effective_parameters(self) -> float:
        """The trace of the hat matrix, less the constant."""
        gram = self.inputs.T @ self.inputs
        return float(np.trace(np.linalg.solve(gram + self.penalty, gram))) - 1


def log_lags(task: Task, origins: Array) -> Array:
    logs = np.log(lagged(task.readings, origins, _LAG_MIN * np.arange(LAGS)))
    now = logs[:, :1]
    return np.hstack([logs[:, 1:] - now, now - np.log(140), now - logs[:, 1:2], np.ones_like(now)])


def log_changes(task: Task) -> Array:
    return np.log(task.training_outcomes / task.readings.mgdl[task.training, None])


def smooth_design(task: Task) -> SmoothDesign:
    """The prior's strength is the one that leaves the lags their share of effective parameters."""
    inputs = log_lags(task, task.training)
    # The lag after the last has a coefficient of zero, so the prior also makes the far lags fade.
    bends = np.diff(np.eye(LAGS + 1), 2, axis=0)[:, : LAGS - 1]
    roughness = np.zeros((inputs.shape[1],) * 2)
    roughness[: LAGS - 1, : LAGS - 1] = bends.T @ bends
    floor = 1e-6 * np.eye(inputs.shape[1])
    gram = inputs.T @ inputs
    for strength in np.geomspace(1e-2, 1e10, 100):
        penalty = strength * roughness + floor
        if np.trace(np.linalg.solve(gram + penalty, gram)[: LAGS - 1, : LAGS - 1]) <= _EFFECTIVE_LAGS:
            break
    return SmoothDesign(inputs, penalty)
