"""The trace in the person's own measure, so that what is learned of wide swings also serves narrow ones."""

from itertools import pairwise

import numpy as np

from glucoscope.backtest.features.context import LEVEL_WINDOWS_MIN
from glucoscope.backtest.features.history import FORTNIGHT_MIN, Columns, History, lagged, span_name
from glucoscope.backtest.features.recent import LAGS_MIN, USUAL_CHANGE_MGDL, usual_step_mgdl
from glucoscope.core.arrays import DAY_MIN, Array

_LEAST_SPREAD_MGDL = 8
_SMOOTHNESS_WINDOWS_MIN = (360, 3 * DAY_MIN)


class RelativeFeatures:
    def __init__(self, history: History) -> None:
        slope_before = np.r_[0, history.slope[:-1]]
        self.history = history
        self._slope_squares = history.trailing(history.slope**2)
        self._slope_products = history.trailing(history.slope * slope_before)

    def columns(self, origins: Array) -> Columns:
        pace = self.history.pace[origins]
        ago = dict(zip(LAGS_MIN, lagged(self.history.readings, origins, LAGS_MIN).T, strict=True))
        now = ago[0]
        yield "pace", 2 * np.log(pace)
        for later, earlier in pairwise(LAGS_MIN):
            yield (
                f"paced_step_{later}_{earlier}m",
                (ago[later] - ago[earlier]) / usual_step_mgdl(earlier - later) / pace,
            )
        for minutes, usual in USUAL_CHANGE_MGDL.items():
            yield f"paced_change_{minutes}m", (now - ago[minutes]) / usual / pace
        for window in LEVEL_WINDOWS_MIN:
            mean, _ = self.history.levels.over(origins, window)
            yield f"paced_over_mean_{span_name(window)}", (now - mean) / 50 / pace
        mean, spread = self.history.levels.over(origins, FORTNIGHT_MIN)
        yield "standard_score", (now - mean) / np.maximum(spread, _LEAST_SPREAD_MGDL)
        yield "paced_spread", spread / 50 / pace - 1
        # Near 1 for a sensor that smooths its readings, and near 0 for one whose last step is mostly noise.
        for window in _SMOOTHNESS_WINDOWS_MIN:
            smoothness = self._slope_products.mean(origins, window) / (self._slope_squares.mean(origins, window) + 0.5)
            yield f"smoothness_{span_name(window)}", 4 * smoothness - 2
            yield f"smooth_slope_{span_name(window)}", smoothness * self.history.slope[origins] / pace / 3
