"""Prophet's curve, shown only where the readings hold it in place. Elsewhere a fitted wave runs free."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from glucoscope.backtest.calibration.bands import QUANTILES, WINDOW_DAYS, can_calibrate
from glucoscope.backtest.estimators.rhythm import DAY_GRID_MIN, Rhythm
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.replay import Moment
from glucoscope.backtest.split import Split
from glucoscope.backtest.task import METER_RANGE_MGDL
from glucoscope.core.arrays import DAY_MIN, MINUTE, Array, minute_of_day
from glucoscope.core.errors import Unavailable

_LEAST_SEEN = 0.04  # the share of the training readings that an hour and its two neighbours must hold
_NEAR_A_READING_MIN = 60


@dataclass(frozen=True)
class DayAhead:
    """The 24 hours after a moment, with bands from Prophet's errors in the two weeks up to it. NaN where not shown."""

    start: pd.Timestamp
    time: Array
    mgdl: Array
    bands: Array
    lowest: float
    highest: float
    width80: float
    has_gaps: bool

    @classmethod
    def of(cls, moment: Moment, rhythm: Rhythm) -> Self:
        readings = moment.split.readings
        since = np.searchsorted(readings.elapsed_min, moment.task.elapsed_min[0] - WINDOW_DAYS * DAY_MIN)
        past = readings.take(slice(int(since), moment.task.origins[0] + 1))
        time = moment.task.time[0] + DAY_GRID_MIN * MINUTE
        seen = _well_seen(moment.split, minute_of_day(time))
        mgdl = np.where(seen, rhythm.at(time), np.nan)
        _require_possible(mgdl[seen])
        spread = np.quantile(past.mgdl - rhythm.at(past.time), QUANTILES)
        if not can_calibrate(moment.split, past.elapsed_min):
            spread[:] = np.nan
        bands = np.clip(mgdl + spread[:, None], *METER_RANGE_MGDL)
        return cls(
            start=moment.time,
            time=time,
            mgdl=mgdl,
            bands=bands,
            lowest=float(np.nanmin(mgdl)),
            highest=float(np.nanmax(mgdl)),
            width80=float(np.mean((bands[1] - bands[0])[seen])),
            has_gaps=not seen.all(),
        )


@dataclass(frozen=True)
class Components:
    """The trend through the training part, and the two waves. NaN where not shown."""

    trend_time: Array
    trend: Array
    daily: Array  # on DAY_GRID_MIN
    weekly: Array | None  # on WEEK_GRID_MIN
    daily_span: float
    daily_peak_min: int
    has_gaps: bool

    @classmethod
    def of(cls, split: Split, rhythm: Rhythm) -> Self:
        seen = _well_seen(split, DAY_GRID_MIN)
        daily = np.where(seen, rhythm.daily, np.nan)
        _require_possible(rhythm.trend)
        _require_within_readings(split, daily[seen])
        if rhythm.weekly is not None:
            _require_within_readings(split, rhythm.weekly)
        return cls(
            trend_time=rhythm.bends,
            trend=rhythm.trend,
            daily=daily,
            weekly=rhythm.weekly,
            daily_span=float(np.ptp(daily[seen])),
            daily_peak_min=int(DAY_GRID_MIN[np.nanargmax(daily)]),
            has_gaps=not seen.all(),
        )


def _well_seen(split: Split, minute: Array) -> Array:
    """Times of day that have a training reading near, and enough of them in that hour and its neighbours."""
    trained_min = minute_of_day(split.training.task.time).astype(int)
    by_hour = np.bincount(trained_min // 60, minlength=24)
    nearby = by_hour + np.roll(by_hour, 1) + np.roll(by_hour, -1)
    enough = nearby[minute.astype(int) // 60 % 24] >= _LEAST_SEEN * len(trained_min)
    apart_min = np.abs(minute[:, None] - np.unique(trained_min))
    nearest_min = np.minimum(apart_min, DAY_MIN - apart_min).min(axis=1)
    return enough & (nearest_min <= _NEAR_A_READING_MIN)


def _require_possible(mgdl: Array) -> None:
    lowest, highest = METER_RANGE_MGDL
    if mgdl.min() < lowest or mgdl.max() > highest:
        raise Unavailable(Reason.CURVE_RUNS_AWAY)


def _require_within_readings(split: Split, wave: Array) -> None:
    """A wave that spans more than all the readings do describes none of them."""
    if np.ptp(wave) > np.ptp(split.known.mgdl) + 1:
        raise Unavailable(Reason.CURVE_RUNS_AWAY)
