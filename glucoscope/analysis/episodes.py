"""Low and high episodes by the 2023 consensus rules."""

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array, runs
from glucoscope.model.limits import GAP_MIN, STANDARD, VERY_HIGH, VERY_LOW, Target
from glucoscope.model.readings import Readings
from glucoscope.model.record import Record

_QUALIFYING_MIN = 15 - 0.75  # three five-minute readings, whose times wobble by seconds
_EXTENDED_MIN = 120
DOSE_BEFORE_MIN, MEAL_BEFORE_MIN, LONG_ACTING_BEFORE_MIN = 360, 360, 1440


def episode_spans(readings: Readings, beyond: Array) -> tuple[Array, Array]:
    """First and last reading of each episode.

    It starts with 15 minutes past the limit and ends before 15 minutes back inside it, or at a gap of over 20 minutes.
    """
    piece = np.r_[0, np.cumsum(np.diff(readings.elapsed_min) > GAP_MIN)][: len(readings)]
    starts, stops = runs(beyond, piece)
    if not len(starts):
        return starts, stops
    recovered = _minutes(readings, stops[:-1], starts[1:]) >= _QUALIFYING_MIN
    group = np.r_[0, np.cumsum(recovered | (piece[starts[1:]] != piece[stops[:-1] - 1]))]
    qualifying = np.flatnonzero(_minutes(readings, starts, stops) >= _QUALIFYING_MIN)
    groups, first = np.unique(group[qualifying], return_index=True)
    return starts[qualifying[first]], stops[np.searchsorted(group, groups, "right") - 1] - 1


def episodes(readings: Readings, target: Target = STANDARD) -> pd.DataFrame:
    """Level 1 episodes in time order. `level` is 2 where one holds a level 2 episode."""
    mgdl = readings.mgdl
    sides = (
        ("low", mgdl < target.low, mgdl < VERY_LOW, np.minimum),
        ("high", mgdl > target.high, mgdl > VERY_HIGH, np.maximum),
    )
    found = []
    for side, beyond, far_beyond, extreme in sides:
        first, last = episode_spans(readings, beyond)
        severe, _ = episode_spans(readings, far_beyond)
        starts, stops = runs(beyond if side == "low" else far_beyond, readings.segment)
        lengths = _minutes(readings, starts, stops)
        long = starts[lengths > _EXTENDED_MIN + 0.75 if side == "low" else lengths >= _EXTENDED_MIN - 0.75]
        edges = np.column_stack([first, last + 1]).ravel()
        columns = {
            "side": side,
            "start": readings.time[first],
            "end": readings.time[last],
            "start_min": readings.elapsed_min[first],
            "length_min": _minutes(readings, first, last + 1),
            "extreme_mgdl": extreme.reduceat(np.r_[mgdl, 0], edges)[::2] if len(first) else mgdl[:0],
            "level": 1 + (np.searchsorted(severe, last, "right") > np.searchsorted(severe, first)),
            "extended": np.searchsorted(long, last, "right") > np.searchsorted(long, first),
        }
        found.append(pd.DataFrame(columns))
    return pd.concat(found).sort_values("start_min", ignore_index=True)


def low_fingersticks(readings: Readings, target: Target) -> pd.DataFrame:
    """A log cannot show how long a low lasted, so each low reading stands for one."""
    low = readings.take(readings.mgdl < target.low)
    return pd.DataFrame({"side": "low", "start": low.time, "start_min": low.elapsed_min, "extreme_mgdl": low.mgdl})


def with_what_came_before(found: pd.DataFrame, record: Record) -> pd.DataFrame:
    """Add the latest dose, long-acting dose and meal before each episode, and how long before; NaN where none."""
    doses = record.events("bolus", "insulin")
    lookups = {
        "dose": (doses[doses.detail != "automatic"], DOSE_BEFORE_MIN),
        "long_acting": (record.events("long_acting"), LONG_ACTING_BEFORE_MIN),
        "meal": (record.events("carbs"), MEAL_BEFORE_MIN),
    }
    found = found.copy()
    for name, (events, window_min) in lookups.items():
        # Entries in the same minute, such as a meal bolus and its correction, are one.
        amounts = events.value.groupby(np.floor(events.elapsed_min)).sum()
        latest = np.searchsorted(amounts.index, np.floor(found.start_min))  # not one logged with the reading itself
        ago = found.start_min - np.r_[-np.inf, amounts.index][latest]
        found[name] = np.where(ago <= window_min, np.r_[np.nan, amounts][latest], np.nan)
        found[f"{name}_ago_min"] = ago.where(ago <= window_min)
    return found


def _minutes(readings: Readings, starts: Array, stops: Array) -> Array:
    return readings.elapsed_min[stops - 1] + readings.weight_min[stops - 1] - readings.elapsed_min[starts]
