"""A pump's delivery in the last five hours, against its mean of the last three days."""

from itertools import pairwise

import numpy as np

from glucoscope.backtest.features.history import Columns, History
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.record import Record

_AGE_EDGES_MIN = (0, 15, 30, 60, 90, 120, 180, 300)
_USUAL_OVER_MIN = 3 * DAY_MIN
_LEAST_UNITS_A_MINUTE = 1e-4


class BasalFeatures:
    def __init__(self, history: History, record: Record) -> None:
        self.history = history
        self._basal = record.basal_as_it_seemed

    def columns(self, origins: Array) -> Columns:
        now_min = self.history.minutes[origins]
        usual = self._usual_a_minute(now_min)
        rate = self._basal.rate_at(now_min) / 60
        pumping = (usual > _LEAST_UNITS_A_MINUTE) & ~np.isnan(rate)

        def against_usual(units_a_minute: Array) -> Array:
            ratio = np.maximum(units_a_minute, 0) / np.maximum(usual, _LEAST_UNITS_A_MINUTE)
            return np.where(pumping, 2 * (np.sqrt(ratio) - 1), 0)

        yield "basal_now", against_usual(np.nan_to_num(rate))
        units = {age: self._units_by(now_min - age) for age in _AGE_EDGES_MIN}
        for younger, older in pairwise(_AGE_EDGES_MIN):
            yield f"basal_{younger}_{older}m", against_usual((units[younger] - units[older]) / (older - younger))
        yield "pumping", pumping

    def _usual_a_minute(self, now_min: Array) -> Array:
        start_min = now_min - _USUAL_OVER_MIN
        known_min = self._basal.known_min_by(now_min) - self._basal.known_min_by(start_min)
        return (self._units_by(now_min) - self._units_by(start_min)) / np.maximum(known_min, 1)

    def _units_by(self, minutes: Array) -> Array:
        # Rounded, because a square root would magnify noise that depends on where the record ends.
        return np.round(self._basal.units_by(minutes), 6)
