"""Running anything that has scikit-learn's fit and predict as a forecaster."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from glucoscope.backtest.features import Features, in_chunks
from glucoscope.backtest.model import Fitted, Forecast
from glucoscope.backtest.task import LogTask, Task, Training
from glucoscope.core.arrays import Array
from glucoscope.core.readings import Readings

WINDOW = 3
# A log is refitted at every test reading. Past this many, one more changes little, so then at every tenth.
REFITTED_EVERY_TIME = 150
THEN_REFITTED_EVERY = 10

_FEWEST_FOR_FEATURES = 100
_FEWEST_FOR_WINDOWS = 10


class Regressor(Protocol):
    def fit(self, inputs: Array, targets: Array, /) -> Any: ...
    def predict(self, inputs: Array, /) -> Array: ...


MakeRegressor = Callable[[], Regressor]


@dataclass(frozen=True)
class ByHorizon:
    """One regressor for each column of the targets, fitted on the rows where that column is known."""

    regressors: list[Regressor]

    @classmethod
    def fit(cls, make: MakeRegressor, inputs: Array, targets: Array) -> Self:
        regressors = []
        for target in targets.T:
            known = np.isfinite(target)
            regressor = make()
            regressor.fit(inputs[known], target[known])
            regressors.append(regressor)
        return cls(regressors)

    def predict(self, inputs: Array) -> Array:
        return np.column_stack([regressor.predict(inputs) for regressor in self.regressors])


@dataclass(frozen=True)
class OnFeatures:
    """From all the features of sensor data to the change in mg/dL."""

    changes: ByHorizon

    @classmethod
    def fit(cls, make: MakeRegressor, training: Training) -> Self:
        training.require(_FEWEST_FOR_FEATURES)
        inputs = Features(training.task.record).at(training.task.origins)
        return cls(ByHorizon.fit(make, inputs, training.changes))

    def predict(self, task: Task) -> Forecast:
        features = Features(task.record)
        changes = [self.changes.predict(features.at(origins)) for origins in in_chunks(task.origins)]
        return Forecast(task.now + np.vstack(changes))


@dataclass(frozen=True)
class OnWindows:
    """From the last three readings of a sensor to the reading ahead."""

    levels: ByHorizon

    def predict(self, task: Task) -> Forecast:
        return Forecast(self.levels.predict(_windows(task.readings, task.origins)))


@dataclass(frozen=True)
class WalkingForward:
    """From the last three readings of a log to the next. The method is to fit again as each reading arrives."""

    make: MakeRegressor
    first_tested: int

    def predict(self, task: Task) -> Forecast:
        regressor = None
        forecasts = []
        for origin in task.origins:
            if regressor is None or self._refits_at(origin):
                regressor = self._fitted_up_to(task.readings, origin)
            forecasts.append(regressor.predict(_windows(task.readings, np.array([origin]))))
        return Forecast(np.reshape(forecasts, (-1, 1)))

    def _refits_at(self, origin: int) -> bool:
        tested = origin - self.first_tested
        return 0 <= tested < REFITTED_EVERY_TIME or tested % THEN_REFITTED_EVERY == 0

    def _fitted_up_to(self, readings: Readings, origin: int) -> Regressor:
        earlier = np.arange(WINDOW - 1, origin)
        regressor = self.make()
        regressor.fit(_windows(readings, earlier), readings.mgdl[earlier + 1])
        return regressor


def fit_on_windows(make: MakeRegressor, training: Training) -> Fitted:
    task = training.task
    if isinstance(task, LogTask):
        return WalkingForward(make, first_tested=len(training.known) - 1)
    training.require(_FEWEST_FOR_WINDOWS)
    return OnWindows(ByHorizon.fit(make, _windows(task.readings, task.origins), training.outcomes))


def _windows(readings: Readings, origins: Array) -> Array:
    places = origins[:, None] + np.arange(1 - WINDOW, 1)
    return readings.mgdl[np.maximum(places, 0)]
