"""The baseline for fingersticks, which lie too far apart for the last one to say much."""

import pandas as pd

from glucoscope.backtest.model import SENSORS_AND_LOGS, Forecast, Model, Rule
from glucoscope.backtest.task import Task


def forecast(task: Task) -> Forecast:
    medians = pd.Series(task.readings.mgdl).expanding().median().to_numpy()
    return Forecast(task.at_every_horizon(medians[task.origins]))


MODEL = Model(
    name="running-median",
    label="Running median",
    about="The median of all readings so far.",
    fit=Rule(forecast).fit,
    suits=SENSORS_AND_LOGS,
    colour="#b0703c",
    symbol="square",
    seconds=0.1,
)
