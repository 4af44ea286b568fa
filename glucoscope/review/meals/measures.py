"""What glucose did after each meal."""

from enum import StrEnum

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, first_after, last_by, running_total
from glucoscope.core.limits import Target
from glucoscope.core.readings import SensorTrace
from glucoscope.review.glucose.episodes import Side, episode_spans
from glucoscope.review.meals.grouping import ROUNDING_MIN
from glucoscope.review.spans import expand

BASELINE_MIN = 30
AREA_MIN = 120
PEAK_WITHIN_MIN = 180
LONGEST_GAP_MIN = 30
OFFSETS_MIN = np.arange(-BASELINE_MIN, PEAK_WITHIN_MIN + 1, 5)


class Unusable(StrEnum):
    NO_BASELINE = "no_baseline"
    GAP = "gap"
    ANOTHER_MEAL = "another_meal"


def measure(sensor: SensorTrace, eaten_min: Array, next_min: Array, target: Target) -> pd.DataFrame:
    """A row for each meal, given when it and the next one began.

    `baseline` is the mean of the readings from 30 minutes before up to the meal. `peak` is the highest in the next
    3 hours and before the next meal, and `low_after` says whether a low episode began in that time. `iauc_2h` is the
    area above the baseline over 2 hours, in mg/dL × min. A meal is usable if it has a baseline, and its first 2 hours
    have no gap over 30 minutes and no other meal.
    """
    until_min = np.minimum(eaten_min + PEAK_WITHIN_MIN + ROUNDING_MIN, next_min - ROUNDING_MIN)
    baseline = _baselines(sensor, eaten_min)
    peak, peak_min = _peaks(sensor, eaten_min, until_min)
    is_interrupted = next_min - eaten_min < AREA_MIN - ROUNDING_MIN
    reason = np.select([np.isnan(baseline), _has_gap(sensor, eaten_min), is_interrupted], list(Unusable), "")
    usable = reason == ""
    area = np.full(len(eaten_min), np.nan)
    if usable.any():
        area[usable] = _areas(sensor, eaten_min[usable], baseline[usable])
    low_starts, _ends = episode_spans(sensor, Side.LOW.out_of_range(sensor.mgdl, target))
    columns = {
        "baseline": baseline,
        "peak": peak,
        "rise": peak - baseline,
        "minutes_to_peak": peak_min - eaten_min,
        "glucose_2h": _interpolated(sensor, eaten_min + AREA_MIN),
        "iauc_2h": area,
        "usable": usable,
        "reason": reason,
        # A low that begins as the next entry is made is what that entry treats.
        "low_after": first_after(sensor.elapsed_min[low_starts], eaten_min) <= until_min + 2 * ROUNDING_MIN,
    }
    return pd.DataFrame(columns)


def curves(sensor: SensorTrace, eaten_min: Array, next_min: Array) -> Array:
    """Meals × OFFSETS_MIN, in mg/dL. Each ends at the next meal, and has NaN in its gaps."""
    moments = eaten_min[:, None] + OFFSETS_MIN
    return np.where(moments <= next_min[:, None] + ROUNDING_MIN, _interpolated(sensor, moments), np.nan)


def _interpolated(sensor: SensorTrace, moments: Array) -> Array:
    """On a straight line between two readings, but not across a gap."""
    if not len(sensor):
        return np.full(moments.shape, np.nan)
    before_min = last_by(sensor.elapsed_min, moments + ROUNDING_MIN)
    after_min = first_after(sensor.elapsed_min, moments - ROUNDING_MIN)
    is_bridged = after_min - before_min <= LONGEST_GAP_MIN + ROUNDING_MIN
    return np.where(is_bridged, np.interp(moments, sensor.elapsed_min, sensor.mgdl), np.nan)


def _baselines(sensor: SensorTrace, eaten_min: Array) -> Array:
    first = np.searchsorted(sensor.elapsed_min, eaten_min - BASELINE_MIN - ROUNDING_MIN)
    stop = np.searchsorted(sensor.elapsed_min, eaten_min + ROUNDING_MIN)
    total = running_total(sensor.mgdl)
    return (total[stop] - total[first]) / np.where(stop > first, stop - first, np.nan)


def _peaks(sensor: SensorTrace, eaten_min: Array, until_min: Array) -> tuple[Array, Array]:
    """The highest reading, and when it was first reached."""
    first = np.searchsorted(sensor.elapsed_min, eaten_min + ROUNDING_MIN)
    meal, reading = expand(first, np.searchsorted(sensor.elapsed_min, until_min))
    peak = np.full(len(eaten_min), np.nan)
    np.fmax.at(peak, meal, sensor.mgdl[reading])
    is_peak = sensor.mgdl[reading] == peak[meal]
    peak_min = np.full(len(eaten_min), np.nan)
    np.fmin.at(peak_min, meal[is_peak], sensor.elapsed_min[reading[is_peak]])
    return peak, peak_min


def _has_gap(sensor: SensorTrace, eaten_min: Array) -> Array:
    """Whether more than 30 of the first 120 minutes in a row have no reading."""
    edges = np.r_[-np.inf, sensor.elapsed_min, np.inf]
    gaps = np.flatnonzero(np.diff(edges) > LONGEST_GAP_MIN)
    gap_starts = edges[gaps]
    gap_ends = edges[gaps + 1]
    meal, gap = expand(np.searchsorted(gap_ends, eaten_min), np.searchsorted(gap_starts, eaten_min + AREA_MIN))
    shared_min = np.minimum(gap_ends[gap], eaten_min[meal] + AREA_MIN) - np.maximum(gap_starts[gap], eaten_min[meal])
    return np.isin(np.arange(len(eaten_min)), meal[shared_min > LONGEST_GAP_MIN + ROUNDING_MIN])


def _areas(sensor: SensorTrace, eaten_min: Array, baseline: Array) -> Array:
    """By trapezoids a minute wide, so that a dip is cut off where it crosses the baseline."""
    moments = eaten_min[:, None] + np.arange(AREA_MIN + 1)
    mgdl = np.interp(moments, sensor.elapsed_min, sensor.mgdl)
    return np.asarray(np.trapezoid(np.maximum(mgdl - baseline[:, None], 0), axis=1))
