"""The baseline that every model has to beat."""

from glucoscope.backtest.model import SENSORS_AND_LOGS, Forecast, Model, Rule
from glucoscope.backtest.task import Task


def forecast(task: Task) -> Forecast:
    return Forecast(task.at_every_horizon(task.now))


MODEL = Model(
    name="last-value",
    label="Stays the same",
    about="The last reading, carried forward.",
    fit=Rule(forecast).fit,
    suits=SENSORS_AND_LOGS,
    colour="#8391a7",
    symbol="circle",
    seconds=0.1,
)
