"""Nightscout's forecast: with x = ln(g / 140), x(next) = 1.716 x(now) − 0.723 x(5 minutes ago), for everyone."""

import numpy as np

from glucoscope.backtest.features.history import lagged
from glucoscope.backtest.model import Forecast, Formula, Model
from glucoscope.backtest.task import Task
from glucoscope.core.language.message import Message

_CENTRE_MGDL = 140
_STEP_MIN = 5
_WEIGHT_NOW = 1.716
_WEIGHT_BEFORE = -0.723
_RANGE_MGDL = (36, 400)


def forecast(task: Task) -> Forecast:
    horizons_min = task.ahead_min[0]
    path = list(np.log(lagged(task.readings, task.origins, (_STEP_MIN, 0)) / _CENTRE_MGDL).T)
    for _ in range(horizons_min[-1] // _STEP_MIN):
        path.append(_WEIGHT_NOW * path[-1] + _WEIGHT_BEFORE * path[-2])
    from_now = np.column_stack(path[1:])
    mgdl = _CENTRE_MGDL * np.exp(from_now[:, horizons_min // _STEP_MIN])
    return Forecast(np.clip(mgdl, *_RANGE_MGDL))


MODEL = Model(
    name="ar2",
    label=Message("Nightscout AR(2)"),
    about=Message("The last two readings, with Nightscout's fixed coefficients."),
    fit=Formula(forecast).fit,
    colour="#4aa8e8",
    symbol="diamond",
    seconds=0.1,
)
