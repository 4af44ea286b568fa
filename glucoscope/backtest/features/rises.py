"""Rises, which mostly are meals, whether or not one was entered: the last hours', and those usual at this time."""

from itertools import pairwise

import numpy as np

from glucoscope.backtest.features.earlier_days import Slots, shifted, sum_of_earlier_days
from glucoscope.backtest.features.history import Columns, History
from glucoscope.backtest.features.recent import USUAL_CHANGE_MGDL
from glucoscope.core.arrays import Array

_HALF_LIFE_DAYS = 7
_EMPTY_DAYS = 0.5
_CHANGE_SPANS_MIN = ((-60, 0), (0, 30), (0, 60), (-30, 90))
_CLIMB_EDGES_MIN = (-90, -30, 0, 30, 60, 120)
_STEEP_AGE_EDGES_MIN = (0, 60, 120, 240, 360, 600)
_STEEP = 0.65  # of the person's usual change in half an hour


class RiseFeatures:
    def __init__(self, history: History, slots: Slots) -> None:
        days = sum_of_earlier_days(slots.covered, _HALF_LIFE_DAYS) + _EMPTY_DAYS
        half_hour = history.change_over(30) / USUAL_CHANGE_MGDL[30] / history.pace
        self.history = history
        self._slots = slots
        # Running totals by slot, of the mean of earlier days. A climb counts only the steps that went up.
        self._changed = np.cumsum(sum_of_earlier_days(slots.rise, _HALF_LIFE_DAYS) / days)
        self._climbed = np.cumsum(sum_of_earlier_days(np.maximum(slots.rise, 0), _HALF_LIFE_DAYS) / days)
        self._steep = history.trailing(np.maximum(half_hour - _STEEP, 0) * history.covered_min)

    def columns(self, origins: Array) -> Columns:
        slot = self._slots.of(origins)
        pace = self.history.pace[origins]
        for start, end in _CHANGE_SPANS_MIN:
            change = self._changed[shifted(slot, end)] - self._changed[shifted(slot, start)]
            yield f"paced_usual_change_{start}_{end}m", change / pace / (end - start) * 2.4
        for start, end in pairwise(_CLIMB_EDGES_MIN):
            climb = self._climbed[shifted(slot, end)] - self._climbed[shifted(slot, start)]
            yield f"usual_climb_{start}_{end}m", climb / pace / (end - start) * 4 - 1
        within = {age: self._steep.sum(origins, age) for age in _STEEP_AGE_EDGES_MIN[1:]}
        for younger, older in pairwise(_STEEP_AGE_EDGES_MIN):
            # Rounded, because a square root would magnify the noise of the running totals.
            steepness = np.round(within[older] - within.get(younger, 0), 6)
            yield f"steep_{younger}_{older}m", np.sqrt(np.maximum(steepness, 0) / 15)
