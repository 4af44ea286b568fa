"""The baseline for fingersticks, which lie too far apart for the last one to say much."""

import pandas as pd

from glucoscope.backtest.model import SENSORS_AND_LOGS, Forecast, Formula, Model
from glucoscope.backtest.task import Task
from glucoscope.core.language.message import Message


def forecast(task: Task) -> Forecast:
    medians = pd.Series(task.readings.mgdl).expanding().median().to_numpy()
    return Forecast(task.at_every_horizon(medians[task.origins]))


MODEL = Model(
    name="running-median",
    label=Message("Running median"),
    about=Message("The middle value (median) of all readings so far."),
    fit=Formula(forecast).fit,
    suits=SENSORS_AND_LOGS,
    colour="#b0703c",
    symbol="square",
    seconds=0.1,
)
