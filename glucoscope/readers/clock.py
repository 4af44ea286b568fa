"""Finding where a device's clock was changed, and which readings fall in a repeated hour."""

import numpy as np
import pandas as pd

from glucoscope.model.arrays import MINUTE, Array, nearest
from glucoscope.model.limits import GAP_MIN
from glucoscope.model.merge import already_in
from glucoscope.model.rows import join_rows, make_rows

SMALLEST_CHANGE_MIN = 4  # less is drift
LARGEST_CHANGE_MIN = 26 * 60
_EPOCH = np.datetime64(0, "s")


def with_clock_changes(rows: pd.DataFrame) -> pd.DataFrame:
    """Add a clock_change row for each change that UTC offsets, a transmitter's counter or the rows' order shows."""
    if rows.fold.any():
        return make_rows(rows)
    clock_min = (rows.time.to_numpy() - _EPOCH) / MINUTE
    is_sensor = (rows.kind == "sensor").to_numpy()
    offsets = rows.offset_min.to_numpy(float, copy=True)
    if np.isnan(offsets).all():
        counter_s = rows.device_s.to_numpy(float)[is_sensor]
        by_counter = (~np.isnan(counter_s)).any()
        evidence = counter_s if by_counter else rows.value.to_numpy()[is_sensor]
        offsets[is_sensor] = (_counter_offsets if by_counter else _order_offsets)(clock_min[is_sensor], evidence)
    # Devices can disagree about the zone, so the sensor's clock is the one that counts.
    leading = np.flatnonzero(~np.isnan(offsets) & (is_sensor | ~is_sensor.any()))
    leading = leading[np.argsort(clock_min[leading] - offsets[leading], kind="stable")]
    shifts = np.round(np.diff(offsets[leading]))
    changed = np.abs(shifts) >= SMALLEST_CHANGE_MIN
    if not changed.any():
        return make_rows(rows)
    steady_min = clock_min - offsets
    passed = np.searchsorted(steady_min[leading], steady_min) - 1
    latest_shown = np.maximum.accumulate(clock_min[leading])[np.maximum(passed, 0)]
    fold = (passed >= 0) & (clock_min <= latest_shown) & ~np.isnan(offsets)
    fold &= np.r_[0, np.cumsum(changed & (shifts < 0)), 0][np.minimum(passed + 1, len(shifts))] > 0
    before = rows.iloc[leading[:-1][changed]]
    changes = make_rows(
        {"time": before.time, "kind": "clock_change", "value": shifts[changed]}
        | {"file": before.file.to_numpy(), "line": before.line.to_numpy()}
    )
    stated = make_rows(rows.assign(fold=fold))
    return join_rows([stated, changes[~already_in(stated[stated.kind == "clock_change"], changes)]])


def _counter_offsets(clock_min: Array, counter_s: Array) -> Array:
    """A transmitter counts seconds steadily, and starts again from zero when it is replaced."""
    offsets = np.full(len(clock_min), np.nan)
    known = np.flatnonzero(~np.isnan(counter_s))
    known = known[np.argsort(clock_min[known], kind="stable")]
    started_min = clock_min[known] - counter_s[known] / 60
    transmitter = np.r_[0, np.cumsum(np.abs(np.diff(started_min)) > LARGEST_CHANGE_MIN)]
    order = np.lexsort((counter_s[known], transmitter))
    steps = np.diff(started_min[order])
    jumps = np.abs(steps) >= SMALLEST_CHANGE_MIN
    # A clock is changed once, by whole quarter hours. Counters that restart or were edited jump in other ways.
    alone = np.convolve(np.pad(jumps, 2), np.ones(5), "valid")[: len(jumps)] == 1
    shifts = 15 * np.round(steps / 15)
    changed = alone & (np.abs(steps - shifts) < SMALLEST_CHANGE_MIN) & (np.diff(transmitter[order]) == 0)
    changed &= np.abs(shifts) < counter_s[known[order]][1:] / 60
    offsets[known[order]] = np.r_[0, np.cumsum(np.where(changed, shifts, 0))]
    return offsets


def _order_offsets(clock_min: Array, mgdl: Array) -> Array:
    """In a file that is otherwise in order, a step back by whole half hours onto other readings is a clock change."""
    offsets = np.zeros(len(clock_min))
    steps = np.diff(clock_min)
    if (steps < 0).sum() > (steps > 0).sum():
        return _order_offsets(clock_min[::-1], mgdl[::-1])[::-1]
    back = np.flatnonzero(steps < 0)
    steady = (steps > 0) & (steps <= GAP_MIN)
    if not steady.any() or len(back) > 1 + len(steps) / 200:
        return offsets
    interval = np.median(steps[steady])
    for index in back:
        shift = 30 * np.round((steps[index] - interval) / 30)
        if not -LARGEST_CHANGE_MIN < shift < 0 or abs(steps[index] - interval - shift) > 2.5:
            continue
        earlier = slice(max(0, index - LARGEST_CHANGE_MIN), index + 1)
        later = slice(index + 1, index + 4)
        twins = nearest(clock_min[earlier], clock_min[later], interval / 2 + 0.5)
        # No twins: rows out of place. Equal twins: two overlapping exports pasted together.
        if len(twins) == 3 and (twins >= 0).all() and (mgdl[earlier][twins] != mgdl[later]).any():
            offsets[index + 1 :] += shift
    return offsets
