"""What was known at an origin, as named numbers of about unit size. Nothing here looks past the origin.

Stored weights refer to features by name, so a name keeps its meaning for good: to change one, add another.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from glucoscope.backtest.features.basal import BasalFeatures
from glucoscope.backtest.features.context import ContextFeatures
from glucoscope.backtest.features.doses import DoseFeatures
from glucoscope.backtest.features.earlier_days import EarlierDayFeatures, Slots
from glucoscope.backtest.features.earlier_nights import EarlierNightFeatures
from glucoscope.backtest.features.history import LARGEST, Columns, FeatureGroup, History
from glucoscope.backtest.features.lows import LowFeatures
from glucoscope.backtest.features.night_risk import NightRiskFeatures
from glucoscope.backtest.features.own_fit import OwnFitFeatures
from glucoscope.backtest.features.recent import RecentFeatures
from glucoscope.backtest.features.relative import RelativeFeatures
from glucoscope.backtest.features.rises import RiseFeatures
from glucoscope.core.arrays import Array
from glucoscope.core.record import Record

_ORIGINS_A_CHUNK = 24_000


class Features:
    """Running totals are made once for the record, and then any origins are cheap to look up."""

    _passed_on: Sequence[FeatureGroup] = ()  # groups whose columns another group computes, and gives with its own

    def __init__(self, record: Record) -> None:
        self.history = History(record.sensor)
        slots = Slots(self.history)
        insulin: list[FeatureGroup] = [DoseFeatures(self.history, record), BasalFeatures(self.history, record)]
        self._groups: list[FeatureGroup] = [
            RecentFeatures(self.history),
            ContextFeatures(self.history),
            EarlierDayFeatures(self.history, slots, record),
            *insulin,
            RelativeFeatures(self.history),
            LowFeatures(self.history),
            *self._groups_for_the_task(slots, insulin),
        ]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict(_columns(self._groups, np.array([0]))))

    def at(self, origins: Array, names: Sequence[str] | None = None) -> Array:
        """A row for each origin, and a column for each name; by default, for all of them."""
        return np.vstack([self._matrix(chunk, names or self.names) for chunk in in_chunks(origins)])

    def _groups_for_the_task(self, slots: Slots, insulin: list[FeatureGroup]) -> list[FeatureGroup]:
        rises = RiseFeatures(self.history, slots)
        self._passed_on = [rises, *insulin]
        return [rises, OwnFitFeatures(self.history, self._passed_on)]

    def _matrix(self, origins: Array, names: Sequence[str]) -> Array:
        columns = dict(_columns([group for group in self._groups if group not in self._passed_on], origins))
        matrix = np.array([columns[name] for name in names], np.float32)
        matrix[np.isnan(matrix)] = 0
        return np.ascontiguousarray(matrix.clip(-LARGEST, LARGEST, out=matrix).T)


class BedtimeFeatures(Features):
    """With how earlier nights went, in place of what serves only the next two hours."""

    def _groups_for_the_task(self, slots: Slots, insulin: list[FeatureGroup]) -> list[FeatureGroup]:
        return [EarlierNightFeatures(self.history, slots), NightRiskFeatures(self.history)]


def _columns(groups: Sequence[FeatureGroup], origins: Array) -> Columns:
    for group in groups:
        yield from group.columns(origins)


def in_chunks(origins: Array) -> Iterator[Array]:
    """Few enough at a time for the features of ten years to fit in memory."""
    for start in range(0, len(origins), _ORIGINS_A_CHUNK):
        yield origins[start : start + _ORIGINS_A_CHUNK]
