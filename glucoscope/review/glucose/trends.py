"""The long view: figures by day, week or month, and every hour of every day."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, minute_of_day
from glucoscope.core.limits import ENOUGH_WEAR, Target
from glucoscope.core.period import Period
from glucoscope.core.readings import Readings
from glucoscope.review.glucose.daily import Step, by_step, shares_by_row
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.ranges import Shares
from glucoscope.review.scope import Scope

_HOURS = 24


@dataclass(frozen=True)
class PeriodSummary:
    """One day, week or month. It has a sensor's figures if it has any of its readings, and else the fingersticks'."""

    period: Period
    shares: Shares
    mean_mgdl: float
    wear: float | None  # None for fingersticks
    fingersticks: int
    lows: int
    dose: float | None  # the mean total of its complete days

    @property
    def is_thin(self) -> bool:
        if self.wear is None:
            return self.fingersticks < self.period.days
        return self.wear < ENOUGH_WEAR


@dataclass(frozen=True)
class HourMap:
    dates: Array
    mgdl: Array  # dates × hours, NaN where there is no reading


def summaries(
    scope: Scope, step: Step, first_weekday: int, low_starts: pd.Series, daily_totals: pd.Series
) -> tuple[PeriodSummary, ...]:
    def start_of(times: pd.Series | pd.Index, steps_on: int = 0) -> Array:
        return step.start_of(times.to_numpy("datetime64[D]"), steps_on, first_weekday)

    sensor = scope.part.select(scope.record.sensor.within(scope.period))
    on_sensor = by_step(sensor, step, scope.target, first_weekday)
    by_meter = by_step(scope.fingersticks, step, scope.target, first_weekday)
    table = pd.concat([on_sensor, by_meter[~by_meter.index.isin(on_sensor.index)]]).sort_index()
    low_counts = pd.Series(start_of(low_starts)).value_counts()
    doses = daily_totals.groupby(start_of(daily_totals.index)).mean().dropna()

    result = []
    for row, end, shares in zip(table.itertuples(), start_of(table.index, 1), shares_by_row(table), strict=True):
        period = Period(row.Index, pd.Timestamp(end))
        has_sensor = row.Index in on_sensor.index
        summary = PeriodSummary(
            period=period,
            shares=shares,
            mean_mgdl=row.mean,
            wear=min(100, 100 * row.weight / scope.part.minutes_in(period)) if has_sensor else None,
            fingersticks=0 if has_sensor else round(row.weight),
            lows=int(low_counts.get(row.Index, 0)),
            dose=doses.get(row.Index),
        )
        result.append(summary)
    return tuple(result)


def hour_map(readings: Readings, target: Target) -> HourMap:
    """Each hour's mean. A mean would hide a low, so an hour with a low reading has its lowest."""
    dates = np.arange(readings.day.min(), readings.day.max() + np.timedelta64(1, "D"))
    cell = (readings.day - dates[0]).astype(int) * _HOURS + (minute_of_day(readings.time) // 60).astype(int)
    cells = len(dates) * _HOURS
    weight = np.bincount(cell, readings.weight_min, cells)
    mean = np.bincount(cell, readings.weight_min * readings.mgdl, cells) / np.where(weight > 0, weight, np.nan)
    lowest = np.full(cells, np.inf)
    np.minimum.at(lowest, cell, readings.mgdl)
    return HourMap(dates, np.where(Side.LOW.out_of_range(lowest, target), lowest, mean).reshape(-1, _HOURS))
