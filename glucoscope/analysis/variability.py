"""MAGE, MODD and CONGA. Each is None where the data cannot give it."""

import numpy as np

from glucoscope.model.arrays import DAY_MIN, Array, running_total, runs
from glucoscope.model.readings import Readings

_MAGE_STEP_MIN, _MAGE_SPLIT_MIN = 5, 180
_SHORT_AVERAGE, _LONG_AVERAGE = 5, 32
_FEWEST_PAIRS = 12


def day_to_day(readings: Readings) -> tuple[float | None, float | None]:
    """MODD and CONGA(24): the mean size and the sample SD of differences between readings 24 hours apart.

    A reading is paired with the nearest real one within half the sensor's interval, or else skipped.
    """
    later = readings.mgdl_at(readings.elapsed_min + DAY_MIN, max(2.5, readings.interval_min / 2))
    paired = np.isfinite(later)
    if paired.sum() < _FEWEST_PAIRS:
        return None, None
    differences, weights = (later - readings.mgdl)[paired], readings.weight_min[paired]
    return float(np.average(np.abs(differences), weights=weights)), weighted_sd(differences, weights)


def weighted_sd(values: Array, weights: Array) -> float:
    """With equal weights this is the sample SD (n − 1)."""
    total = weights.sum()
    spread = weights @ (values - weights @ values / total) ** 2
    room = total - weights @ weights / total
    return float(np.sqrt(spread / room)) if room > 0 else 0.0


def mage(readings: Readings) -> float | None:
    """The mean height of the swings, up and down, that exceed one SD.

    Turning points are the extremes between crossings of a 5-point and a 32-point moving average on a 5-minute grid
    (Fernandes 2022). The trace is split at gaps of over three hours, and each piece is judged by its own SD.
    """
    starts, stops = runs(
        np.ones(len(readings), bool), np.r_[0, np.cumsum(np.diff(readings.elapsed_min) > _MAGE_SPLIT_MIN)]
    )
    heights: list[float] = []
    for start, stop in zip(starts, stops, strict=True):
        minutes = readings.elapsed_min[start:stop]
        trace = np.interp(np.arange(minutes[0], minutes[-1], _MAGE_STEP_MIN), minutes, readings.mgdl[start:stop])
        if len(trace) > _LONG_AVERAGE:
            heights += _swings(_turning_points(trace), trace.std(ddof=1))
    return float(np.mean(heights)) if heights else None


def _turning_points(trace: Array) -> Array:
    total, count = running_total(trace), np.arange(1, len(trace) + 1)
    short, long = (
        (total[1:] - total[np.maximum(count - width, 0)]) / np.minimum(count, width)
        for width in (_SHORT_AVERAGE, _LONG_AVERAGE)
    )
    above = short > long
    crossings = np.flatnonzero(np.r_[True, above[1:] != above[:-1]])
    return np.where(above[crossings], np.maximum.reduceat(trace, crossings), np.minimum.reduceat(trace, crossings))


def _swings(points: Array, threshold: float) -> list[float]:
    """A swing goes on until the trace has come back by more than the threshold."""
    heights, direction = [], 0
    lowest = highest = origin = extreme = points[0]
    for point in points[1:].tolist():
        if not direction:
            lowest, highest = min(lowest, point), max(highest, point)
            if highest - lowest > threshold:
                direction, origin, extreme = (1, lowest, point) if point == highest else (-1, highest, point)
        elif (point - extreme) * direction > 0:
            extreme = point
        elif abs(point - extreme) > threshold:
            heights.append(abs(extreme - origin))
            direction, origin, extreme = -direction, extreme, point
    return [*heights, abs(extreme - origin)] if direction else heights
