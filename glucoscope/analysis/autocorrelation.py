"""How a reading relates to later ones. Pairs are made by time, so that a gap shifts nothing."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from glucoscope.analysis.soundness import require_one_trace
from glucoscope.model.arrays import DAY_MIN, Array
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.readings import Readings

SERIES = {"levels": "Levels", "logs": "Logs", "changes": "Changes"}
RELATED = 0.3

_FEWEST_PAIRS = 10
_BLOCK_MIN = 2**15


class Series(StrEnum):
    LEVELS = "levels"
    LOGS = "logs"
    CHANGES = "changes"


@dataclass(frozen=True)
class Lags:
    """Times are taken to the minute. Two readings are a lag apart if they are within its window of that."""

    step_min: int
    count: int
    window_min: tuple[int, int]

    @classmethod
    def suiting(cls, readings: Readings, is_log: bool) -> "Lags":
        if is_log:
            return cls(240, 42, (-120, 119))
        slack = min(2, (readings.interval_min - 1) // 2)
        return cls(readings.interval_min, 900, (-slack, slack))

    @property
    def minutes(self) -> Array:
        return self.step_min * np.arange(1, self.count + 1)


@dataclass(frozen=True)
class Autocorrelation:
    lag_min: Array
    r: Array  # Pearson's, over that lag's pairs; NaN with fewer than ten
    pairs: Array

    @property
    def related_for_min(self) -> float | None:
        """The first lag at which r is under 0.3."""
        weak = self.lag_min[self.r < RELATED]
        return float(weak[0]) if len(weak) else None

    @property
    def at_one_day(self) -> float:
        return float(np.r_[self.r[self.lag_min == DAY_MIN], np.nan][0])


@dataclass(frozen=True)
class Pairs:
    lag_min: int
    then: Array
    now: Array
    time: Array  # of the later reading
    r: float


def autocorrelation(readings: Readings, lags: Lags, series: str = "levels") -> Autocorrelation:
    require_one_trace(readings)
    minute, values, _ = _series(readings, series, lags)
    reach = int(lags.minutes[-1]) + lags.window_min[1]
    sums = np.cumsum(_lagged_sums(minute, values - values.mean() if len(values) else values, reach), axis=1)
    n, x, y, xx, yy, xy = sums[:, lags.minutes + lags.window_min[1]] - sums[:, lags.minutes + lags.window_min[0] - 1]
    n = np.round(n)
    spread_x, spread_y = n * xx - x**2, n * yy - y**2
    usable = (n >= _FEWEST_PAIRS) & (np.minimum(spread_x, spread_y) > 1e-7 * n**2)
    if not usable.any():
        raise TooLittleDataError(f"No lag has {_FEWEST_PAIRS} pairs of readings that differ.")
    r = (n * xy - x * y) / np.sqrt(np.where(usable, spread_x * spread_y, np.nan))
    return Autocorrelation(lags.minutes, np.clip(r, -1, 1), n.astype(int))


def pairs_at(readings: Readings, lags: Lags, lag: int, series: str = "levels") -> Pairs:
    """The pairs behind one point of the curve."""
    minute, values, time = _series(readings, series, lags)
    first = np.searchsorted(minute, minute + lag * lags.step_min + lags.window_min[0])
    counts = np.searchsorted(minute, minute + lag * lags.step_min + lags.window_min[1], "right") - first
    earlier = np.repeat(np.arange(len(minute)), counts)
    later = np.arange(len(earlier)) + (first - np.cumsum(counts) + counts)[earlier]
    then, now = values[earlier], values[later]
    if len(then) < _FEWEST_PAIRS or not np.ptp(then) or not np.ptp(now):
        raise TooLittleDataError(f"Only {len(then)} pairs of readings are this far apart; {_FEWEST_PAIRS} are needed.")
    x, y = then - then.mean(), now - now.mean()
    return Pairs(lag * lags.step_min, then, now, time[later], float(x @ y / np.sqrt((x @ x) * (y @ y))))


def _series(readings: Readings, series: str, lags: Lags) -> tuple[Array, Array, Array]:
    minute = np.round(readings.elapsed_min).astype(int)
    if series != "changes":
        return minute, np.log(readings.mgdl) if series == "logs" else readings.mgdl, readings.time
    # A sensor's change never spans a gap or a missed reading; a log's is simply from one fingerstick to the next.
    kept = (np.diff(readings.segment) == 0) & (np.diff(minute) <= 1.5 * lags.step_min) | (lags.step_min > 15)
    return minute[1:][kept], np.diff(readings.mgdl)[kept], readings.time[1:][kept]


def _lagged_sums(minute: Array, values: Array, reach: int) -> Array:
    """For each distance in minutes: the count and the sums of x, y, x², y² and xy. By FFT, a block at a time."""
    spectrum = np.zeros((6, _BLOCK_MIN // 2 + 1), complex)
    length, start = _BLOCK_MIN - reach, 0
    while start < len(minute):
        stop, beyond = np.searchsorted(minute, minute[start] + np.array([length, _BLOCK_MIN]))
        place, nearby = minute[start:beyond] - minute[start], values[start:beyond]
        grids = np.array([np.bincount(place, weights, _BLOCK_MIN) for weights in (None, nearby, nearby**2)], float)
        later = np.fft.rfft(grids)
        earlier = np.fft.rfft(grids[:, :length], _BLOCK_MIN).conj()
        spectrum += earlier[[0, 1, 0, 2, 0, 1]] * later[[0, 0, 1, 0, 2, 1]]
        start = stop
    return np.fft.irfft(spectrum)[:, : reach + 1]
