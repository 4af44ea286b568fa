"""What was known at an origin, as numbers of about unit size. Nothing here looks past the origin."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.analysis.basal import Basal, basal_of
from glucoscope.model.arrays import DAY_MIN, Array, is_weekend, minute_of_day, running_total
from glucoscope.model.limits import GAP_MIN, LOW
from glucoscope.model.readings import Readings
from glucoscope.model.record import Record

_LAGS_MIN = np.array([0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 75, 90, 105, 120, 150, 180, 240, 300, 360])
_AGE_BINS_MIN = np.array([0, 5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 240, 360])
_BASAL_BINS_MIN = np.array([0, 15, 30, 60, 90, 120, 180, 300])
_SLOT_MIN = 5
_DAY_SLOTS = DAY_MIN // _SLOT_MIN
_WEEK_MIN = 7 * DAY_MIN
_CHUNK = 40_000


def lagged(readings: Readings, origins: Array, lags_min: Array) -> Array:
    """Glucose so many minutes before each origin, interpolated between readings that are not after it."""
    values = np.interp(readings.elapsed_min[origins, None] - lags_min, readings.elapsed_min, readings.mgdl)
    values[:, lags_min == 0] = readings.mgdl[origins, None]
    return values


def day_waves(time: Array, harmonics: int) -> Array:
    angle = 2 * np.pi * minute_of_day(time)[:, None] / DAY_MIN * np.arange(1, harmonics + 1)
    return np.hstack([np.sin(angle), np.cos(angle)])


class Features:
    """Running totals are made once for the record, and then any origins are cheap to look up."""

    def __init__(self, record: Record) -> None:
        self.record, self.readings = record, record.sensor
        self.minutes, self.mgdl = self.readings.elapsed_min, self.readings.mgdl
        self.spacing = np.r_[DAY_MIN, np.diff(self.minutes)]
        self.joined = self.spacing <= GAP_MIN
        self.slope = np.r_[0, np.diff(self.mgdl)] * self.joined * 5 / np.maximum(self.spacing, 1)

    def at(self, origins: Array) -> Array:
        return np.vstack(list(self.chunks(origins)))

    def chunks(self, origins: Array) -> Iterator[Array]:
        for start in range(0, len(origins), _CHUNK):
            some = origins[start : start + _CHUNK]
            groups = (self._trace, self._context, self._same_time, self._doses_and_meals, self._basal)
            columns = [column for group in groups for column in group(some)]
            yield np.clip(np.nan_to_num(np.column_stack(columns)), -8, 8).astype(np.float32)

    def _trace(self, origins: Array) -> Iterator[Array]:
        past = lagged(self.readings, origins, _LAGS_MIN)
        now = past[:, 0]
        yield from ((now - 150) / 60, np.log(now / 140) / 0.4, np.exp((LOW - np.maximum(now, 55)) / 25))
        yield -np.diff(past) / (3 * np.diff(_LAGS_MIN) ** 0.65)
        yield (now[:, None] - past[:, [2, 3, 6, 11, 15]]) / np.array([10, 14, 24, 38, 55])
        yield np.diff(past[:, :4], 2) / 4
        yield from ((past[:, :18].max(axis=1) - now) / 50, (now - past[:, :18].min(axis=1)) / 50)
        yield np.column_stack([self.slope[origins], self.slope[np.maximum(origins - 1, 0)]]) / 6
        yield np.minimum(self.spacing[origins], 30) / 10 - 1
        yield np.exp((self._last_gap_end[origins] - self.minutes[origins])[:, None] / np.array([20, 120, 720]))

    def _context(self, origins: Array) -> Iterator[Array]:
        now = self.mgdl[origins]
        for window in (180, 480, DAY_MIN, 3 * DAY_MIN, 2 * _WEEK_MIN):
            mean, square = self._means(origins, window, "level", "square")
            yield (now - mean) / 50
            yield np.sqrt(np.maximum(square - mean**2, 0)) / 25 - 1.5
        for window in (45, 180, DAY_MIN, _WEEK_MIN):
            speed, jerk = self._means(origins, window, "speed", "jerk")
            yield from (np.log(speed / 4 + 0.1), np.log(jerk / 3 + 0.1))
        spacing, low = self._means(origins, _WEEK_MIN, "spacing", "low")
        yield from (spacing / 5 - 1.5, np.sqrt(low) * 5 - 1)
        yield np.minimum(self.minutes[origins] - self.minutes[0], 2 * _WEEK_MIN) / _WEEK_MIN - 1
        # How this person's trend has carried on, and how their level has come back, in the last two weeks.
        trend, away = self._trend_and_away
        for name, signal in (("trend", trend), ("away", away)):
            square, half_hour, hour = self._means(origins, 2 * _WEEK_MIN, f"{name}²", f"{name}·30", f"{name}·60")
            for gain in (half_hour / (square + 0.05), hour / (square + 0.05)):
                yield from (gain * 2, gain * signal[origins] * 2)
        yield day_waves(self.readings.time[origins], 4)
        yield is_weekend(self.readings.time[origins])

    def _same_time(self, origins: Array) -> Iterator[Array]:
        """What happened around this time on earlier days."""
        slot = (self.minutes[origins] // _SLOT_MIN).astype(int)
        for level, rise, weight in self._glucose_profiles:
            yield (level[slot[:, None] + np.array([0, 12, 24])] - self.mgdl[origins, None]) / 50 * weight[slot, None]
            yield np.diff(rise[slot[:, None] + np.array([-12, -6, 0, 3, 6, 12, 18, 24]).clip(-slot[:, None])]) / 8
        yield np.column_stack([profile[slot[:, None] + np.array([0, 6, 12])] for profile in self._event_profiles])

    def _doses_and_meals(self, origins: Array) -> Iterator[Array]:
        now = self.minutes[origins]
        for events in self._meal_events:
            times, amounts = events.elapsed_min.to_numpy(), events.value.to_numpy()
            total = running_total(amounts)
            known = np.searchsorted(times, now[:, None] - _AGE_BINS_MIN, "right")
            # Weighting by size keeps a pump's many tiny corrections from shrinking the usual dose.
            usual = (running_total(amounts**2)[known[:, 0]] + 1e-9) / (total[known[:, 0]] + 1e-9)
            yield 2 * np.sqrt(np.maximum(-np.diff(total[known]), 0) / usual[:, None])
            yield np.exp((np.r_[-np.inf, times][known[:, 0]] - now)[:, None] / np.array([30, 180, DAY_MIN]))
            age = np.minimum(now - np.r_[-np.inf, times][known[:, 0]], DAY_MIN)
            yield np.r_[0, amounts][known[:, 0]] / usual * np.exp(-age / 90) * 2
        slow = self.record.events("long_acting")
        last = np.searchsorted(slow.elapsed_min.to_numpy(), now, "right")
        yield np.exp((np.r_[-np.inf, slow.elapsed_min][last] - now)[:, None] / np.array([120, 900]))

    def _basal(self, origins: Array) -> Iterator[Array]:
        now = self.minutes[origins]
        basal, (micro_min, micro_units) = self._basal_sources
        edges = now[:, None] - np.r_[_BASAL_BINS_MIN, 3 * DAY_MIN]
        micro = np.searchsorted(micro_min, edges, "right")
        units = np.round(basal.units_by(edges) + micro_units[micro], 6)
        known_min = np.maximum(-np.diff(basal.known_min_by(edges[:, [0, -1]]))[:, 0], 5 * (micro[:, 0] - micro[:, -1]))
        usual = (units[:, 0] - units[:, -1]) / np.maximum(known_min, 1)
        rate = basal.rate_at(now) / 60
        pumping = (usual > 1e-4) & (~np.isnan(rate) | (micro[:, 0] > micro[:, -2]))
        rates = np.column_stack([np.nan_to_num(rate), -np.diff(units[:, :-1]) / np.diff(_BASAL_BINS_MIN)])
        yield (np.sqrt(np.maximum(rates, 0) / np.maximum(usual, 1e-4)[:, None]) - 1) * 2 * pumping[:, None]
        yield pumping

    def _means(self, origins: Array, window_min: float, *names: str) -> list[Array]:
        start = np.searchsorted(self.minutes, self.minutes[origins] - window_min)
        return [(self._totals[name][origins + 1] - self._totals[name][start]) / (origins + 1 - start) for name in names]

    @cached_property
    def _last_gap_end(self) -> Array:
        return np.maximum.accumulate(np.where(self.joined, -np.inf, self.minutes))

    @cached_property
    def _trend_and_away(self) -> tuple[Array, Array]:
        everything = np.arange(len(self.mgdl))
        start = np.searchsorted(self.minutes, self.minutes - DAY_MIN)
        total = running_total(self.mgdl)
        settled = self.minutes - self._last_gap_end >= 15
        trend = (self.mgdl - lagged(self.readings, everything, np.array([15]))[:, 0]) * settled / 15
        return trend, (self.mgdl - (total[1:] - total[start]) / (everything + 1 - start)) / 50

    @cached_property
    def _totals(self) -> dict[str, Array]:
        series = {
            "level": self.mgdl,
            "square": self.mgdl**2,
            "speed": np.abs(self.slope),
            "jerk": np.abs(np.diff(self.slope, prepend=0)),
            "spacing": np.minimum(self.spacing, 15),
            "low": self.mgdl < LOW,
        }
        for name, signal in zip(("trend", "away"), self._trend_and_away, strict=True):
            series[f"{name}²"] = signal**2
            for lag in (30, 60):
                then = np.maximum(np.searchsorted(self.minutes, self.minutes - lag + 2.5, "right") - 1, 0)
                unbroken = self.minutes - self._last_gap_end >= lag
                series[f"{name}·{lag}"] = signal[then] * (self.mgdl - self.mgdl[then]) * unbroken / 35
        return {name: running_total(values) for name, values in series.items()}

    @cached_property
    def _slots(self) -> int:
        return (int(self.minutes[-1] // DAY_MIN) + 2) * _DAY_SLOTS

    @cached_property
    def _glucose_profiles(self) -> list[tuple[Array, Array, Array]]:
        """By slot: the mean level of earlier days, their mean rise as a running total, and how much they weigh."""
        grid = np.arange(self._slots) * float(_SLOT_MIN)
        covered = np.r_[self.joined, False][np.searchsorted(self.minutes, grid)]
        level = np.interp(grid, self.minutes, self.mgdl)
        rise = np.diff(level, prepend=0) * covered * np.roll(covered, 1)
        profiles = []
        for half_life_days in (3, 21):
            weight = _earlier_days(1.0 * covered, half_life_days)
            mean = _earlier_days(level * covered, half_life_days) / np.maximum(weight, 1e-6)
            mean_rise = _earlier_days(rise, half_life_days) / (weight + 2)
            profiles.append((mean, np.cumsum(mean_rise), weight / (weight + 1)))
        return profiles

    @cached_property
    def _event_profiles(self) -> list[Array]:
        """By slot: on what share of earlier days a dose, or a meal, came in the next half hour."""
        days = _earlier_days(np.ones(self._slots), 14) + 2
        profiles = []
        for events in self._meal_events:
            slots = (events.elapsed_min[events.detail != "automatic"].to_numpy() // _SLOT_MIN).astype(int)
            soon = np.convolve(np.bincount(slots, minlength=self._slots)[: self._slots], np.ones(6))[5:] > 0
            profiles.append(6 * _earlier_days(1.0 * soon, 14) / days)
        return profiles

    @cached_property
    def _meal_events(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self.record.events("bolus", "insulin"), self.record.events("carbs")

    @cached_property
    def _basal_sources(self) -> tuple[Basal, tuple[Array, Array]]:
        micro = self.record.events("auto_basal")
        return basal_of(self.record), (micro.elapsed_min.to_numpy(), running_total(micro.value.to_numpy()))


def _earlier_days(by_slot: Array, half_life_days: float) -> Array:
    """For each slot, the fading sum of the same slot on the days before."""
    days = by_slot.reshape(-1, _DAY_SLOTS)
    sums = np.zeros_like(days)
    for day in range(1, len(days)):
        sums[day] = days[day - 1] + sums[day - 1] * 0.5 ** (1 / half_life_days)
    return sums.ravel()
