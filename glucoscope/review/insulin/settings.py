"""A pump's settings by time of day, and when they changed."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import SETTING_KINDS, Kind
from glucoscope.core.limits import ENOUGH_DAYS
from glucoscope.core.period import DAY, Period
from glucoscope.core.pump.settings import Schedule
from glucoscope.core.record import Record
from glucoscope.review.reasons import Reason


@dataclass(frozen=True)
class SettingChange:
    kind: Kind
    before: Schedule
    after: Schedule
    compared: Period | None  # the days after it, as many as have a like stretch of the record before them

    @property
    def differences(self) -> pd.DataFrame:
        """`before`, `after` and `until_min`, by the minute of the day from which they differ in this way."""
        table = _by_time_of_day({"before": self.before, "after": self.after})
        table["until_min"] = np.r_[table.index[1:], DAY_MIN]
        return table[table.before != table.after]


@dataclass(frozen=True)
class Settings:
    in_force: dict[Kind, Schedule]
    changes: tuple[SettingChange, ...]  # in the whole record, the latest first
    seen_later: bool  # the files show them only after the period

    @property
    def table(self) -> pd.DataFrame:
        """A column for each setting, by the minute of the day from which the row holds."""
        return _by_time_of_day({kind.value: schedule for kind, schedule in self.in_force.items()})

    @property
    def last_seen(self) -> pd.Timestamp:
        return max(schedule.time for schedule in self.in_force.values())


def settings(record: Record, period: Period) -> Settings:
    """Those in force at the period's end. A pump is often read only when it is uploaded, which may be later."""
    histories = {kind: record.schedules(kind) for kind in SETTING_KINDS}
    histories = {kind: history for kind, history in histories.items() if history}
    if not histories:
        raise Unavailable(Reason.NO_SETTINGS)

    in_force = {}
    changes = []
    for kind, history in histories.items():
        so_far = [schedule for schedule in history if schedule.time < period.end]
        in_force[kind] = so_far[-1] if so_far else history[0]
        for before, after in pairwise(history):
            changes.append(SettingChange(kind, before, after, _days_to_compare(record.span, after.time)))
    changes.sort(key=lambda change: change.after.elapsed_min, reverse=True)
    seen_later = any(schedule.time >= period.end for schedule in in_force.values())
    return Settings(in_force, tuple(changes), seen_later)


def _days_to_compare(span: Period, change: pd.Timestamp) -> Period | None:
    days = min(ENOUGH_DAYS, (span.end - change) // DAY, (change - span.start) // DAY)
    return Period(change, change + days * DAY) if days >= 1 else None


def _by_time_of_day(schedules: dict[str, Schedule]) -> pd.DataFrame:
    minutes = np.unique([0, *(minute for schedule in schedules.values() for minute in schedule.from_min)])
    return pd.DataFrame({name: schedule.value_at(minutes) for name, schedule in schedules.items()}, index=minutes)
