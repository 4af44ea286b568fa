"""A false low from lying on the sensor."""

import numpy as np

from glucoscope.core.arrays import Array, minute_of_day, runs
from glucoscope.core.limits import LOW
from glucoscope.core.readings import Readings
from glucoscope.review.quality.stretches import Stretches

SLEEP_FROM_MIN = 22 * 60
SLEEP_UNTIL_MIN = 8 * 60
DIP_MGDL = 30
LONGEST_DIP_MIN = 75

_TREATED_WITHIN_MIN = 10
_CALM_MIN = 26  # five readings before the fall, whose times wobble
_CALM_MGDL = 16
_SAME_LEVEL_MGDL = 35
_STEEP_MIN = 15
_STEEP_SHARE = 0.8  # of the dip's depth, on the way down and on the way up
_SLOPE_MGDL_PER_MIN = 0.7
_LONGEST_SLOPE_MIN = 30


def find_compression(trace: Readings, treated_min: Array) -> Stretches:
    """In sleeping hours, from a calm trace, a steep fall to a low and as steep a return to about the same level.

    A low that was treated, as the elapsed times in `treated_min` show, was felt and is taken as real.
    The evidence is the depth.
    """
    firsts, lasts, depths = [], [], []
    for first_low, last_low in _brief_untreated_night_lows(trace, treated_min):
        before = _top_of_slope(trace, first_low, direction=-1)
        after = _top_of_slope(trace, last_low, direction=1)
        depth = min(trace.mgdl[before], trace.mgdl[after]) - trace.mgdl[first_low : last_low + 1].min()
        returns = abs(trace.mgdl[after] - trace.mgdl[before]) <= _SAME_LEVEL_MGDL
        if depth >= DIP_MGDL and returns and _is_calm_until(trace, before) and _is_steep(trace, before, after, depth):
            firsts.append(before + 1)
            lasts.append(after - 1)
            depths.append(depth)
    return Stretches(np.array(firsts, int), np.array(lasts, int), np.array(depths, float))


def _brief_untreated_night_lows(trace: Readings, treated_min: Array) -> Array:
    first, stops = runs(trace.mgdl < LOW, trace.segment)
    last = stops - 1
    start_min = trace.elapsed_min[first]
    end_min = trace.elapsed_min[last]
    clock = minute_of_day(trace.time[first])
    is_asleep = (clock >= SLEEP_FROM_MIN) | (clock < SLEEP_UNTIL_MIN)
    is_brief = end_min - start_min <= LONGEST_DIP_MIN
    treatments_before = np.searchsorted(treated_min, start_min - _TREATED_WITHIN_MIN)
    treatments_by_the_end = np.searchsorted(treated_min, end_min + _TREATED_WITHIN_MIN)
    is_untreated = treatments_before == treatments_by_the_end
    return np.column_stack([first, last])[is_asleep & is_brief & is_untreated]


def _top_of_slope(trace: Readings, outermost_low: int, direction: int) -> int:
    """Climb outwards from a low to the reading where the slope ends."""
    minutes = trace.elapsed_min
    index = outermost_low
    while 0 <= index + direction < len(trace):
        outer = index + direction
        if trace.segment[outer] != trace.segment[outermost_low]:
            break
        rise = trace.mgdl[outer] - trace.mgdl[index]
        is_climbing = rise >= _SLOPE_MGDL_PER_MIN * abs(minutes[outer] - minutes[index])
        is_near = abs(minutes[outer] - minutes[outermost_low]) <= _LONGEST_SLOPE_MIN
        if index != outermost_low and not (is_climbing and is_near):
            break
        index = outer
    return index


def _is_calm_until(trace: Readings, last: int) -> bool:
    first = np.searchsorted(trace.elapsed_min, trace.elapsed_min[last] - _CALM_MIN)
    return bool(first < last and np.ptp(trace.mgdl[first : last + 1]) <= _CALM_MGDL)


def _is_steep(trace: Readings, before: int, after: int, depth: float) -> bool:
    minutes = trace.elapsed_min[before : after + 1]
    mgdl = trace.mgdl[before : after + 1]
    moves = np.interp(minutes + _STEEP_MIN, minutes, mgdl) - mgdl
    steepest_fall = -moves.min()
    steepest_rise = moves.max()
    return bool(min(steepest_fall, steepest_rise) >= max(DIP_MGDL, _STEEP_SHARE * depth))
