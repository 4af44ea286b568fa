"""Prophet: a linear trend with daily and weekly seasons, in mg/dL. It does not look at the latest reading."""

import logging

import numpy as np
import pandas as pd

from glucoscope.forecast.task import Forecast, Model, Task
from glucoscope.model.arrays import DAY_MIN, MINUTE, Array, minute_of_day

TREND, DAILY, WEEKLY = "Trend", "Time of day", "Day of week"

_MOST_FITTED = 3_000
_GRID_MIN = 15
_MONDAY = np.datetime64("2024-01-01T00:00:00")


def forecast(task: Task) -> Forecast:
    task.require(10)
    time = task.readings.time
    fitted = np.arange(task.split) if task.is_log else task.training[:: -(-len(task.training) // _MOST_FITTED)]
    curves = _fit(time[fitted], task.readings.mgdl[fitted], time.max() + np.timedelta64(2, "D"))
    due = time[task.origins, None] + (task.ahead_min(task.origins) * 60).astype("timedelta64[s]")
    return Forecast(curve_at(curves, due), curves=curves)


def curve_at(curves: dict[str, tuple[Array, Array]], time: Array) -> Array:
    """Prophet's fitted value at any time, from its three components."""
    minutes = (time - _MONDAY) / MINUTE
    trend_time, trend = curves[TREND]
    daily = np.interp(minute_of_day(time), *curves[DAILY])
    return (
        np.interp(minutes, (trend_time - _MONDAY) / MINUTE, trend)
        + daily
        + np.interp(minutes % (7 * DAY_MIN), *curves[WEEKLY])
    )


def _fit(time: Array, mgdl: Array, until: np.datetime64) -> dict[str, tuple[Array, Array]]:
    for name in ("prophet", "prophet.plot", "cmdstanpy"):
        logging.getLogger(name).disabled = True
    from prophet import Prophet

    # A week of readings cannot show a weekly pattern, and fitting one to less makes the forecast run away.
    weekly = bool(np.ptp(time) >= np.timedelta64(14, "D"))
    model = Prophet(daily_seasonality=True, weekly_seasonality=weekly, yearly_seasonality=False, uncertainty_samples=0)
    model.fit(pd.DataFrame({"ds": time.astype("datetime64[ns]"), "y": mgdl}), seed=0)
    minutes = np.arange(0, 7 * DAY_MIN + 1, _GRID_MIN)
    week = model.predict(pd.DataFrame({"ds": pd.Timestamp(_MONDAY) + pd.to_timedelta(minutes, unit="min")}))
    # The trend is straight between its change points.
    bends = np.unique(np.r_[time.min(), np.asarray(model.changepoints, "datetime64[s]"), time.max(), until])
    trend = model.predict(pd.DataFrame({"ds": bends.astype("datetime64[ns]")})).trend
    first_day = minutes <= DAY_MIN
    return {
        TREND: (bends, trend.to_numpy()),
        DAILY: (minutes[first_day], week.daily.to_numpy()[first_day]),
        WEEKLY: (minutes, week.weekly.to_numpy() if weekly else np.zeros(len(minutes))),
    }


ABOUT = "A trend with daily and weekly patterns. It ignores the latest readings, so it suits the day ahead."
MODEL = Model("prophet", "Prophet", ABOUT, forecast, for_logs=True)
