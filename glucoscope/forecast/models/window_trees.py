"""The next value from the last three readings, by 500 boosted trees of depth 2."""

from collections.abc import Callable
from functools import partial

import numpy as np

from glucoscope.forecast.regression import Regressor, Trees, fit_each_horizon, predict_each_horizon
from glucoscope.forecast.task import Forecast, Model, Task
from glucoscope.model.arrays import Array

WINDOW = 3

# A log is refitted at every step. Past this many, a long log's extra reading changes little, so at every tenth.
_EVERY_STEP, _THEN_EVERY = 150, 10


def on_windows(task: Task, make: Callable[[], Regressor]) -> Array:
    if task.is_log:
        return _walk_forward(task, make)
    task.require(10)
    fitted = fit_each_horizon(task, make, _windows(task, task.training), task.training_outcomes)
    return predict_each_horizon(fitted, _windows(task, task.origins))


def _walk_forward(task: Task, make: Callable[[], Regressor]) -> Array:
    forecasts = []
    for step, origin in enumerate(task.origins):
        tested = step - task.first_test
        if step == 0 or 0 <= tested < _EVERY_STEP or tested % _THEN_EVERY == 0:
            earlier = np.arange(WINDOW - 1, origin)
            regressor = make()
            regressor.fit(_windows(task, earlier), task.readings.mgdl[earlier + 1])
            task.report(step / len(task.origins))
        forecasts.append(regressor.predict(_windows(task, np.array([origin]))))
    return np.array(forecasts)


def _windows(task: Task, origins: Array) -> Array:
    return task.readings.mgdl[np.maximum(origins[:, None] + np.arange(1 - WINDOW, 1), 0)]


def forecast(task: Task) -> Forecast:
    return Forecast(on_windows(task, partial(Trees, 500, max_depth=2, max_bin=256)))


ABOUT = "500 shallow XGBoost trees on the last three readings."
MODEL = Model("window-trees", "Window trees", ABOUT, forecast, for_logs=True)
