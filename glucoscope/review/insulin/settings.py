"""A pump's settings by time of day, and when they changed."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import SETTING_KINDS, Kind
from glucoscope.core.period import Period
from glucoscope.core.pump.meal_ratios import MealRatios
from glucoscope.core.pump.settings import Schedule
from glucoscope.core.record import Record
from glucoscope.review.reasons import Reason


@dataclass(frozen=True)
class SettingChange:
    kind: Kind
    before: Schedule
    after: Schedule

    @property
    def differences(self) -> pd.DataFrame:
        """`before`, `after` and `until_min`, by the minute of the day from which they differ in this way."""
        table = _by_time_of_day({"before": self.before, "after": self.after})
        table["until_min"] = np.r_[table.index[1:], DAY_MIN]
        return table[table.before != table.after].dropna()


@dataclass(frozen=True)
class Settings:
    in_force: dict[Kind, Schedule]
    changes: tuple[SettingChange, ...]  # in the whole record, the latest first
    seen_later: bool  # the files show them only after the period

    @property
    def table(self) -> pd.DataFrame:
        """A column for each setting, by the minute of the day from which the row holds. NaN is not known."""
        return _by_time_of_day({kind.value: schedule for kind, schedule in self.in_force.items()})

    @property
    def last_seen(self) -> pd.Timestamp:
        return max(schedule.time for schedule in self.in_force.values())


def settings(record: Record, period: Period) -> Settings:
    """Those in force at the period's end. A pump is often read only when it is uploaded, which may be later."""
    histories = {kind: record.schedules(kind) for kind in SETTING_KINDS}
    histories = {kind: history for kind, history in histories.items() if history}
    meal_ratios = MealRatios(record.events(Kind.CARB_RATIO))
    if not histories and not meal_ratios:
        raise Unavailable(Reason.NO_SETTINGS)

    in_force = {}
    changes = []
    for kind, history in histories.items():
        so_far = [schedule for schedule in history if schedule.time < period.end]
        in_force[kind] = so_far[-1] if so_far else history[0]
        for before, after in pairwise(history):
            changes.append(SettingChange(kind, before, after))
    if meal_ratios:
        at_meals = [SettingChange(Kind.CARB_RATIO, before, after) for before, after in meal_ratios.changes]
        if _is_unknown_or_outdated(in_force.get(Kind.CARB_RATIO), at_meals, period.end):
            in_force[Kind.CARB_RATIO] = meal_ratios.as_of(period.end)
        changes = _each_once(changes, at_meals)
    changes.sort(key=lambda change: change.after.elapsed_min, reverse=True)
    seen_later = any(schedule.time >= period.end for schedule in in_force.values())
    return Settings(in_force, tuple(changes), seen_later)


def _is_unknown_or_outdated(stated: Schedule | None, at_meals: list[SettingChange], moment: pd.Timestamp) -> bool:
    if stated is None:
        return True
    earlier, later = sorted([stated.time, moment])
    return any(earlier <= change.before.time and change.after.time <= later for change in at_meals)


def _each_once(stated: list[SettingChange], at_meals: list[SettingChange]) -> list[SettingChange]:
    """A profile dates a change better than meals do, and meals date it better than an upload does."""
    ratios = [change for change in stated if change.kind is Kind.CARB_RATIO]
    kept = [change for change in stated if change.kind is not Kind.CARB_RATIO]
    for change in ratios:
        since = change.before.time if change.after.is_snapshot else change.after.time
        same = [
            seen
            for seen in at_meals
            if seen.before.time <= change.after.time and since <= seen.after.time and _steps(seen) <= _steps(change)
        ]
        if not change.after.is_snapshot or set().union(*map(_steps, same)) != _steps(change):
            kept.append(change)
            at_meals = [seen for seen in at_meals if seen not in same]
    return [*kept, *at_meals]


def _steps(change: SettingChange) -> set[tuple[float, float]]:
    differences = change.differences
    return set(zip(differences.before, differences.after, strict=True))


def _by_time_of_day(schedules: dict[str, Schedule]) -> pd.DataFrame:
    minutes = np.unique([0, *(minute for schedule in schedules.values() for minute in schedule.from_min)])
    return pd.DataFrame({name: schedule.value_at(minutes) for name, schedule in schedules.items()}, index=minutes)
