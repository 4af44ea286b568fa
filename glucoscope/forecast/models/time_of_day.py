"""The default for fingerstick logs: a median of earlier readings, weighted by recency and nearness in time of day."""

import numpy as np

from glucoscope.forecast.task import Forecast, Task
from glucoscope.model.arrays import DAY_MIN, Array, minute_of_day
from glucoscope.model.limits import LOW

_NEAR_MIN = 90
_ANY_TIME = 0.06  # the weight left to readings from the other end of the day
_HALF_LIFE_MIN = 21 * DAY_MIN
_MOST_EARLIER = 1_000
_CARRY, _CARRY_FADES_MIN = 0.35, 360  # how much of the last reading's surprise is still there at the next
_LOW_PRIOR, _PRIOR_WEIGHT = 0.05, 2.0


def forecast(task: Task) -> Forecast:
    readings = task.readings
    clock = minute_of_day(readings.time)

    def weights(earlier: slice, due: int) -> Array:
        apart = np.abs(clock[earlier] - clock[due])
        nearness = np.exp(-0.5 * (np.minimum(apart, DAY_MIN - apart) / _NEAR_MIN) ** 2) + _ANY_TIME
        ages = readings.elapsed_min[earlier.stop - 1] - readings.elapsed_min[earlier]
        return nearness * 0.5 ** (ages / _HALF_LIFE_MIN)

    rows = []
    for origin, ahead in zip(task.origins, task.ahead_min(task.origins)[:, 0], strict=True):
        earlier = slice(max(0, origin - _MOST_EARLIER), origin + 1)
        values, for_next = readings.mgdl[earlier], weights(earlier, origin + 1)
        usual = _median(values, for_next)
        surprise = readings.mgdl[origin] - _median(values, weights(earlier, origin))
        spread = np.average(np.abs(values - usual), weights=for_next) + 5
        p_low = (for_next @ (values < LOW) + _LOW_PRIOR * _PRIOR_WEIGHT) / (for_next.sum() + _PRIOR_WEIGHT)
        rows.append((usual + _CARRY * np.exp(-ahead / _CARRY_FADES_MIN) * surprise, spread, p_low))
    mgdl, scale, p_lows = np.array(rows).T[:, :, None]
    return Forecast(mgdl, scale, p_lows)


def _median(values: Array, weights: Array) -> float:
    """The mean of the middle weighted quantiles, which is steadier than the median alone."""
    return float(np.quantile(values, [0.35, 0.425, 0.5, 0.575, 0.65], weights=weights, method="inverted_cdf").mean())
