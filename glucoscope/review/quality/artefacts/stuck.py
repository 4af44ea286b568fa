"""A sensor that stops moving."""

import numpy as np

from glucoscope.core.arrays import Array, cover, running_total, runs
from glucoscope.core.limits import LOW
from glucoscope.core.readings import Readings
from glucoscope.review.quality.stretches import Stretches

STUCK_MIN = 40
AROUND_READINGS = 36  # on each side of a run
# Calm glucose can show one value for an hour, but it also repeats itself around then, and it moves on gently.
MOST_CHANCE = 3e-9
RELEASE_POWER = 6

FLICKER_MIN = 80
LONG_FLICKER_MIN = 180  # it needs no jump at its end
FLICKER_RELEASE_MGDL = 12

_WOBBLE_MIN = 1  # of the sensor's clock
# Slow sensors repeat a value by chance for longer, so a run must also be long in readings.
_FEWEST_IDENTICAL_STEPS = 8
_FEWEST_FLICKER_STEPS = 16
_REPEAT_SHARE_RANGE = (0.15, 0.35)  # so that one stuck run does not excuse the next
_SHORTEST_REPEAT_MIN = 5  # a faster sensor's repeats are not each a new chance
_ONE_STEP_MGDL = 2.4  # 0.1 mmol/L, with room for rounding
_FLICKER_SPREAD_STEPS = 1.35


def find_stuck(trace: Readings, is_at_limit: Array) -> Stretches:
    """One value for longer than chance explains, or a long flicker between two.

    A low is never stuck: sensors level off in a long real low, at a floor that no file states.
    The evidence is the step with which the trace moves on.
    """
    steps = np.abs(np.diff(trace.mgdl))
    is_unbroken = np.diff(trace.segment) == 0
    can_move = (trace.mgdl >= LOW) & ~is_at_limit
    is_judged = is_unbroken & can_move[1:] & can_move[:-1]
    release = np.append(np.where(is_unbroken, steps, 0), 0)

    first, last = runs(is_judged & (steps == 0))
    is_long = _lasts(trace, first, last, STUCK_MIN, _FEWEST_IDENTICAL_STEPS)
    length_min = trace.elapsed_min[last] - trace.elapsed_min[first]
    repeats = np.minimum(last - first, np.round(length_min / _SHORTEST_REPEAT_MIN))
    chance = _repeat_share_around(steps, first, last) ** repeats
    is_held = is_long & (chance / np.maximum(release[last], 1) ** RELEASE_POWER < MOST_CHANCE)
    is_stuck = cover(len(trace), first[is_held], last[is_held] + 1)

    first, last = runs(is_judged & (steps <= _ONE_STEP_MGDL))
    is_long = _lasts(trace, first, last, FLICKER_MIN, _FEWEST_FLICKER_STEPS)
    for calm_from, end in zip(first[is_long], last[is_long], strict=True):
        start = end + 1 - _flickering_at_end(trace.mgdl[calm_from : end + 1])
        is_very_long = trace.elapsed_min[end] - trace.elapsed_min[start] >= LONG_FLICKER_MIN
        ends_in_a_jump = release[end] >= FLICKER_RELEASE_MGDL
        if (is_very_long or ends_in_a_jump) and _lasts(trace, start, end, FLICKER_MIN, _FEWEST_FLICKER_STEPS):
            is_stuck[start : end + 1] = True

    starts, stops = runs(is_stuck, trace.segment)
    return Stretches(starts, stops - 1, release[stops - 1])


def _lasts(trace: Readings, first: Array, last: Array, shortest_min: int, fewest_steps: int) -> Array:
    length_min = trace.elapsed_min[last] - trace.elapsed_min[first]
    return (length_min >= shortest_min - _WOBBLE_MIN) & (last - first >= fewest_steps)


def _repeat_share_around(steps: Array, first: Array, last: Array) -> Array:
    """Of the steps before and after each run, without the one that ends it, the share that repeat a value."""
    repeats = running_total(steps == 0)
    start = np.maximum(first - AROUND_READINGS, 0)
    after = np.minimum(last + 1, len(steps))
    stop = np.minimum(after + AROUND_READINGS, len(steps))
    count = (first - start) + (stop - after)
    repeated = (repeats[first] - repeats[start]) + (repeats[stop] - repeats[after])
    return np.clip(repeated / np.maximum(count, 1), *_REPEAT_SHARE_RANGE)


def _flickering_at_end(mgdl: Array) -> int:
    """How many of the last readings lie within one step of each other."""
    steps = np.abs(np.diff(mgdl))
    smallest_step = np.min(steps, initial=_ONE_STEP_MGDL, where=steps > 0)
    backwards = mgdl[::-1]
    spread = np.maximum.accumulate(backwards) - np.minimum.accumulate(backwards)
    return int(np.searchsorted(spread, _FLICKER_SPREAD_STEPS * smallest_step, "right"))
