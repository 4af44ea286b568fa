from glucoscope.forecast.split import SensorSplit
from glucoscope.model.arrays import Array


def recalibrated(split: SensorSplit, p_low: Array) -> Array:
    return p_low
