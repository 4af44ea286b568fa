"""The level against the last hours and weeks, how this person's glucose behaves, and the time."""

import numpy as np

from glucoscope.backtest.features.history import FORTNIGHT_MIN, WEEK_MIN, Columns, History, day_waves, span_name
from glucoscope.core.arrays import DAY_MIN, Array, is_weekend
from glucoscope.core.limits import LOW

LEVEL_WINDOWS_MIN = (180, 480, DAY_MIN, 3 * DAY_MIN, FORTNIGHT_MIN)

_ROUGHNESS_WINDOWS_MIN = (45, 180, DAY_MIN, WEEK_MIN)
_CARRY_LAGS_MIN = (30, 60)
_TREND_MIN = 15
_HARMONICS = 4


class Carry:
    """How much of a signal has carried on into this person's glucose in the last two weeks, by least squares."""

    def __init__(self, history: History, name: str, signal: Array) -> None:
        self.name = name
        self.signal = signal
        self._squares = history.trailing(signal**2)
        self._products = {lag: history.trailing(history.carried_on(signal, lag) / 35) for lag in _CARRY_LAGS_MIN}

    def columns(self, origins: Array) -> Columns:
        squares = self._squares.mean(origins, FORTNIGHT_MIN) + 0.05
        for lag, products in self._products.items():
            gain = 2 * products.mean(origins, FORTNIGHT_MIN) / squares
            yield f"{self.name}_gain_{lag}m", gain
            yield f"{self.name}_carried_{lag}m", gain * self.signal[origins]


class ContextFeatures:
    def __init__(self, history: History) -> None:
        self.history = history
        self._speed = history.trailing(np.abs(history.slope))
        self._jerk = history.trailing(np.abs(np.diff(history.slope, prepend=0)))
        self._spacing = history.trailing(np.minimum(history.spacing_min, 15))
        self._low = history.trailing(history.mgdl < LOW)
        day_mean, _ = history.levels.over(np.arange(len(history.mgdl)), DAY_MIN)
        self._carries = (
            Carry(history, "trend", history.change_over(_TREND_MIN) / _TREND_MIN),
            Carry(history, "away", (history.mgdl - day_mean) / 50),
        )

    def columns(self, origins: Array) -> Columns:
        history = self.history
        for window in LEVEL_WINDOWS_MIN:
            mean, spread = history.levels.over(origins, window)
            yield f"over_mean_{span_name(window)}", (history.mgdl[origins] - mean) / 50
            yield f"spread_{span_name(window)}", spread / 25 - 1.5
        for window in _ROUGHNESS_WINDOWS_MIN:
            yield f"speed_{span_name(window)}", np.log(self._speed.mean(origins, window) / 4 + 0.1)
            yield f"jerk_{span_name(window)}", np.log(self._jerk.mean(origins, window) / 3 + 0.1)
        yield "usual_spacing", self._spacing.mean(origins, WEEK_MIN) / 5 - 1.5
        yield "usually_low", np.sqrt(self._low.mean(origins, WEEK_MIN)) * 5 - 1
        history_min = history.minutes[origins] - history.minutes[0]
        yield "history", np.minimum(history_min, FORTNIGHT_MIN) / WEEK_MIN - 1
        for carry in self._carries:
            yield from carry.columns(origins)
        time = history.readings.time[origins]
        yield from day_waves(time, _HARMONICS).items()
        yield "weekend", is_weekend(time)
