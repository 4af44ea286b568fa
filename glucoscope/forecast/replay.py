"""One moment of the test part, as it looked then and as it turned out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.analysis.absorption import on_board
from glucoscope.forecast.backtest import Result
from glucoscope.forecast.models.prophet_curve import curve_at
from glucoscope.forecast.task import Task
from glucoscope.model.arrays import DAY_MIN, Array, minute_of_day
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.period import Period

_BAND_DAYS = 14
_LEAST_SEEN = 0.04


@dataclass(frozen=True)
class Moment:
    task: Task
    place: int  # among the task's tested origins

    @classmethod
    def nearest(cls, task: Task, time: pd.Timestamp) -> "Moment":
        return cls(task, int(np.abs(task.tested_time - time.to_datetime64().astype("datetime64[s]")).argmin()))

    @classmethod
    def opening(cls, task: Task, period: Period) -> "Moment":
        """The latest moment of the period at which every outcome is known."""
        complete = np.isfinite(task.tested_outcomes).all(axis=1)
        inside = period.holds(task.tested_time)
        return cls(task, len(inside) - 1 - int((complete + 2 * inside)[::-1].argmax()))

    def stepped(self, steps: int) -> "Moment":
        """A step is a quarter of an hour of sensor readings, or one fingerstick."""
        stride = 1 if self.task.is_log else max(1, 15 // self.task.interval_min)
        return Moment(self.task, int(np.clip(self.place + steps * stride, 0, len(self.task.tested) - 1)))

    @property
    def origin(self) -> int:
        return int(self.task.tested[self.place])

    @property
    def time(self) -> pd.Timestamp:
        return pd.Timestamp(self.task.readings.time[self.origin])

    @property
    def mgdl(self) -> float:
        return float(self.task.readings.mgdl[self.origin])

    @property
    def due(self) -> Array:
        """The times that were forecast."""
        ahead_min = self.task.ahead_min(np.array([self.origin]))[0]
        return self.task.readings.time[self.origin] + (60 * ahead_min).astype("timedelta64[s]")

    @property
    def window(self) -> Period:
        before, after = (72, 4) if self.task.is_log else (4, 0.25)
        return Period(self.time - pd.Timedelta(hours=before), pd.Timestamp(self.due[-1]) + pd.Timedelta(hours=after))

    def tested_within(self, period: Period) -> Period:
        """What the period holds of the test part; all of it, if that leaves this moment out."""
        first = pd.Timestamp(self.task.readings.time[self.task.tested[0]])
        if period.start <= self.time < period.end:
            return Period(max(first, period.start), period.end)
        return Period(first, self.task.record.span.end)

    def on_board(self) -> tuple[float | None, float | None]:
        insulin, carbs = on_board(self.task.record, self.task.readings.elapsed_min[[self.origin]])
        return None if insulin is None else float(insulin[0]), None if carbs is None else float(carbs[0])


def day_ahead(moment: Moment, prophet: Result) -> tuple[Array, Array, Array]:
    """Prophet's next 24 hours, and their 80% and 95% bands from its errors in the 14 days up to the moment."""
    readings = moment.task.readings
    since = np.searchsorted(readings.elapsed_min, readings.elapsed_min[moment.origin] - _BAND_DAYS * DAY_MIN)
    past = readings.take(slice(int(since), moment.origin + 1))
    if len(past) < 10:
        raise TooLittleDataError("The two weeks before this moment hold too few readings for a band.")
    spread = np.quantile(past.mgdl - curve_at(prophet.curves, past.time), [0.1, 0.9, 0.025, 0.975])
    time = readings.time[moment.origin] + np.arange(0, DAY_MIN + 1, 15) * np.timedelta64(60, "s")
    mgdl = np.where(well_seen(moment.task, minute_of_day(time)), curve_at(prophet.curves, time), np.nan)
    return time, np.maximum(mgdl, 20), np.maximum(mgdl + spread[:, None], 20)


def well_seen(task: Task, minute: Array) -> Array:
    """Times of day with enough training readings in that hour and its neighbours. Elsewhere a fitted wave runs free."""
    by_hour = np.bincount(minute_of_day(task.readings.time[task.training]).astype(int) // 60, minlength=24)
    nearby = by_hour + np.roll(by_hour, 1) + np.roll(by_hour, -1)
    return nearby[minute.astype(int) // 60 % 24] >= _LEAST_SEEN * by_hour.sum()
