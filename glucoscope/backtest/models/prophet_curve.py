"""Prophet: a linear trend with daily and weekly seasons, in mg/dL. It does not look at the latest reading."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from glucoscope.backtest.estimators.rhythm import DAY_GRID_MIN, MONDAY, WEEK_GRID_MIN, Rhythm
from glucoscope.backtest.model import SENSORS_AND_LOGS, Forecast, Model
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.task import Task, Training
from glucoscope.core.arrays import MINUTE, Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.language.message import Message
from glucoscope.jobs.scratch import mark_scratch

# A wave that was seen less than twice cannot be told from the trend, and both run away.
FEWEST_DAYS = 2
# With fewer, the trend is also kept flat: it would follow the last day or two, out to impossible values.
FEWEST_DAYS_FOR_WEEKS = 14

_FEWEST_EXAMPLES = 10
_MOST_FITTED = 3_000


@dataclass(frozen=True)
class ProphetCurve:
    rhythm: Rhythm

    @classmethod
    def fit(cls, training: Training) -> Self:
        training.require(_FEWEST_EXAMPLES)
        fitted = training.thinned(_MOST_FITTED).task
        days = np.ptp(fitted.time) / np.timedelta64(1, "D")
        if days < FEWEST_DAYS:
            raise Unavailable(Reason.TOO_FEW_DAYS, needed=FEWEST_DAYS, hours=int(days * 24))
        return cls(_fit_rhythm(fitted.time, fitted.now[:, 0], has_weeks=bool(days >= FEWEST_DAYS_FOR_WEEKS)))

    def predict(self, task: Task) -> Forecast:
        return Forecast(self.rhythm.at(task.due), rhythm=self.rhythm)


def load_prophet() -> Any:
    for name in ("prophet", "prophet.plot", "cmdstanpy"):
        logging.getLogger(name).disabled = True
    import cmdstanpy
    from prophet import Prophet

    mark_scratch(Path(cmdstanpy._TMPDIR))  # Stan gets the readings as a file in there
    return Prophet


def _fit_rhythm(time: Array, mgdl: Array, has_weeks: bool) -> Rhythm:
    prophet = load_prophet()(
        growth="linear" if has_weeks else "flat",
        daily_seasonality=True,
        weekly_seasonality=has_weeks,
        yearly_seasonality=False,
        uncertainty_samples=0,
    )
    prophet.fit(_frame(time).assign(y=mgdl), seed=0)
    bends = np.unique(np.r_[time.min(), np.asarray(prophet.changepoints, "datetime64[s]"), time.max()])
    return Rhythm(
        bends=bends,
        trend=_component(prophet, "trend", bends),
        daily=_component(prophet, "daily", MONDAY + DAY_GRID_MIN * MINUTE),
        weekly=_component(prophet, "weekly", MONDAY + WEEK_GRID_MIN * MINUTE) if has_weeks else None,
    )


def _component(prophet: Any, name: str, time: Array) -> Array:
    return prophet.predict(_frame(time))[name].to_numpy()


def _frame(time: Array) -> pd.DataFrame:
    return pd.DataFrame({"ds": time.astype("datetime64[ns]")})


MODEL = Model(
    name="prophet",
    label=Message("Prophet"),
    about=Message("A trend with daily and weekly patterns. It ignores the latest readings, so it suits the day ahead."),
    fit=ProphetCurve.fit,
    suits=SENSORS_AND_LOGS,
    colour="#c99a06",
    symbol="star",
    seconds=1,
)
