"""Running anything that has scikit-learn's fit and predict as a forecaster."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from glucoscope.forecast.features import Features
from glucoscope.forecast.task import Task
from glucoscope.model.arrays import Array


class Regressor(Protocol):
    def fit(self, inputs: Array, targets: Array, /) -> Any: ...
    def predict(self, inputs: Array, /) -> Array: ...


class Trees:
    """XGBoost as a Regressor. Its own wrapper would need scikit-learn to be installed."""

    def __init__(self, rounds: int, **settings: Any) -> None:
        self.rounds, self.settings = rounds, {"nthread": 1, "seed": 0, "max_bin": 64, **settings}

    def fit(self, inputs: Array, targets: Array) -> "Trees":
        import xgboost

        examples = xgboost.QuantileDMatrix(inputs, targets, max_bin=self.settings["max_bin"], nthread=1)
        self.booster = xgboost.train(self.settings, examples, self.rounds)
        return self

    def predict(self, inputs: Array) -> Array:
        return self.booster.inplace_predict(inputs)


def fit_each_horizon(task: Task, make: Callable[[], Regressor], inputs: Array, targets: Array) -> list[Regressor]:
    fitted = []
    for column, target in enumerate(targets.T):
        known = np.isfinite(target)
        fitted.append(make())
        fitted[-1].fit(inputs[known], target[known])
        task.report((column + 1) / targets.shape[1])
    return fitted


def predict_each_horizon(fitted: list[Regressor], inputs: Array) -> Array:
    return np.column_stack([regressor.predict(inputs) for regressor in fitted])


def on_full_features(task: Task, make: Callable[[], Regressor]) -> Array:
    """One regressor a horizon, from all the features to the change in mg/dL."""
    task.require(100)
    features = Features(task.record)
    changes = task.training_outcomes - task.readings.mgdl[task.training, None]
    fitted = fit_each_horizon(task, make, features.at(task.training), changes)
    return task.now + np.vstack([predict_each_horizon(fitted, chunk) for chunk in features.chunks(task.origins)])
