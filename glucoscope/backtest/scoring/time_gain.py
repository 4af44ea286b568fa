"""Time gain: the horizon, less the delay by which the forecasts trail the real trace."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from glucoscope.backtest.task import Task
from glucoscope.core.arrays import Array

SHORTEST_STEP_MIN = 5

_FEWEST_MOMENTS = 5
_MOST_MOMENTS = 50_000  # beyond that they are thinned evenly, since neighbours say the same


@dataclass(frozen=True)
class Paths:
    """The real readings from each origin to the horizon, at the moments that have them all."""

    places: Array  # among the task's origins
    steps_min: Array
    mgdl: Array  # places × steps

    @classmethod
    def of(cls, task: Task, horizon_min: int, interval_min: int) -> Self:
        places = np.arange(0, len(task.origins), math.ceil(len(task.origins) / _MOST_MOMENTS))
        steps_min = np.r_[0 : horizon_min : max(interval_min, SHORTEST_STEP_MIN), horizon_min]
        mgdl = task.readings.mgdl_at(task.elapsed_min[places, None] + steps_min)
        is_whole = np.isfinite(mgdl).all(axis=1)
        return cls(places[is_whole], steps_min, mgdl[is_whole])

    def time_gain_min(self, forecast: Array) -> float:
        """The step whose readings the forecasts fit best, by squared error: 0 for the last value. Ties gain least."""
        if len(self.places) < _FEWEST_MOMENTS:
            return np.nan
        squares = np.square(self.mgdl - forecast[self.places, None]).sum(axis=0)
        return float(self.steps_min[squares.argmin()])
