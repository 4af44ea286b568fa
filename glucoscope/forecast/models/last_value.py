"""The baseline that every model has to beat."""

from glucoscope.forecast.task import Forecast, Model, Task


def forecast(task: Task) -> Forecast:
    return Forecast(task.at_every_horizon(task.now))


MODEL = Model("last-value", "Stays the same", "The last reading, carried forward.", forecast, for_logs=True)
