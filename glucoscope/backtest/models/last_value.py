"""The baseline that every model has to beat."""

from glucoscope.backtest.model import N_, SENSORS_AND_LOGS, Forecast, Formula, Model
from glucoscope.backtest.task import Task


def forecast(task: Task) -> Forecast:
    return Forecast(task.at_every_horizon(task.now))


MODEL = Model(
    name="last-value",
    label=N_("Stays the same"),
    about=N_("The last reading, carried forward."),
    fit=Formula(forecast).fit,
    suits=SENSORS_AND_LOGS,
    colour="#8391a7",
    symbol="circle",
    seconds=0.1,
)
