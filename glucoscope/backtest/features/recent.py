"""The last six hours of the trace. The divisors are each feature's usual size, in mg/dL."""

from itertools import pairwise

import numpy as np

from glucoscope.backtest.features.history import Columns, History, fading, lagged, span_name
from glucoscope.core.arrays import Array
from glucoscope.core.limits import LOW

LAGS_MIN = (0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 75, 90, 105, 120, 150, 180, 240, 300, 360)
USUAL_CHANGE_MGDL = {10: 10, 15: 14, 30: 24, 60: 38, 120: 55}  # over so many minutes

_EXTREMES_WITHIN_MIN = 180
_GAP_FADES_MIN = (20, 120, 720)


def usual_step_mgdl(minutes: int) -> float:
    return 3 * minutes**0.65


class RecentFeatures:
    def __init__(self, history: History) -> None:
        self.history = history

    def columns(self, origins: Array) -> Columns:
        ago = dict(zip(LAGS_MIN, lagged(self.history.readings, origins, LAGS_MIN).T, strict=True))
        yield from _level(ago[0])
        yield from _shape(ago)
        yield from self._last_readings(origins)

    def _last_readings(self, origins: Array) -> Columns:
        history = self.history
        yield "slope", history.slope[origins] / 6
        yield "slope_before", history.slope[np.maximum(origins - 1, 0)] / 6
        yield "spacing", np.minimum(history.spacing_min[origins], 30) / 10 - 1
        for fade_min in _GAP_FADES_MIN:
            yield f"after_gap_{span_name(fade_min)}", fading(history.since_gap_min[origins], fade_min)


def _level(now: Array) -> Columns:
    yield "level", (now - 150) / 60
    yield "log_level", np.log(now / 140) / 0.4
    yield "near_low", np.exp((LOW - np.maximum(now, 55)) / 25)


def _shape(ago: dict[int, Array]) -> Columns:
    """`ago` holds the glucose of so many minutes before."""
    now = ago[0]
    for later, earlier in pairwise(LAGS_MIN):
        yield f"step_{later}_{earlier}m", (ago[later] - ago[earlier]) / usual_step_mgdl(earlier - later)
    for minutes, usual in USUAL_CHANGE_MGDL.items():
        yield f"change_{minutes}m", (now - ago[minutes]) / usual
    yield "bend", (ago[0] - 2 * ago[5] + ago[10]) / 4
    yield "bend_before", (ago[5] - 2 * ago[10] + ago[15]) / 4
    lately = np.array([mgdl for lag, mgdl in ago.items() if lag <= _EXTREMES_WITHIN_MIN])
    yield "under_peak", (lately.max(axis=0) - now) / 50
    yield "over_trough", (now - lately.min(axis=0)) / 50
