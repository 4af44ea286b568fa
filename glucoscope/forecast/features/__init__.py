"""What was known at an origin, as named numbers of about unit size. Nothing here looks past the origin.

Stored weights refer to features by name, so a name keeps its meaning for good: to change one, add another.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from glucoscope.forecast.features.basal import BasalFeatures
from glucoscope.forecast.features.context import ContextFeatures
from glucoscope.forecast.features.doses import DoseFeatures
from glucoscope.forecast.features.earlier_days import EarlierDayFeatures
from glucoscope.forecast.features.earlier_nights import EarlierNightFeatures
from glucoscope.forecast.features.history import Columns, History
from glucoscope.forecast.features.lows import LowFeatures
from glucoscope.forecast.features.recent import RecentFeatures
from glucoscope.forecast.features.relative import RelativeFeatures
from glucoscope.model.arrays import Array
from glucoscope.model.record import Record

_ORIGINS_A_CHUNK = 40_000
_LARGEST = 8


class _Group(Protocol):
    def columns(self, origins: Array) -> Columns: ...


class Features:
    """Running totals are made once for the record, and then any origins are cheap to look up."""

    def __init__(self, record: Record) -> None:
        self.history = History(record.sensor)
        self._groups: list[_Group] = [
            RecentFeatures(self.history),
            ContextFeatures(self.history),
            EarlierDayFeatures(self.history, record),
            DoseFeatures(self.history, record),
            BasalFeatures(self.history, record),
            RelativeFeatures(self.history),
            LowFeatures(self.history),
        ]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self._columns(np.array([0])))

    def at(self, origins: Array, names: Sequence[str] | None = None) -> Array:
        """A row for each origin, and a column for each name; by default, for all of them."""
        return np.vstack([self._matrix(chunk, names or self.names) for chunk in in_chunks(origins)])

    def _matrix(self, origins: Array, names: Sequence[str]) -> Array:
        columns = dict(self._columns(origins))
        matrix = np.array([columns[name] for name in names], np.float32).T
        return np.ascontiguousarray(np.clip(np.nan_to_num(matrix), -_LARGEST, _LARGEST))

    def _columns(self, origins: Array) -> Columns:
        for group in self._groups:
            yield from group.columns(origins)


class BedtimeFeatures(Features):
    """The same, and how earlier nights went."""

    def __init__(self, record: Record) -> None:
        super().__init__(record)
        self._groups.append(EarlierNightFeatures(self.history))


def in_chunks(origins: Array) -> Iterator[Array]:
    """Few enough at a time for the features of ten years to fit in memory."""
    for start in range(0, len(origins), _ORIGINS_A_CHUNK):
        yield origins[start : start + _ORIGINS_A_CHUNK]
