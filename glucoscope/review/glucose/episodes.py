"""Low and high episodes by the 2023 consensus rules."""

from enum import StrEnum

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, cover, runs
from glucoscope.core.limits import GAP_MIN, STANDARD, VERY_HIGH, VERY_LOW, Target
from glucoscope.core.readings import Readings

EPISODE_MIN = 15
EXTENDED_MIN = 120

_WOBBLE_MIN = 0.75  # a sensor's times stray by seconds


class Side(StrEnum):
    LOW = "low"
    HIGH = "high"

    def out_of_range(self, mgdl: Array, target: Target) -> Array:
        return mgdl < target.low if self is Side.LOW else mgdl > target.high

    def far_out(self, mgdl: Array) -> Array:
        return mgdl < VERY_LOW if self is Side.LOW else mgdl > VERY_HIGH


def episode_spans(readings: Readings, beyond: Array) -> tuple[Array, Array]:
    """The first and the last reading of each episode.

    It starts with 15 minutes past the limit and ends before 15 minutes back inside it, or at a gap of over 20 minutes.
    """
    piece = np.cumsum(np.diff(readings.elapsed_min, prepend=-np.inf) > GAP_MIN)
    starts, stops = runs(beyond, piece)
    if not len(starts):
        return starts, stops

    # Runs past the limit form one group until a recovery or a gap parts them.
    recovered = _minutes(readings, stops[:-1], starts[1:]) >= EPISODE_MIN - _WOBBLE_MIN
    after_gap = piece[starts[1:]] != piece[starts[:-1]]
    group = np.r_[0, np.cumsum(recovered | after_gap)]

    long_runs = np.flatnonzero(_minutes(readings, starts, stops) >= EPISODE_MIN - _WOBBLE_MIN)
    groups, first_long = np.unique(group[long_runs], return_index=True)
    last_run = np.searchsorted(group, groups, "right") - 1
    return starts[long_runs[first_long]], stops[last_run] - 1


def inside_episodes(readings: Readings, beyond: Array) -> Array:
    first, last = episode_spans(readings, beyond)
    return cover(len(readings), first, last + 1)


def count_brief_dips(readings: Readings, target: Target) -> int:
    """Spells under the range that were too short to be an episode."""
    is_low = Side.LOW.out_of_range(readings.mgdl, target)
    starts, _ = runs(is_low & ~inside_episodes(readings, is_low), readings.segment)
    return len(starts)


def find_episodes(readings: Readings, side: Side, target: Target = STANDARD) -> pd.DataFrame:
    """Level 1 episodes in time order. `level` is 2 where one holds a level 2 episode."""
    first, last = episode_spans(readings, side.out_of_range(readings.mgdl, target))
    level_2_starts, _ = episode_spans(readings, side.far_out(readings.mgdl))
    columns = {
        "side": side.value,
        "start": readings.time[first],
        "end": readings.time[last],
        "start_min": readings.elapsed_min[first],
        "length_min": _minutes(readings, first, last + 1),
        "extreme_mgdl": _extremes(readings.mgdl, first, last, side),
        "level": np.where(_hold_any(first, last, level_2_starts), 2, 1),
        "extended": _hold_any(first, last, _extended_starts(readings, side, target)),
    }
    return pd.DataFrame(columns)


def low_fingersticks(log: Readings, target: Target) -> pd.DataFrame:
    """In the columns of episodes. A fingerstick cannot show how long a low lasted, and a meter's Lo has no value."""
    lows = log.take(Side.LOW.out_of_range(log.mgdl, target))
    columns = {
        "side": Side.LOW.value,
        "start": lows.time,
        "end": lows.time,
        "start_min": lows.elapsed_min,
        "length_min": np.nan,
        "extreme_mgdl": np.where(np.isfinite(lows.mgdl), lows.mgdl, np.nan),
        "level": np.where(Side.LOW.far_out(lows.mgdl), 2, 1),
        "extended": False,
    }
    return pd.DataFrame(columns)


def _extended_starts(readings: Readings, side: Side, target: Target) -> Array:
    """An extended low is more than two hours low, and an extended high at least two hours very high."""
    if side is Side.LOW:
        starts, stops = runs(side.out_of_range(readings.mgdl, target), readings.segment)
        return starts[_minutes(readings, starts, stops) > EXTENDED_MIN + _WOBBLE_MIN]
    starts, stops = runs(side.far_out(readings.mgdl), readings.segment)
    return starts[_minutes(readings, starts, stops) >= EXTENDED_MIN - _WOBBLE_MIN]


def _extremes(mgdl: Array, first: Array, last: Array, side: Side) -> Array:
    further = np.minimum if side is Side.LOW else np.maximum
    edges = np.column_stack([first, last + 1]).ravel()
    padded = np.r_[mgdl, 0]  # the last edge may lie just past the end
    return further.reduceat(padded, edges)[::2]


def _hold_any(first: Array, last: Array, indices: Array) -> Array:
    return np.searchsorted(indices, last, "right") > np.searchsorted(indices, first)


def _minutes(readings: Readings, starts: Array, stops: Array) -> Array:
    ends_min = readings.elapsed_min[stops - 1] + readings.weight_min[stops - 1]
    return ends_min - readings.elapsed_min[starts]
