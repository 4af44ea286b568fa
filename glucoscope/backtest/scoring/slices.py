"""Where the errors lie: by kind of moment, and at their worst."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from glucoscope.backtest.calibration.bands import LEVELS
from glucoscope.backtest.calibration.situations import Situation, since_meal_min, situations
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.results import Result
from glucoscope.backtest.scoring.moments import Moments
from glucoscope.backtest.scoring.scores import BandScore, band_score, rmse
from glucoscope.core.arrays import Array, minute_of_day
from glucoscope.core.errors import Unavailable
from glucoscope.review.glucose.ranges import band_of

FEWEST_IN_SLICE = 10
HOURS_A_SLICE = 3
MEAL_EDGES_MIN = (60, 120, 240)
SAME_MISS_MIN = 180

_WORST_MISSES = 8


class SliceBy(StrEnum):
    """What errors can be sliced by, and what then stands for each slice."""

    HORIZON = "horizon"  # its minutes
    HOUR = "hour"  # its first hour
    MEAL = "meal"  # how many of MEAL_EDGES_MIN have passed since a meal
    RANGE = "range"  # where glucose really went: 0 low, 1 in range, 2 high, 3 very high


@dataclass(frozen=True)
class SlicedErrors:
    by: SliceBy
    rmse: dict[str, dict[int, float]]  # by model, then by slice, in the slices' order

    def worst(self, name: str) -> tuple[int, float]:
        return max(self.rmse[name].items(), key=lambda item: item[1])


@dataclass(frozen=True)
class Miss:
    time: pd.Timestamp
    now: float
    forecast: float
    real: float

    @property
    def error(self) -> float:
        return self.forecast - self.real


def by_horizon(moments_by_horizon: Sequence[Moments]) -> SlicedErrors:
    errors: dict[str, dict[int, float]] = {}
    for moments in moments_by_horizon:
        for result in moments.results:
            errors.setdefault(result.name, {})[moments.horizon_min or 0] = rmse(moments.errors(result))
    return SlicedErrors(SliceBy.HORIZON, errors)


def by_slice(moments: Moments, by: SliceBy) -> SlicedErrors:
    slice_of_moment = _SLICERS[by](moments)
    slices, counts = np.unique(slice_of_moment, return_counts=True)
    large = slices[counts >= FEWEST_IN_SLICE].tolist()
    if not large:
        raise Unavailable(Reason.NO_LARGE_SLICE, needed=FEWEST_IN_SLICE)
    errors = {}
    for result in moments.results:
        all_errors = moments.errors(result)
        errors[result.name] = {key: rmse(all_errors[slice_of_moment == key]) for key in large}
    return SlicedErrors(by, errors)


def band_by_situation(moments: Moments, result: Result) -> dict[Situation, BandScore]:
    """The narrower band, in each situation that has moments enough."""
    low, high = moments.bands(result)[:2]
    scores = {}
    for situation, in_situation in situations(moments.task).items():
        inside = in_situation & np.isfinite(low)
        if inside.sum() >= FEWEST_IN_SLICE:
            scores[situation] = band_score(LEVELS[0], low[inside], high[inside], moments.real[inside])
    return scores


def worst_misses(moments: Moments, result: Result) -> list[Miss]:
    """The largest errors, hours apart, so that one bad meal does not fill the list."""
    forecast = moments.forecast(result)
    sizes = np.abs(moments.errors(result))
    minutes = moments.task.elapsed_min
    free = np.ones(len(moments), bool)
    misses: list[Miss] = []
    while free.any() and len(misses) < _WORST_MISSES:
        worst = np.where(free, sizes, -1).argmax()
        time = pd.Timestamp(moments.task.time[worst])
        misses.append(Miss(time, moments.now[worst], forecast[worst], moments.real[worst]))
        free &= np.abs(minutes - minutes[worst]) >= SAME_MISS_MIN
    return misses


def _hour_slices(moments: Moments) -> Array:
    hour = minute_of_day(moments.task.time).astype(int) // 60
    return hour - hour % HOURS_A_SLICE


def _meal_slices(moments: Moments) -> Array:
    since_min = since_meal_min(moments.task)
    if np.isinf(since_min).all():
        raise Unavailable(Reason.NO_MEALS)
    return np.searchsorted(MEAL_EDGES_MIN, since_min, "right")


def _range_slices(moments: Moments) -> Array:
    return np.maximum(band_of(moments.real) - 1, 0)  # very low counts as low


_SLICERS = {SliceBy.HOUR: _hour_slices, SliceBy.MEAL: _meal_slices, SliceBy.RANGE: _range_slices}
