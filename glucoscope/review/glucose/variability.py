"""MAGE, MODD and CONGA. Each is None where the data cannot give it."""

from dataclasses import dataclass

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array, running_total
from glucoscope.core.readings import SAME_MOMENT_MIN, Readings

_MAGE_STEP_MIN = 5
_MAGE_SPLIT_MIN = 180
_SHORT_AVERAGE_POINTS = 5
_LONG_AVERAGE_POINTS = 32
_FEWEST_PAIRS = 12


@dataclass(frozen=True)
class DayToDay:
    modd: float | None = None
    conga: float | None = None


def day_to_day(readings: Readings) -> DayToDay:
    """MODD and CONGA(24): the mean size and the sample SD of differences between readings 24 hours apart.

    A reading is paired with the nearest real one within half the sensor's interval, or else skipped.
    """
    tolerance_min = max(SAME_MOMENT_MIN, readings.interval_min / 2)
    a_day_later = readings.mgdl_at(readings.elapsed_min + DAY_MIN, tolerance_min)
    paired = np.isfinite(a_day_later)
    if paired.sum() < _FEWEST_PAIRS:
        return DayToDay()
    differences = (a_day_later - readings.mgdl)[paired]
    weights = readings.weight_min[paired]
    modd = float(np.average(np.abs(differences), weights=weights))
    return DayToDay(modd, weighted_sd(differences, weights))


def weighted_sd(values: Array, weights: Array) -> float:
    """With equal weights this is the sample SD (n − 1)."""
    total = weights.sum()
    mean = weights @ values / total
    squares = weights @ (values - mean) ** 2
    freedom = total - weights @ weights / total
    return float(np.sqrt(squares / freedom)) if freedom > 0 else 0.0


def mage(readings: Readings) -> float | None:
    """The mean height of the swings, up and down, that exceed one SD.

    Turning points are the extremes between crossings of a 5-point and a 32-point moving average on a 5-minute grid
    (Fernandes 2022). The trace is split at gaps of over three hours, and each piece is judged by its own SD.
    """
    splits = np.flatnonzero(np.diff(readings.elapsed_min) > _MAGE_SPLIT_MIN) + 1
    heights: list[float] = []
    for minutes, mgdl in zip(np.split(readings.elapsed_min, splits), np.split(readings.mgdl, splits), strict=True):
        trace = np.interp(np.arange(minutes[0], minutes[-1], _MAGE_STEP_MIN), minutes, mgdl)
        if len(trace) > _LONG_AVERAGE_POINTS:
            heights += _swing_heights(_turning_points(trace), trace.std(ddof=1))
    return float(np.mean(heights)) if heights else None


def _turning_points(trace: Array) -> list[float]:
    is_above = _trailing_mean(trace, _SHORT_AVERAGE_POINTS) > _trailing_mean(trace, _LONG_AVERAGE_POINTS)
    crossings = np.flatnonzero(np.r_[True, is_above[1:] != is_above[:-1]])
    peaks = np.maximum.reduceat(trace, crossings)
    nadirs = np.minimum.reduceat(trace, crossings)
    return np.where(is_above[crossings], peaks, nadirs).tolist()


def _trailing_mean(trace: Array, points: int) -> Array:
    total = running_total(trace)
    so_far = np.arange(1, len(trace) + 1)
    return (total[so_far] - total[np.maximum(so_far - points, 0)]) / np.minimum(so_far, points)


def _swing_heights(points: list[float], threshold: float) -> list[float]:
    """A swing goes on until the trace has come back by more than the threshold."""
    lowest = np.minimum.accumulate(points)
    highest = np.maximum.accumulate(points)
    swung = np.flatnonzero(highest - lowest > threshold)
    if not len(swung):
        return []

    first = swung[0]
    extreme = points[first]
    origin = float(lowest[first] if extreme == highest[first] else highest[first])
    heights = []
    for point in points[first + 1 :]:
        goes_further = (point > extreme) == (extreme > origin)
        if goes_further:
            extreme = point
        elif abs(point - extreme) > threshold:
            heights.append(abs(extreme - origin))
            origin = extreme
            extreme = point
    return [*heights, abs(extreme - origin)]
