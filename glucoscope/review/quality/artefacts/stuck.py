"""A sensor that stops moving."""

import numpy as np

from glucoscope.core.arrays import Array, cover, runs
from glucoscope.core.limits import LOW
from glucoscope.core.readings import Readings
from glucoscope.review.quality.stretches import Stretches

STUCK_MIN = 40
# Calm glucose can show one value for as long, but it moves on gently. Only these lengths need no jump at their end.
LONG_STUCK_MIN = 55
LONG_FLICKER_MIN = 150
RELEASE_MGDL = 4
FLICKER_RELEASE_MGDL = 12

_WOBBLE_MIN = 1  # of the sensor's clock
# Slow sensors repeat a value by chance for longer, so a run must also be long in readings.
_FEWEST_IDENTICAL_STEPS = 6
_FEWEST_FLICKER_STEPS = 8
_ONE_STEP_MGDL = 2.4  # 0.1 mmol/L, with room for rounding
_FLICKER_SPREAD_STEPS = 1.35


def find_stuck(trace: Readings, is_at_limit: Array) -> Stretches:
    """One value, or a flicker between two, that ends in a jump or lasts far longer than calm does.

    A low is never stuck: sensors level off in a long real low, at a floor that no file states.
    The evidence is the step with which the trace moves on.
    """
    steps = np.abs(np.diff(trace.mgdl))
    is_unbroken = np.diff(trace.segment) == 0
    can_move = (trace.mgdl >= LOW) & ~is_at_limit
    is_judged = is_unbroken & can_move[1:] & can_move[:-1]
    release = np.append(np.where(is_unbroken, steps, 0), 0)

    first, last = runs(is_judged & (steps == 0))
    is_long = _lasts(trace, first, last, _FEWEST_IDENTICAL_STEPS)
    is_very_long = trace.elapsed_min[last] - trace.elapsed_min[first] >= LONG_STUCK_MIN - _WOBBLE_MIN
    is_held = is_long & (is_very_long | (release[last] >= RELEASE_MGDL))
    is_stuck = cover(len(trace), first[is_held], last[is_held] + 1)

    first, last = runs(is_judged & (steps <= _ONE_STEP_MGDL))
    is_long = _lasts(trace, first, last, _FEWEST_FLICKER_STEPS)
    for calm_from, end in zip(first[is_long], last[is_long], strict=True):
        start = end + 1 - _flickering_at_end(trace.mgdl[calm_from : end + 1])
        is_very_long = trace.elapsed_min[end] - trace.elapsed_min[start] >= LONG_FLICKER_MIN
        ends_in_a_jump = release[end] >= FLICKER_RELEASE_MGDL and _lasts(trace, start, end, _FEWEST_FLICKER_STEPS)
        if is_very_long or ends_in_a_jump:
            is_stuck[start : end + 1] = True

    starts, stops = runs(is_stuck, trace.segment)
    return Stretches(starts, stops - 1, release[stops - 1])


def _lasts(trace: Readings, first: Array, last: Array, fewest_steps: int) -> Array:
    length_min = trace.elapsed_min[last] - trace.elapsed_min[first]
    return (length_min >= STUCK_MIN - _WOBBLE_MIN) & (last - first >= fewest_steps)


def _flickering_at_end(mgdl: Array) -> int:
    """How many of the last readings lie within one step of each other."""
    steps = np.abs(np.diff(mgdl))
    smallest_step = np.min(steps, initial=_ONE_STEP_MGDL, where=steps > 0)
    backwards = mgdl[::-1]
    spread = np.maximum.accumulate(backwards) - np.minimum.accumulate(backwards)
    return int(np.searchsorted(spread, _FLICKER_SPREAD_STEPS * smallest_step, "right"))
