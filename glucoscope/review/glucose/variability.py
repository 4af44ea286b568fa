"""MAGE, MODD and CONGA. Each is None where the data cannot give it."""

import numpy as np

from glucoscope.core.arrays import Array, running_total
from glucoscope.core.readings import SAME_MOMENT_MIN, Readings

_MAGE_STEP_MIN = 5
_MAGE_SPLIT_MIN = 180
_SHORT_AVERAGE_POINTS = 5
_LONG_AVERAGE_POINTS = 32
_FEWEST_PAIRS = 12


def modd(readings: Readings) -> float | None:
    """The mean size of the changes over 24 hours."""
    changes, weights = _changes(readings, hours=24)
    return float(np.average(np.abs(changes), weights=weights)) if len(changes) >= _FEWEST_PAIRS else None


def conga(readings: Readings, hours: float) -> float | None:
    """The sample SD of the changes over so many hours (McDonnell 2005)."""
    changes, weights = _changes(readings, hours)
    return weighted_sd(changes, weights) if len(changes) >= _FEWEST_PAIRS else None


def _changes(readings: Readings, hours: float) -> tuple[Array, Array]:
    """With their weights. A reading is paired with the nearest real one within half the sensor's interval."""
    later = readings.mgdl_at(readings.elapsed_min + 60 * hours, max(SAME_MOMENT_MIN, readings.interval_min / 2))
    is_paired = np.isfinite(later)
    return (later - readings.mgdl)[is_paired], readings.weight_min[is_paired]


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
    so_far = np.arange(1, points)
    return np.concatenate([total[so_far] / so_far, (total[points:] - total[:-points]) / points])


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
