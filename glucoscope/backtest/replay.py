"""One moment of the test part, as it looked then and as it turned out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from glucoscope.backtest.model import Effect
from glucoscope.backtest.results import Result
from glucoscope.backtest.split import SensorSplit, Split
from glucoscope.backtest.task import Task
from glucoscope.core.arrays import Array
from glucoscope.core.period import Period
from glucoscope.review.glucose.absorption import on_board

_STEP_MIN = 15
# How much is shown before the moment, and after its last forecast.
_SENSOR_MARGINS = (pd.Timedelta(hours=4), pd.Timedelta(minutes=15))
_LOG_MARGINS = (pd.Timedelta(days=3), pd.Timedelta(hours=4))


@dataclass(frozen=True)
class PointForecast:
    """What one model said at one moment for one horizon. NaN for a missing forecast, band or outcome."""

    horizon_min: int | None
    mgdl: float
    low80: float
    high80: float
    p_low: float | None
    effects: dict[Effect, float]
    real: float


@dataclass(frozen=True)
class Moment:
    split: Split
    place: int  # among the tested origins

    @classmethod
    def nearest(cls, split: Split, time: pd.Timestamp) -> Self:
        wanted = time.to_datetime64().astype("datetime64[s]")
        return cls(split, int(np.abs(split.tested.time - wanted).argmin()))

    @classmethod
    def opening(cls, split: Split, chosen: Array) -> Self:
        """The latest of the chosen moments, if possible one at which every outcome is known."""
        complete = np.isfinite(split.outcomes).all(axis=1)
        for candidates in (chosen & complete, chosen, complete):
            if candidates.any():
                return cls(split, int(np.flatnonzero(candidates)[-1]))
        return cls(split, len(chosen) - 1)

    def steps_around(self, count: int) -> list[pd.Timestamp]:
        """In order: this moment's time, and up to so many steps each way, of a quarter of an hour or one fingerstick.

        They go by the clock, since a moment is asked for by its time, and an hour that repeats would lead in a circle.
        """
        stride = max(1, _STEP_MIN // self.split.interval_min) if isinstance(self.split, SensorSplit) else 1
        times = np.sort(pd.unique(self.split.tested.time))  # `np.unique` takes ten times as long
        places = np.searchsorted(times, self.task.time[0]) + stride * np.arange(-count, count + 1)
        return [pd.Timestamp(time) for time in times[np.unique(places.clip(0, len(times) - 1))]]

    @cached_property
    def task(self) -> Task:
        return self.split.tested.take(slice(self.place, self.place + 1))

    @property
    def time(self) -> pd.Timestamp:
        return pd.Timestamp(self.task.time[0])

    @property
    def mgdl(self) -> float:
        return float(self.task.now[0, 0])

    @property
    def due(self) -> Array:
        """The times that were forecast."""
        return self.task.due[0]

    @property
    def window(self) -> Period:
        before, after = _SENSOR_MARGINS if isinstance(self.split, SensorSplit) else _LOG_MARGINS
        return Period(self.time - before, pd.Timestamp(self.due[-1]) + after)

    def tested_within(self, period: Period) -> Period:
        """What the period holds of the test part; all of it, if that leaves this moment out."""
        first = pd.Timestamp(self.split.tested.time[0])
        if period.start <= self.time < period.end:
            return Period(max(first, period.start), period.end)
        return Period(first, Period.day_of(pd.Timestamp(self.split.readings.time[-1])).end)

    def forecast_by(self, result: Result, column: int) -> PointForecast:
        where = (self.place, column)
        low80, high80, _, _ = result.bands(*where)
        return PointForecast(
            horizon_min=self.split.horizons_min[column],
            mgdl=float(result.mgdl[where]),
            low80=low80,
            high80=high80,
            p_low=None if result.p_low is None else float(result.p_low[where]),
            effects={effect: float(mgdl[where]) for effect, mgdl in result.parts.items()},
            real=float(self.split.outcomes[where]),
        )

    def on_board(self) -> tuple[float | None, float | None]:
        """Mealtime insulin (U) and carbs (g) still to act. None where the record has no such entries."""
        insulin, carbs = on_board(self.split.record, self.task.elapsed_min)
        return _only(insulin), _only(carbs)


def _only(amounts: Array | None) -> float | None:
    return None if amounts is None else float(amounts[0])
