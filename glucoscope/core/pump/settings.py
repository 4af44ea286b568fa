"""A pump's settings by time of day."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import AT_MEAL, SNAPSHOT, TEMPORARY

_DECIMALS = 3


@dataclass(frozen=True)
class Schedule:
    """One setting through the day. Each value holds from its minute of the day until the next one's."""

    time: pd.Timestamp
    elapsed_min: float
    is_snapshot: bool  # read off the pump at `time`, so made at some moment before it
    from_min: tuple[float, ...]
    values: tuple[float, ...]
    at_meals: bool = False  # known only from what meals were dosed with, and NaN in the other hours

    def value_at(self, minute_of_day: Array) -> Array:
        """Before its first part, the last part of the day before still holds."""
        return np.array(self.values)[np.searchsorted(self.from_min, minute_of_day, "right") - 1]


def schedules_in(rows: pd.DataFrame) -> list[Schedule]:
    """From the rows of one setting. A schedule that only repeats the one before is no change."""
    schedules: list[Schedule] = []
    rows = rows.loc[rows.detail != AT_MEAL, ["time", "elapsed_min", "detail", "from_min", "value"]].fillna(
        {"from_min": 0}
    )
    is_temporary = rows.detail == TEMPORARY
    rows = rows[is_temporary | ~rows.elapsed_min.isin(rows.elapsed_min[is_temporary])]
    rows = rows.drop_duplicates(["elapsed_min", "from_min"], keep="last").sort_values(["elapsed_min", "from_min"])
    rows = rows.assign(value=rows.value.round(_DECIMALS))
    is_new_part = (rows.value.diff() != 0) | (rows.elapsed_min.diff() != 0)
    for elapsed_min, parts in rows[is_new_part].groupby("elapsed_min"):
        schedule = Schedule(
            time=parts.time.iloc[0],
            elapsed_min=float(elapsed_min),
            is_snapshot=parts.detail.iloc[0] == SNAPSHOT,
            from_min=tuple(parts.from_min.tolist()),
            values=tuple(parts.value.tolist()),
        )
        if not schedules or _content(schedules[-1]) != _content(schedule):
            schedules.append(schedule)
    return schedules


def _content(schedule: Schedule) -> tuple[tuple[float, ...], tuple[float, ...]]:
    return schedule.from_min, schedule.values
