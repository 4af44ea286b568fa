"""The ends of each device's range. Files seldom state them, so they are found in the readings."""

import numpy as np

from glucoscope.core.arrays import Array, runs
from glucoscope.core.record import Record

USUAL_FLOORS_MGDL = (40,)
USUAL_CEILINGS_MGDL = (400, 500)

_HIGHEST_FLOOR_MGDL = 55
_LOWEST_CEILING_MGDL = 300
_SAME_LIMIT_MGDL = 2  # 39 or 401 stands for "beyond the limit", and 22.3 mmol/L is 401.7
_FEWEST_PILED = 6
_FEWEST_VISITS = 3  # one long visit could be a stuck sensor
_NEIGHBOUR_LEVELS = 2
_TIMES_NEIGHBOURS = 1.5
_TIMES_STRAYS = 5
_TIMES_NEIGHBOURS_AMID_OTHERS = 6


def at_limit(record: Record) -> Array:
    """For each sensor reading, whether its device could not have shown a value further out."""
    trace = record.sensor
    is_at_limit = (record.rows.mark != "").to_numpy()[trace.row]
    streams = record.rows.stream.cat.codes.to_numpy()[trace.row]
    for stream in np.flatnonzero(np.bincount(streams)):
        readings = np.flatnonzero(streams == stream)
        mgdl = trace.mgdl[readings]
        at_ceiling = _at_upper_limit(mgdl, _LOWEST_CEILING_MGDL, np.array(USUAL_CEILINGS_MGDL))
        at_floor = _at_upper_limit(-mgdl, -_HIGHEST_FLOOR_MGDL, -np.array(USUAL_FLOORS_MGDL))
        is_at_limit[readings] |= at_ceiling | at_floor
    return is_at_limit


def _at_upper_limit(values: Array, lowest_possible: float, usual_limits: Array) -> Array:
    """A limit is a usual one that nothing exceeds, or a level on which readings pile up."""
    is_at_limit = np.zeros(len(values), bool)
    highest = values.max()
    if highest < lowest_possible:
        return is_at_limit
    for limit in usual_limits:
        if highest <= limit + _SAME_LIMIT_MGDL:
            is_at_limit |= values >= limit - 0.5

    whole = values.round()
    near_the_end = whole[whole >= lowest_possible - 20]  # with room for the neighbours of the lowest possible limit
    levels, counts = np.unique(near_the_end, return_counts=True)
    for index in np.flatnonzero((counts >= _FEWEST_PILED) & (levels >= lowest_possible)).tolist():
        if _is_a_pile(counts, index, is_usual=levels[index] in usual_limits):
            is_on_level = whole == levels[index]
            visits, _ = runs(is_on_level)
            if len(visits) >= _FEWEST_VISITS or levels[index] in usual_limits:
                is_at_limit |= is_on_level
    return is_at_limit


def _is_a_pile(counts: Array, index: int, is_usual: bool) -> bool:
    """A few strays may lie beyond a limit. So may many readings, if the person also wore a device of wider range."""
    neighbours = counts[max(0, index - _NEIGHBOUR_LEVELS) : index]
    usual_count = np.median(neighbours) if len(neighbours) else 1
    beyond = counts[index + 1 :].sum()
    if counts[index] >= _TIMES_STRAYS * beyond:
        return bool(counts[index] >= _TIMES_NEIGHBOURS * usual_count)
    return bool(is_usual and counts[index] >= _TIMES_NEIGHBOURS_AMID_OTHERS * usual_count)
