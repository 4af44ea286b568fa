"""The baseline that every model has to beat."""

from glucoscope.backtest.model import SENSORS_AND_LOGS, Forecast, Formula, Model
from glucoscope.backtest.task import Task
from glucoscope.core.language.message import Message


def forecast(task: Task) -> Forecast:
    return Forecast(task.at_every_horizon(task.now))


MODEL = Model(
    name="last-value",
    # Translators: the name of a model. Sentences quote it as “stays the same”.
    label=Message("Stays the same"),
    about=Message("It simply guesses that glucose stays at the last reading."),
    fit=Formula(forecast).fit,
    suits=SENSORS_AND_LOGS,
    colour="#8391a7",
    symbol="circle",
    seconds=0.1,
)
