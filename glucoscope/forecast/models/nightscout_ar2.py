"""Nightscout's forecast: with x = ln(g / 140), x(next) = 1.716 x(now) − 0.723 x(5 minutes ago), for everyone."""

import numpy as np

from glucoscope.forecast.features import lagged
from glucoscope.forecast.task import Forecast, Model, Task

_CENTRE_MGDL, _STEP_MIN = 140, 5
_RANGE_MGDL = (36, 400)


def forecast(task: Task) -> Forecast:
    now, before = np.log(lagged(task.readings, task.origins, np.array([0, _STEP_MIN])) / _CENTRE_MGDL).T
    steps = []
    for _ in range(task.horizons_min[-1] // _STEP_MIN):
        before, now = now, 1.716 * now - 0.723 * before
        steps.append(now)
    logs = np.column_stack([steps[horizon // _STEP_MIN - 1] for horizon in task.horizons_min])
    return Forecast(np.clip(_CENTRE_MGDL * np.exp(logs), *_RANGE_MGDL))


MODEL = Model("ar2", "Nightscout AR(2)", "The last two readings, with Nightscout's fixed coefficients.", forecast)
