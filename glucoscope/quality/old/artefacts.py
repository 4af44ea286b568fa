"""Shape rules for the four sensor artefacts. Each returns first and last readings, and the size of the evidence."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glucoscope.model.arrays import Array, cover, minute_of_day, running_total, runs
from glucoscope.model.limits import LOW, SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.model.readings import Readings

_SPIKE_MGDL = 15
_NOISE_MGDL, _NOISE_TIMES_USUAL, _NOISE_WINDOW = 9, 3, 11
_FAILING_NOISE_MGDL, _FAILING_MIN, _DROPOUT_MIN = 7, 120, 45
_IDENTICAL_MIN, _JITTER_MIN, _LONG_JITTER_MIN, _RELEASE_MGDL = 40, 40, 150, 12
_ONE_STEP_MGDL = 2.4  # 0.1 mmol/L, with room for rounding
_SLEEP_MIN = (22 * 60, 8 * 60)
_DIP_MGDL, _CALM_MGDL, _SAME_LEVEL_MGDL = 30, 16, 35
_STEEP_SHARE = 0.8  # of the dip's depth within 15 minutes, on the way down and on the way up
_SLIDING_PER_MIN, _EDGE_MIN, _LONGEST_DIP_MIN = 0.7, 30, 75


@dataclass(frozen=True)
class Stretches:
    first: Array
    last: Array
    size: Array  # of the evidence


def bends(readings: Readings) -> tuple[Array, Array]:
    """How far each reading is off the line between evenly spaced neighbours (else 0), and a factor for slow sensors."""
    spacing = np.diff(readings.elapsed_min)
    even = (
        (readings.segment[2:] == readings.segment[:-2])
        & (np.abs(np.diff(spacing)) <= 0.3 * spacing[1:])
        & (spacing[1:] > 0)
    )
    off, slowness = np.zeros(len(readings)), np.ones(len(readings))
    off[1:-1] = -np.diff(readings.mgdl, 2) / 2 * even
    slowness[1:-1] = np.clip(spacing[1:] / 5, 1, 3)
    return off, slowness


def spikes(readings: Readings) -> Stretches:
    """One reading far off the curve through its neighbours, which bend the other way as the trace jumps and returns."""
    off, slowness = bends(readings)
    before, after = np.roll(off, 1), np.roll(off, -1)
    # Taking the neighbours' bends away leaves a true spike whole and cancels the rounded top of a real peak.
    sharp = (2 * off - before - after) / 3
    alone = (np.abs(off) >= np.abs(before)) & (np.abs(off) > np.abs(after)) & (off * before <= 0) & (off * after <= 0)
    found = np.flatnonzero(
        alone & (np.minimum(np.abs(sharp), 1.15 * np.abs(off)) >= _SPIKE_MGDL * slowness) & (off * sharp > 0)
    )
    return Stretches(found, found, off[found])


def noise(readings: Readings) -> Stretches:
    """A stretch that zigzags: the median bend is several times this sensor's usual one. One spike cannot do that."""
    off, slowness = bends(readings)
    size = np.abs(off) / slowness
    if len(size) < _NOISE_WINDOW or not size.any():
        return Stretches(*[np.zeros(0, int)] * 3)
    windows = sliding_window_view(size.astype(np.float32), _NOISE_WINDOW)
    middle = np.partition(windows, _NOISE_WINDOW // 2, axis=1)[:, _NOISE_WINDOW // 2]
    turns = running_total(off[1:] * off[:-1] < 0)
    zigzag = turns[_NOISE_WINDOW - 1 :] - turns[: 1 - _NOISE_WINDOW] >= _NOISE_WINDOW // 2
    # Sensors often zigzag and then drop out, so less evidence will do just before a gap.
    minutes = readings.elapsed_min
    dropouts = np.r_[minutes[:-1][np.diff(minutes) >= _DROPOUT_MIN], np.inf]
    failing = (dropouts[np.searchsorted(dropouts, minutes)] - minutes)[: len(middle)] <= _FAILING_MIN
    least = np.where(failing, _FAILING_NOISE_MGDL, _NOISE_MGDL).clip(min=_NOISE_TIMES_USUAL * np.median(size[size > 0]))
    starts = np.flatnonzero(zigzag & (middle >= least))
    starts = starts[readings.segment[starts] == readings.segment[starts + _NOISE_WINDOW - 1]]
    first, stops = runs(cover(len(size), starts, starts + _NOISE_WINDOW), readings.segment)
    total = running_total(np.abs(off))
    return Stretches(first, stops - 1, (total[stops] - total[first]) / (stops - first))


def stuck(readings: Readings) -> Stretches:
    """One value for 40 minutes; or a flicker between two, if it ends in a jump or lasts far longer than calm does."""
    mgdl, minutes = readings.mgdl, readings.elapsed_min
    free = (mgdl > SENSOR_FLOOR) & (mgdl < SENSOR_CEILING - 1)  # at its limit a sensor is flat for another reason
    steps, joined = np.abs(np.diff(mgdl)), (np.diff(readings.segment) == 0) & free[1:] & free[:-1]
    first, last = runs(joined & (steps == 0))
    # Slow sensors repeat a value by chance for longer, so the run must also be long in readings.
    identical = (minutes[last] - minutes[first] >= _IDENTICAL_MIN - 1) & (last - first >= 6)
    held = cover(len(mgdl), first[identical], last[identical] + 1)
    release = np.r_[steps * (np.diff(readings.segment) == 0), 0]
    first, last = runs(joined & (steps <= _ONE_STEP_MGDL))
    long = (minutes[last] - minutes[first] >= _JITTER_MIN - 1) & (last - first >= 8)
    for start, end in zip(first[long], last[long], strict=True):
        backwards = mgdl[start : end + 1][::-1]
        spread = np.maximum.accumulate(backwards) - np.minimum.accumulate(backwards)
        step = np.min(steps[start:end], initial=_ONE_STEP_MGDL, where=steps[start:end] > 0)
        start = end + 1 - np.searchsorted(spread, 1.35 * step, "right")
        length = minutes[end] - minutes[start]
        if length >= _LONG_JITTER_MIN or (
            length >= _JITTER_MIN - 1 and end - start >= 8 and release[end] >= _RELEASE_MGDL
        ):
            held[start : end + 1] = True
    first, stops = runs(held, readings.segment)
    return Stretches(first, stops - 1, release[stops - 1])


def compression(readings: Readings, treated_min: Array) -> Stretches:
    """In sleeping hours, from a calm trace, a steep fall to a low and as steep a return to about the same level.

    A low that was treated with food, as `treated_min` shows, was felt and is taken as real.
    """
    mgdl, minutes = readings.mgdl, readings.elapsed_min
    starts, stops = runs(mgdl < LOW, readings.segment)
    clock = minute_of_day(readings.time[starts])
    likely = ((clock >= _SLEEP_MIN[0]) | (clock < _SLEEP_MIN[1])) & (
        minutes[stops - 1] - minutes[starts] <= _LONGEST_DIP_MIN
    )
    likely &= np.searchsorted(treated_min, minutes[starts] - 10) == np.searchsorted(
        treated_min, minutes[stops - 1] + 10
    )
    found = []
    for start, stop in zip(starts[likely], stops[likely], strict=True):
        before, after = _edge(readings, start, -1), _edge(readings, stop - 1, 1)
        calm = slice(np.searchsorted(minutes, minutes[before] - 26), before + 1)
        depth = min(mgdl[before], mgdl[after]) - mgdl[start:stop].min()
        if depth < _DIP_MGDL or calm.start == before or np.ptp(mgdl[calm]) > _CALM_MGDL:
            continue
        dip = slice(before, after + 1)
        moves = np.interp(minutes[dip] + 15, minutes[dip], mgdl[dip]) - mgdl[dip]
        steep = min(-moves.min(), moves.max()) >= max(_DIP_MGDL, _STEEP_SHARE * depth)
        if steep and abs(mgdl[after] - mgdl[before]) <= _SAME_LEVEL_MGDL:
            found.append((before + 1, after - 1, depth))
    first, last, depths = np.array(found).reshape(-1, 3).T
    return Stretches(first.astype(int), last.astype(int), depths)


def _edge(readings: Readings, index: int, direction: int) -> int:
    """From the outermost low reading, climb outwards to where the slope ends."""
    mgdl, minutes, low = readings.mgdl, readings.elapsed_min, index
    while 0 <= index + direction < len(mgdl) and readings.segment[index + direction] == readings.segment[low]:
        outer = index + direction
        climbing = mgdl[outer] - mgdl[index] >= _SLIDING_PER_MIN * abs(minutes[outer] - minutes[index])
        if index != low and (not climbing or abs(minutes[outer] - minutes[low]) > _EDGE_MIN):
            break
        index = outer
    return index
