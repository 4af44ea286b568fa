"""The smooth 30-lag autoregression of log glucose."""

import numpy as np

from glucoscope.forecast.smoothing import log_changes, log_lags, smooth_design
from glucoscope.forecast.task import Forecast, Model, Task


def forecast(task: Task) -> Forecast:
    task.require(40)
    design = smooth_design(task)
    coefficients = []
    for target in log_changes(task).T:
        inputs = design.inputs[np.isfinite(target)]
        coefficients.append(np.linalg.solve(inputs.T @ inputs + design.penalty, inputs.T @ target[np.isfinite(target)]))
    mgdl = task.now * np.exp(log_lags(task, task.origins) @ np.column_stack(coefficients))
    return Forecast(mgdl, note=f"{design.effective_parameters:.1f} effective parameters.")


ABOUT = "The last 2.5 hours of log glucose and the latest slope, with coefficients kept smooth."
MODEL = Model("smooth-ar", "Smooth autoregression", ABOUT, forecast)
