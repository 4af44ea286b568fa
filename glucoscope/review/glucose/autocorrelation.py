"""How a reading relates to later ones. Pairs are made by time, so that a gap shifts nothing."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.readings import Readings, SensorTrace
from glucoscope.review.reasons import Reason
from glucoscope.review.spans import expand

RELATED = 0.3
SENSOR_LAGS = 900
LOG_LAGS = 42
LOG_LAG_MIN = 240

RHYTHM_RISE = 0.1  # the least by which r at one day tops the dips on either side
RHYTHM_DAYS = 7

_FEWEST_PAIRS = 10
_FEWEST_RHYTHM_PAIRS = 30
_MOST_SLACK_MIN = 2
_BLOCK_MIN = 2**15


class Series(StrEnum):
    LEVELS = "levels"
    LOGS = "logs"
    CHANGES = "changes"


class Rhythm(Enum):
    SHOWN = auto()
    NOT_SHOWN = auto()
    UNTOLD = auto()


@dataclass(frozen=True)
class Lags:
    """Times are taken to the minute. Two readings are a lag apart if they miss it by no more than these margins."""

    step_min: int
    count: int
    early_min: int
    late_min: int

    @classmethod
    def suiting(cls, readings: Readings) -> "Lags":
        if isinstance(readings, SensorTrace):
            slack_min = min(_MOST_SLACK_MIN, (readings.interval_min - 1) // 2)
            return cls(readings.interval_min, SENSOR_LAGS, slack_min, slack_min)
        return cls(LOG_LAG_MIN, LOG_LAGS, LOG_LAG_MIN // 2, LOG_LAG_MIN // 2 - 1)

    @property
    def minutes(self) -> Array:
        return self.step_min * np.arange(1, self.count + 1)


@dataclass(frozen=True)
class Autocorrelation:
    lag_min: Array
    r: Array  # Pearson's, over that lag's pairs; NaN with fewer than ten
    pairs: Array
    days: int  # that have readings

    @property
    def related_for_min(self) -> float | None:
        """The first lag at which r is under 0.3."""
        weak_lags = self.lag_min[self.r < RELATED]
        return float(weak_lags[0]) if len(weak_lags) else None

    @property
    def first_lag_min(self) -> float:
        """The shortest lag that has pairs enough."""
        return float(self.lag_min[np.isfinite(self.r)][0])

    @property
    def first_r(self) -> float:
        return float(self.r[np.isfinite(self.r)][0])

    @property
    def at_one_day(self) -> float | None:
        r = self.r[(self.lag_min == DAY_MIN) & np.isfinite(self.r)]
        return float(r[0]) if len(r) else None

    @property
    def lowest_r(self) -> float:
        return float(np.nanmin(self.r))

    @property
    def rhythm(self) -> Rhythm:
        """A peak of related readings at one day, beyond the noise of so few pairs. A slow drift has no peak."""
        r = self.at_one_day
        pairs = self.pairs[self.lag_min == DAY_MIN].sum()
        if r is None:
            return Rhythm.UNTOLD
        if round(r, 2) < RELATED:  # as it is shown
            return Rhythm.NOT_SHOWN
        if self.days < RHYTHM_DAYS or pairs < _FEWEST_RHYTHM_PAIRS:
            return Rhythm.UNTOLD
        dips = (self._lowest_between(DAY_MIN / 4, DAY_MIN), self._lowest_between(DAY_MIN, 7 * DAY_MIN / 4))
        stands_out = r - max(dips) >= RHYTHM_RISE and r * np.sqrt(pairs) > 2
        return Rhythm.SHOWN if stands_out else Rhythm.NOT_SHOWN

    def _lowest_between(self, from_min: float, to_min: float) -> float:
        return float(np.nanmin(self.r[(self.lag_min >= from_min) & (self.lag_min <= to_min)]))


@dataclass(frozen=True)
class Pairs:
    """Values are in mg/dL, also where r is that of their logarithms."""

    lag: int
    lag_min: int
    then: Array
    now: Array
    time: Array  # of the later reading
    r: float


@dataclass(frozen=True)
class _Values:
    minute: Array
    value: Array
    time: Array


def autocorrelation(readings: Readings, series: Series = Series.LEVELS) -> Autocorrelation:
    lags = Lags.suiting(readings)
    values = _values(readings, series, lags)
    up_to_distance = np.cumsum(_sums_by_distance(values, int(lags.minutes[-1]) + lags.late_min), axis=1)
    by_lag = up_to_distance[:, lags.minutes + lags.late_min] - up_to_distance[:, lags.minutes - lags.early_min - 1]

    n, x, y, xx, yy, xy = by_lag
    n = np.round(n)
    spread_x = n * xx - x**2
    spread_y = n * yy - y**2
    varies = np.minimum(spread_x, spread_y) > 1e-7 * n**2
    usable = (n >= _FEWEST_PAIRS) & varies
    if not usable.any():
        raise Unavailable(Reason.FEW_PAIRS_AT_ANY_LAG, needed=_FEWEST_PAIRS)
    r = (n * xy - x * y) / np.sqrt(np.where(usable, spread_x * spread_y, np.nan))
    days = len(np.unique(values.minute // DAY_MIN))
    return Autocorrelation(lags.minutes, np.clip(r, -1, 1), n.astype(int), days)


def pairs_at(readings: Readings, lag: int, series: Series = Series.LEVELS) -> Pairs:
    """The pairs behind one point of the curve. A lag beyond its ends is the nearest that it has."""
    lags = Lags.suiting(readings)
    lag = int(np.clip(lag, 1, lags.count))
    values = _values(readings, series, lags)
    due = values.minute + lag * lags.step_min
    earlier, later = expand(
        np.searchsorted(values.minute, due - lags.early_min),
        np.searchsorted(values.minute, due + lags.late_min, "right"),
    )
    if len(earlier) < _FEWEST_PAIRS:
        raise Unavailable(Reason.FEW_PAIRS_AT_LAG, needed=_FEWEST_PAIRS, pairs=len(earlier))
    then = values.value[earlier]
    now = values.value[later]
    if not np.ptp(then) or not np.ptp(now):
        raise Unavailable(Reason.ALL_READINGS_ALIKE)
    r = float(np.corrcoef(then, now)[0, 1])
    if series is Series.LOGS:
        then, now = np.exp(then), np.exp(now)
    return Pairs(lag, lag * lags.step_min, then, now, values.time[later], r)


def _values(readings: Readings, series: Series, lags: Lags) -> _Values:
    minute = np.round(readings.elapsed_min).astype(int)
    if series is Series.LEVELS:
        return _Values(minute, readings.mgdl, readings.time)
    if series is Series.LOGS:
        return _Values(minute, np.log(readings.mgdl), readings.time)

    # A sensor's change never spans a gap or a missed reading; a log's is simply from one fingerstick to the next.
    later = np.arange(1, len(readings))
    if isinstance(readings, SensorTrace):
        later = later[(np.diff(readings.segment) == 0) & (np.diff(minute) <= 1.5 * lags.step_min)]
    return _Values(minute[later], readings.mgdl[later] - readings.mgdl[later - 1], readings.time[later])


def _sums_by_distance(values: _Values, reach_min: int) -> Array:
    """For each distance in minutes: the count and the sums of x, y, x², y² and xy. By FFT, a block at a time."""
    minute = values.minute
    centred = values.value - values.value.sum() / max(len(minute), 1)
    own_min = _BLOCK_MIN - reach_min  # the rest of a block only supplies later partners
    spectrum = np.zeros((6, _BLOCK_MIN // 2 + 1), complex)
    start = 0
    while start < len(minute):
        next_start, stop = np.searchsorted(minute, [minute[start] + own_min, minute[start] + _BLOCK_MIN])
        place = minute[start:stop] - minute[start]
        powers = np.array([np.bincount(place, centred[start:stop] ** power, _BLOCK_MIN) for power in (0, 1, 2)])
        any_x, x, xx = np.fft.rfft(powers[:, :own_min], _BLOCK_MIN).conj()
        any_y, y, yy = np.fft.rfft(powers)
        spectrum += [any_x * any_y, x * any_y, any_x * y, xx * any_y, any_x * yy, x * y]
        start = next_start
    return np.fft.irfft(spectrum)[:, : reach_min + 1]
