"""What a rule finds in a trace, and the bend that several rules measure."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from glucoscope.core.arrays import Array, cover, runs
from glucoscope.core.readings import Readings

_UNEVEN_SHARE = 0.3
_USUAL_INTERVAL_MIN = 5
_MOST_SLOWNESS = 3


@dataclass(frozen=True)
class Stretches:
    """The first and last reading of each, as indices, and the size of its evidence."""

    first: Array
    last: Array
    amount: Array

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(0, int), np.zeros(0, int), np.zeros(0))

    @classmethod
    def where(cls, mask: Array, trace: Readings) -> Self:
        starts, stops = runs(mask, trace.segment)
        return cls(starts, stops - 1, np.zeros(len(starts)))

    def mask(self, size: int) -> Array:
        return cover(size, self.first, self.last + 1)

    def starting_outside(self, mask: Array) -> Self:
        is_kept = ~mask[self.first]
        return type(self)(self.first[is_kept], self.last[is_kept], self.amount[is_kept])


def bends(trace: Readings) -> Array:
    """How far each reading is above the line between its neighbours. It is 0 where they are not evenly spaced."""
    spacing = np.diff(trace.elapsed_min)
    is_unbroken = trace.segment[2:] == trace.segment[:-2]
    is_even = (np.abs(np.diff(spacing)) <= _UNEVEN_SHARE * spacing[1:]) & (spacing[1:] > 0)
    bend = np.zeros(len(trace))
    bend[1:-1] = np.where(is_unbroken & is_even, -np.diff(trace.mgdl, 2) / 2, 0)
    return bend


def slowness(trace: Readings) -> Array:
    """Real glucose bends more between the readings of a slower sensor, by about this factor."""
    factor = np.ones(len(trace))
    factor[1:-1] = np.clip(np.diff(trace.elapsed_min)[1:] / _USUAL_INTERVAL_MIN, 1, _MOST_SLOWNESS)
    return factor
