"""ARIMA(2, 0, 2) in state-space form, whose Kalman filter steps over missing readings."""

import warnings

import numpy as np

from glucoscope.forecast.task import Forecast, Model, Task

_ORDER = (2, 0, 2)
_FITTED_STEPS = 4_000
_LONGEST_GAP_STEPS = 100  # by then the filter has forgotten everything, so longer gaps need no more steps


def forecast(task: Task) -> Forecast:
    from statsmodels.tsa.statespace.kalman_filter import MEMORY_CONSERVE, MEMORY_NO_FILTERED_MEAN
    from statsmodels.tsa.statespace.sarimax import SARIMAX

    task.require(100)
    readings, step_min = task.readings, max(5, task.interval_min)
    # A slot holds its first reading, so no origin's state depends on a later one.
    slot = np.cumsum(np.minimum(np.diff(readings.elapsed_min // step_min, prepend=0), _LONGEST_GAP_STEPS)).astype(int)
    used, first = np.unique(slot, return_index=True)
    mean = readings.mgdl[task.training].mean()
    series = np.full(slot[-1] + 1, np.nan)
    series[used] = readings.mgdl[first] - mean
    start = max(0, slot[task.origins[0]] - _LONGEST_GAP_STEPS)
    with warnings.catch_warnings(action="ignore"):  # stopping short of full convergence still gives a usable fit
        training = SARIMAX(series[: slot[task.split - 1] + 1][-_FITTED_STEPS:], order=_ORDER, concentrate_scale=True)
        fitted = training.fit(start_params=[1.5, -0.55, 0, 0], disp=False, maxiter=40, return_params=True)
        whole = SARIMAX(series[start:], order=_ORDER)
        whole.update(np.r_[fitted, 1])
        states = whole.ssm.filter(conserve_memory=MEMORY_CONSERVE & ~MEMORY_NO_FILTERED_MEAN).filtered_state
    ahead = [np.linalg.matrix_power(whole["transition"], round(horizon / step_min))[0] for horizon in task.horizons_min]
    at_origins = states[:, slot[task.origins] - start]
    return Forecast(task.now + (np.array(ahead) @ at_origins - at_origins[0]).T)


MODEL = Model("arima", "ARIMA", "A classical time-series model, ARIMA(2, 0, 2), fitted to this person.", forecast)
