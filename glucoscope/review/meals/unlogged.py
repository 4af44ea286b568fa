"""Rises that look like a meal's, and those of them for which no food is recorded."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, last_by, minute_of_day, runs
from glucoscope.core.hand_entries import FOOD_KINDS
from glucoscope.core.limits import GAP_MIN
from glucoscope.core.readings import Readings
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.review.scope import Scope
from glucoscope.review.spans import expand

# Food explains a rise from this long before its start until its peak.
NOTED_BEFORE_MIN = 90

_SLOPE_REACH_MIN = 15  # either side of a reading
_NIGHT_ENDS_MIN = 5 * 60
_QUICKEST_MIN = 8  # a jump from one reading to the next is the sensor's, and no meal's
_APART_MIN = 60  # a rise that follows another sooner is part of it


@dataclass(frozen=True)
class RiseRule:
    """The defaults are chosen on logged meals by tests/benchmarks/rises.py.

    Sizes are shares of the person's median glucose, so that one rule serves people with and without diabetes.
    """

    least_rise: float = 0.2
    least_slope: float = 0.3  # an hour
    least_rise_at_night: float = 0.7


USUAL_RULE = RiseRule()


def find_rises(sensor: Readings, rule: RiseRule = USUAL_RULE) -> pd.DataFrame:
    """In order, with `time`, `elapsed_min` and `from_mgdl` of its first reading, and `peak_min` and `peak_mgdl`."""
    minutes, mgdl = sensor.elapsed_min, sensor.mgdl
    feet, peaks = _steep_stretches(sensor, rule) if len(sensor) else (np.zeros(0, int), np.zeros(0, int))
    is_first = np.diff(minutes[feet], prepend=-np.inf) >= _APART_MIN
    # Of the stretches that make one rise, the highest gives its peak.
    by_height = np.lexsort((-mgdl[peaks], np.cumsum(is_first)))
    feet, peaks = feet[is_first], peaks[by_height][is_first]
    return pd.DataFrame(
        {
            "time": sensor.time[feet],
            "elapsed_min": minutes[feet],
            "from_mgdl": mgdl[feet],
            "peak_min": minutes[peaks],
            "peak_mgdl": mgdl[peaks],
        }
    )


def _steep_stretches(sensor: Readings, rule: RiseRule) -> tuple[Array, Array]:
    """The first and the highest reading of each that climbs far enough."""
    minutes, mgdl = sensor.elapsed_min, sensor.mgdl
    level = np.median(mgdl)
    before, after = (np.interp(minutes + side * _SLOPE_REACH_MIN, minutes, mgdl) for side in (-1, 1))
    slope = (after - before) * 60 / (2 * _SLOPE_REACH_MIN)
    unbroken = np.cumsum(np.diff(minutes, prepend=minutes[0]) > GAP_MIN)
    starts, stops = runs(slope >= rule.least_slope * level, unbroken)
    # The slope turns before the top, so the stretch goes on for as long as the slope looks ahead.
    stops = np.minimum(
        np.searchsorted(minutes, minutes[stops - 1] + _SLOPE_REACH_MIN, "right"),
        np.searchsorted(unbroken, unbroken[starts], "right"),
    )
    stretch, reading = expand(starts, stops)
    firsts = np.searchsorted(stretch, np.arange(len(starts)))
    peaks = reading[np.lexsort((-mgdl[reading], stretch))[firsts]]
    # The foot is the last of the lowest readings before the peak.
    heights = np.where(reading <= peaks[stretch], mgdl[reading], np.inf)
    feet = reading[np.lexsort((-reading, heights, stretch))[firsts]]
    is_night = minute_of_day(sensor.time[feet]) < _NIGHT_ENDS_MIN
    is_large = mgdl[peaks] - mgdl[feet] >= np.where(is_night, rule.least_rise_at_night, rule.least_rise) * level
    is_rise = is_large & (minutes[peaks] - minutes[feet] >= _QUICKEST_MIN)
    return feet[is_rise], peaks[is_rise]


@cached_in_memory
def unlogged_rises(scope: Scope) -> pd.DataFrame:
    """Those of `find_rises` that start in the period, with no food from NOTED_BEFORE_MIN before until the peak."""
    scope.require_sensor()
    rises = find_rises(scope.record.sensor)
    food_min = scope.record.events(*FOOD_KINDS).elapsed_min.to_numpy()
    is_noted = last_by(food_min, rises.peak_min.to_numpy()) >= rises.elapsed_min.to_numpy() - NOTED_BEFORE_MIN
    time = rises.time.to_numpy()
    return rises[~is_noted & scope.period.holds(time) & scope.part.holds(time)].reset_index(drop=True)
