"""How much, and how lately, this person has been low."""

import numpy as np

from glucoscope.backtest.features.history import FORTNIGHT_MIN, Columns, History, fading, since_latest, span_name
from glucoscope.core.arrays import DAY_MIN, Array, minute_of_day
from glucoscope.core.limits import LOW, NIGHT_ENDS_MIN

_WINDOWS_MIN = (DAY_MIN, 3 * DAY_MIN, FORTNIGHT_MIN, 60 * DAY_MIN)
_LOW_FADES_MIN = (90, 480, 3 * DAY_MIN)
_NEARLY_LOW_MGDL = 85


class LowFeatures:
    def __init__(self, history: History) -> None:
        low = history.mgdl < LOW
        nearly_low = history.mgdl < _NEARLY_LOW_MGDL
        night = minute_of_day(history.readings.time) < NIGHT_ENDS_MIN
        self.history = history
        self._low_min = history.minutes[low]
        self._shares = {
            "low": history.trailing(low),
            "night_low": history.trailing(low & night),
            "night_nearly_low": history.trailing(nearly_low & night),
        }

    def columns(self, origins: Array) -> Columns:
        for name, share in self._shares.items():
            for window in _WINDOWS_MIN:
                yield f"{name}_share_{span_name(window)}", 6 * np.sqrt(share.mean(origins, window)) - 0.7
        age_min = since_latest(self._low_min, self.history.minutes[origins])
        for fade_min in _LOW_FADES_MIN:
            yield f"after_low_{span_name(fade_min)}", 2 * fading(age_min, fade_min)
