"""Finding where a device's clock was changed, and which readings fall in a repeated hour."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import MINUTE, Array, nearest, running_total
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import GAP_MIN
from glucoscope.core.offsets import Offsets
from glucoscope.core.rows import is_one_of, join_rows, make_rows_like

SMALLEST_CHANGE_MIN = 4  # less is drift
LARGEST_CHANGE_MIN = 26 * 60

_EPOCH = np.datetime64(0, "s")
_QUARTER_HOUR_MIN = 15
_HALF_HOUR_MIN = 30
_STEADY_STEPS = 2  # on each side of a change
_ROWS_A_STEP_BACK = 200  # a file with more steps back than one in this many is simply not in order
_JITTER_MIN = 2.5
_TWINS_COMPARED = 3
# A change that the file states, and one that its readings show, are the same if they are this close.
_SAME_CHANGE_APART_MIN = 12 * 60
_SAME_CHANGE_SIZE_MIN = 5


def with_clock_changes(rows: pd.DataFrame) -> pd.DataFrame:
    """What UTC offsets, a transmitter's counter or the rows' order show of the clock.

    `fold` then says whether each row is on the second pass through a repeated hour. Each change that the file does not
    state itself gets a row, in the place of the last row before it.
    """
    if rows.fold.to_numpy().any():  # the plain table says it all
        return rows
    found = _folds_and_changes(rows)
    if found is None:
        return rows
    fold, changes = found
    return join_rows([rows.assign(fold=fold), changes])


def _folds_and_changes(rows: pd.DataFrame) -> tuple[Array, pd.DataFrame] | None:
    """Apart from the joining, so that these working arrays are freed before all the rows are copied."""
    clock_min = _minutes(rows)
    offsets = _offsets(rows, clock_min)
    is_known = ~np.isnan(offsets)
    if not is_known.any() or np.ptp(offsets[is_known]) == 0:
        return None

    leading = Offsets.leading(rows.assign(offset_min=offsets))
    shifts = np.round(np.diff(leading.offset_min))
    changed = np.abs(shifts) >= SMALLEST_CHANGE_MIN
    if not changed.any():
        return None

    previous = np.searchsorted(leading.utc_min, clock_min - offsets) - 1
    latest_shown_min = np.maximum.accumulate(clock_min[leading.row])[np.maximum(previous, 0)]
    was_set_back = running_total(changed & (shifts < 0))[np.minimum(previous + 1, len(shifts))] > 0
    fold = is_known & (previous >= 0) & was_set_back & (clock_min <= latest_shown_min)

    before = rows.iloc[leading.row[:-1][changed]].assign(value=shifts[changed])
    before = before[~_is_stated(before, rows[rows.kind == Kind.CLOCK_CHANGE])]
    places = {name: before[name].array for name in ("time", "value", "offset_min", "file", "line", "place")}
    return fold.astype(np.int8), make_rows_like(before, {"kind": Kind.CLOCK_CHANGE.value, **places})


def _minutes(rows: pd.DataFrame) -> Array:
    return (rows.time.to_numpy() - _EPOCH) / MINUTE


def _is_stated(changes: pd.DataFrame, stated: pd.DataFrame) -> Array:
    stated = stated.sort_values("time")
    closest = nearest(_minutes(stated), _minutes(changes), _SAME_CHANGE_APART_MIN)
    stated_shifts = np.append(stated.value.to_numpy(), np.nan)  # the last stands for "none is close"
    return np.abs(stated_shifts[closest] - changes.value.to_numpy()) <= _SAME_CHANGE_SIZE_MIN


def _offsets(rows: pd.DataFrame, clock_min: Array) -> Array:
    """How far each row's clock is ahead of a steady one, in minutes, or NaN."""
    offsets = rows.offset_min.to_numpy(float, copy=True)
    if not np.isnan(offsets).all():
        return offsets
    is_sensor = is_one_of(rows.kind, Kind.SENSOR)
    counter_s = rows.device_s.to_numpy(float)[is_sensor]
    if np.isnan(counter_s).all():
        offsets[is_sensor] = _offsets_by_order(clock_min[is_sensor], rows.value.to_numpy()[is_sensor])
    else:
        offsets[is_sensor] = _offsets_by_counter(clock_min[is_sensor], counter_s)
    return offsets


