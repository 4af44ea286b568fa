"""What happened around this time on earlier days. The record is cut into slots of five minutes."""

from itertools import pairwise

import numpy as np
import pandas as pd

from glucoscope.backtest.features.doses import meal_doses
from glucoscope.backtest.features.history import STEP_MIN, Columns, History
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.kinds import AUTOMATIC, Kind
from glucoscope.core.record import Record

_SLOTS_A_DAY = DAY_MIN // STEP_MIN
_GLUCOSE_HALF_LIVES_DAYS = (3, 21)
_LEVELS_AHEAD_MIN = (0, 60, 120)
_RISE_EDGES_MIN = (-60, -30, 0, 15, 30, 60, 90, 120)
_HABIT_HALF_LIFE_DAYS = 14
_HABITS_AHEAD_MIN = (0, 30, 60)
_HABIT_SLOTS = 6
_EMPTY_DAYS = 2  # added to every count of days, so that one day is not taken for a pattern


class Slots:
    """The trace by slot, to the end of the day after the last reading, which the last forecasts reach into."""

    def __init__(self, history: History) -> None:
        self.count = (int(history.minutes[-1] // DAY_MIN) + 2) * _SLOTS_A_DAY
        grid_min = np.arange(self.count) * float(STEP_MIN)
        self.covered = np.r_[history.joined, False][np.searchsorted(history.minutes, grid_min)]
        self.level = np.interp(grid_min, history.minutes, history.mgdl)
        self.rise = np.where(self.covered & np.roll(self.covered, 1), np.diff(self.level, prepend=0), 0)
        self._minutes = history.minutes

    def of(self, origins: Array) -> Array:
        return (self._minutes[origins] // STEP_MIN).astype(int)


class GlucoseProfile:
    """By slot: the mean level of earlier days, their mean rise as a running total, and how far to trust them."""

    def __init__(self, slots: Slots, half_life_days: int) -> None:
        days = sum_of_earlier_days(slots.covered, half_life_days)
        levels = sum_of_earlier_days(np.where(slots.covered, slots.level, 0), half_life_days)
        self.half_life_days = half_life_days
        self.level = levels / np.maximum(days, 1e-6)
        self.risen = np.cumsum(sum_of_earlier_days(slots.rise, half_life_days) / (days + _EMPTY_DAYS))
        self.trust = days / (days + 1)

    def columns(self, slot: Array, now: Array) -> Columns:
        prefix = f"usual_{self.half_life_days}d"
        for ahead in _LEVELS_AHEAD_MIN:
            yield f"{prefix}_level_{ahead}m", (self.level[shifted(slot, ahead)] - now) / 50 * self.trust[slot]
        for start, end in pairwise(_RISE_EDGES_MIN):
            rise = self.risen[shifted(slot, end)] - self.risen[shifted(slot, start)]
            yield f"{prefix}_rise_{start}_{end}m", rise / 8


class EarlierDayFeatures:
    def __init__(self, history: History, slots: Slots, record: Record) -> None:
        self.history = history
        self._slots = slots
        self._profiles = [GlucoseProfile(slots, half_life) for half_life in _GLUCOSE_HALF_LIVES_DAYS]
        self._habits = {
            "dose": _habit(meal_doses(record), slots.count),
            "meal": _habit(record.events(Kind.CARBS), slots.count),
        }

    def columns(self, origins: Array) -> Columns:
        slot = self._slots.of(origins)
        for profile in self._profiles:
            yield from profile.columns(slot, self.history.mgdl[origins])
        for name, habit in self._habits.items():
            for ahead in _HABITS_AHEAD_MIN:
                yield f"{name}_habit_{ahead}m", 6 * habit[shifted(slot, ahead)]


def _habit(events: pd.DataFrame, slots: int) -> Array:
    """By slot: on what share of earlier days the person made such an entry in the next half hour."""
    entered_min = events.elapsed_min[events.detail != AUTOMATIC].to_numpy()
    counts = np.bincount((entered_min // STEP_MIN).astype(int), minlength=slots)[:slots]
    soon = np.convolve(counts, np.ones(_HABIT_SLOTS))[_HABIT_SLOTS - 1 :] > 0
    days = sum_of_earlier_days(np.ones(slots), _HABIT_HALF_LIFE_DAYS) + _EMPTY_DAYS
    return sum_of_earlier_days(soon, _HABIT_HALF_LIFE_DAYS) / days


def sum_of_earlier_days(by_slot: Array, half_life_days: float) -> Array:
    """For each slot, the fading sum of the same slot on the days before."""
    days = by_slot.reshape(-1, _SLOTS_A_DAY)
    kept_a_day = 0.5 ** (1 / half_life_days)
    sums = np.zeros(days.shape)
    for day in range(1, len(days)):
        sums[day] = days[day - 1] + sums[day - 1] * kept_a_day
    return sums.ravel()


def shifted(slot: Array, minutes: int) -> Array:
    return np.maximum(slot + minutes // STEP_MIN, 0)
