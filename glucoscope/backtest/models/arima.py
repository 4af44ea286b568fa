"""ARIMA(2, 0, 2) in state-space form, whose Kalman filter steps over missing readings."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from glucoscope.backtest.model import Forecast, Model
from glucoscope.backtest.task import Task, Training
from glucoscope.core.arrays import Array
from glucoscope.core.language.message import Message
from glucoscope.core.readings import Readings

ORDER = (2, 0, 2)

_FEWEST_EXAMPLES = 100
_SHORTEST_STEP_MIN = 5
_FITTED_STEPS = 4_000
_FIRST_GUESS = (1.5, -0.55, 0, 0)
_MEMORY_STEPS = 100  # by then the filter has forgotten everything, so a longer gap or past needs no more steps


@dataclass(frozen=True)
class Arima:
    parameters: Array
    mean_mgdl: float
    step_min: int

    @classmethod
    def fit(cls, training: Training) -> Self:
        from statsmodels.tsa.statespace.sarimax import SARIMAX

        training.require(_FEWEST_EXAMPLES)
        step_min = max(_SHORTEST_STEP_MIN, training.known.interval_min)
        mean_mgdl = training.task.now.mean()
        series, _ = _on_steps(training.known, step_min)
        with warnings.catch_warnings(action="ignore"):  # stopping short of full convergence still gives a usable fit
            model = SARIMAX(series[-_FITTED_STEPS:] - mean_mgdl, order=ORDER, concentrate_scale=True)
            parameters = model.fit(start_params=_FIRST_GUESS, disp=False, maxiter=40, return_params=True)
        return cls(parameters, mean_mgdl, step_min)

    def predict(self, task: Task) -> Forecast:
        from statsmodels.tsa.statespace.kalman_filter import MEMORY_CONSERVE, MEMORY_NO_FILTERED_MEAN
        from statsmodels.tsa.statespace.sarimax import SARIMAX

        series, step_of_reading = _on_steps(task.readings, self.step_min)
        origin_steps = step_of_reading[task.origins]
        start = max(0, origin_steps[0] - _MEMORY_STEPS)
        with warnings.catch_warnings(action="ignore"):
            model = SARIMAX(series[start:] - self.mean_mgdl, order=ORDER)
            model.update(np.r_[self.parameters, 1])  # the noise's variance does not move the forecast
            filtered = model.ssm.filter(conserve_memory=MEMORY_CONSERVE & ~MEMORY_NO_FILTERED_MEAN)
        states = filtered.filtered_state[:, origin_steps - start]
        steps_ahead = [round(horizon / self.step_min) for horizon in task.ahead_min[0]]
        projections = np.array([np.linalg.matrix_power(model["transition"], steps)[0] for steps in steps_ahead])
        changes = projections @ states - states[0]
        return Forecast(task.now + changes.T)


def _on_steps(readings: Readings, step_min: int) -> tuple[Array, Array]:
    """An evenly spaced series, NaN where a reading is missing; and the step that each reading falls in.

    A step holds its first reading, so that no origin's state depends on a later one.
    """
    steps_between = np.diff(readings.elapsed_min // step_min, prepend=0)
    step_of_reading = np.cumsum(np.minimum(steps_between, _MEMORY_STEPS)).astype(int)
    steps, first_reading = np.unique(step_of_reading, return_index=True)
    series = np.full(steps[-1] + 1, np.nan)
    series[steps] = readings.mgdl[first_reading]
    return series, step_of_reading


MODEL = Model(
    name="arima",
    label=Message("ARIMA"),
    about=Message("A classical time-series model, ARIMA(2, 0, 2), fitted to this person."),
    fit=Arima.fit,
    colour="#d6409f",
    symbol="triangle-down",
    seconds=1.8,
)
