"""Several meals together. What is said of them is read off the curve that is drawn, so the two cannot disagree."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.limits import Target
from glucoscope.review.meals.measures import OFFSETS_MIN

FEWEST_TYPICAL_MEALS = 3


class Point(NamedTuple):
    minute: int
    mgdl: float


@dataclass(frozen=True)
class MealGroup:
    """At least one meal, and only usable ones."""

    meals: pd.DataFrame
    curves: Array  # meals × OFFSETS_MIN
    target: Target
    # The places of meals like these that were followed by a low, but are not usable. Treating a low often does that.
    left_out_lows: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.meals)

    @cached_property
    def median(self) -> Array:
        """NaN where fewer than half of the meals are left, since it would then be the median of other meals."""
        has_enough = 2 * np.isfinite(self.curves).sum(axis=0) >= len(self)
        median = np.full(len(OFFSETS_MIN), np.nan)
        median[has_enough] = np.nanmedian(self.curves[:, has_enough], axis=0)
        return median

    @cached_property
    def _points(self) -> list[Point]:
        """Of the median, from the meal on."""
        is_after = (OFFSETS_MIN >= 0) & np.isfinite(self.median)
        return list(map(Point, OFFSETS_MIN[is_after].tolist(), self.median[is_after].tolist()))

    @property
    def start(self) -> Point:
        return self._points[0]

    @property
    def top(self) -> Point:
        return max(self._points, key=lambda point: point.mgdl)

    @property
    def bottom(self) -> Point:
        return min(self._points, key=lambda point: point.mgdl)

    @property
    def falls(self) -> bool:
        """Further than it rises."""
        return self.start.mgdl - self.bottom.mgdl > self.top.mgdl - self.start.mgdl

    @property
    def furthest(self) -> Point:
        return self.bottom if self.falls else self.top

    @property
    def change_mgdl(self) -> float:
        return self.furthest.mgdl - self.start.mgdl

    @property
    def went_high(self) -> int:
        return int((self.meals.peak > self.target.high).sum())

    @property
    def went_low(self) -> int:
        return int(self.meals.low_after.sum())