def _offsets_by_counter(clock_min: Array, counter_s: Array) -> Array:
    """A transmitter counts seconds steadily, and starts again from zero when it is replaced."""
    by_clock = np.flatnonzero(~np.isnan(counter_s))
    by_clock = by_clock[np.argsort(clock_min[by_clock], kind="stable")]
    started_min = clock_min[by_clock] - counter_s[by_clock] / 60
    transmitter = running_total(np.abs(np.diff(started_min)) > LARGEST_CHANGE_MIN)
    order = np.argsort(transmitter * (np.ptp(counter_s[by_clock]) + 1) + counter_s[by_clock], kind="stable")
    by_counter = by_clock[order]

    # A clock is changed once, by whole quarter hours. Counters that restart or were edited jump in other ways.
    steps_min = np.diff(started_min[order])
    shifts_min = np.zeros(len(steps_min))
    jumps = np.flatnonzero(np.abs(steps_min) >= SMALLEST_CHANGE_MIN)
    far_from_next = np.diff(jumps, append=np.inf) > _STEADY_STEPS
    far_from_previous = np.diff(jumps, prepend=-np.inf) > _STEADY_STEPS
    jumps = jumps[far_from_next & far_from_previous]
    rounded_min = _QUARTER_HOUR_MIN * np.round(steps_min[jumps] / _QUARTER_HOUR_MIN)
    is_round = np.abs(steps_min[jumps] - rounded_min) < SMALLEST_CHANGE_MIN
    same_transmitter = transmitter[order[jumps]] == transmitter[order[jumps + 1]]
    was_running = np.abs(rounded_min) < counter_s[by_counter[jumps + 1]] / 60
    shifts_min[jumps] = np.where(is_round & same_transmitter & was_running, rounded_min, 0)

    offsets = np.full(len(clock_min), np.nan)
    offsets[by_counter] = running_total(shifts_min)
    return offsets


def _offsets_by_order(clock_min: Array, mgdl: Array) -> Array:
    """In a file that is otherwise in order, a step back by whole half hours onto other readings is a clock change."""
    steps = np.diff(clock_min)
    is_newest_first = (steps < 0).sum() > (steps > 0).sum()
    if is_newest_first:
        return _offsets_by_order(clock_min[::-1], mgdl[::-1])[::-1]
    offsets = np.zeros(len(clock_min))
    steps_back = np.flatnonzero(steps < 0)
    is_usual_step = (steps > 0) & (steps <= GAP_MIN)
    if not is_usual_step.any() or not 0 < len(steps_back) <= 1 + len(steps) / _ROWS_A_STEP_BACK:
        return offsets
    interval_min = np.median(steps[is_usual_step])
    for index in steps_back.tolist():
        jump_min = steps[index] - interval_min
        shift_min = _HALF_HOUR_MIN * np.round(jump_min / _HALF_HOUR_MIN)
        is_round = -LARGEST_CHANGE_MIN < shift_min < 0 and abs(jump_min - shift_min) <= _JITTER_MIN
        if is_round and _lands_on_other_readings(clock_min, mgdl, index, interval_min):
            offsets[index + 1 :] += shift_min
    return offsets


def _lands_on_other_readings(clock_min: Array, mgdl: Array, index: int, interval_min: float) -> bool:
    """With no earlier rows at their times, rows are just out of place. With equal ones, two exports overlap."""
    earlier = slice(max(0, index - LARGEST_CHANGE_MIN), index + 1)
    later = slice(index + 1, index + 1 + _TWINS_COMPARED)
    twins = nearest(clock_min[earlier], clock_min[later], interval_min / 2 + 0.5)
    if len(twins) < _TWINS_COMPARED or (twins < 0).any():
        return False
    return bool((mgdl[earlier][twins] != mgdl[later]).any())
