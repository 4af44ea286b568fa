"""The baseline for fingersticks, which lie too far apart for the last one to say much."""

import pandas as pd

from glucoscope.forecast.task import Forecast, Model, Task


def forecast(task: Task) -> Forecast:
    medians = pd.Series(task.readings.mgdl).expanding().median().to_numpy()
    return Forecast(task.at_every_horizon(medians[task.origins]))


MODEL = Model("running-median", "Running median", "The median of all readings so far.", forecast, for_logs=True)
