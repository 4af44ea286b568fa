"""How low glucose went in the seven hours after this time on earlier days: at bedtime, on earlier nights."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glucoscope.backtest.features.earlier_days import Slots, sum_of_earlier_days
from glucoscope.backtest.features.history import STEP_MIN, Columns, History
from glucoscope.core.arrays import Array
from glucoscope.core.limits import LOW

BEDTIME_MIN = 23 * 60
NIGHT_MIN = 420

_HALF_LIVES_DAYS = (2, 7, 30)
_USUAL_HALF_LIFE_DAYS = 14
_LEAST_COVERED = 0.5
_HIGHEST_MINIMUM_MGDL = 250
_NEARLY_MGDL = 8

# What is assumed of a new person, and as how many nights it counts. Margins and falls are in logs.
_PRIOR_NIGHTS = 2
PRIOR_CHANCE = 0.2
_PRIOR_MARGIN = 0.25
_PRIOR_MARGIN_SPREAD = 0.3
_PRIOR_FALL = 0.35


class EarlierNightFeatures:
    """Everything is worked out by slot, from the same slot of the days before."""

    def __init__(self, history: History, slots: Slots) -> None:
        self.history = history
        self._slots = slots
        slot = slots.of(np.arange(len(history.minutes)))
        lowest_in_slot = np.full(slots.count, float(_HIGHEST_MINIMUM_MGDL))
        np.minimum.at(lowest_in_slot, slot, history.mgdl)
        covered_min = np.bincount(slot, history.covered_min, slots.count)
        self._counts = _after_each(covered_min).sum(axis=1) >= _LEAST_COVERED * NIGHT_MIN
        self._lowest = _after_each(lowest_in_slot).min(axis=1)
        self._level = slots.level

    def columns(self, origins: Array) -> Columns:
        slot = self._slots.of(origins)
        now = self.history.mgdl[origins]

        def usual(values: Array, prior: float, half_life_days: int = _USUAL_HALF_LIFE_DAYS) -> Array:
            total = sum_of_earlier_days(np.where(self._counts, values, 0), half_life_days)[slot]
            nights = sum_of_earlier_days(self._counts, half_life_days)[slot]
            return (total + prior * _PRIOR_NIGHTS) / (nights + _PRIOR_NIGHTS)

        margin = np.log(self._lowest / LOW)
        nearly_low = 0.5 - 0.5 * np.tanh((self._lowest - LOW) / (2 * _NEARLY_MGDL))
        for days in _HALF_LIVES_DAYS:
            yield f"nights_low_{days}d", log_odds(usual(self._lowest < LOW, PRIOR_CHANCE, days)) + 1.5
            yield f"nights_nearly_low_{days}d", log_odds(usual(nearly_low, PRIOR_CHANCE, days)) + 1.5
            yield f"nights_margin_{days}d", 4 * usual(margin, _PRIOR_MARGIN, days) - 1

        mean_margin = usual(margin, _PRIOR_MARGIN)
        spread = np.sqrt(usual(margin**2, _PRIOR_MARGIN**2 + _PRIOR_MARGIN_SPREAD**2) - mean_margin**2)
        yield "nights_spread", 2 * np.log(spread / _PRIOR_MARGIN_SPREAD)
        yield "nights_standard_margin", mean_margin / spread - 1
        fall = usual(np.log(self._level / self._lowest), _PRIOR_FALL)
        yield "nights_fall", 3 * fall - 1
        yield "nights_margin_after_fall", 3 * (np.log(now / LOW) - fall) - 1
        yield "nights_over_usual", 3 * (np.log(now / 140) - usual(np.log(self._level / 140), 0))
        yield "nights_known", np.log1p(sum_of_earlier_days(self._counts, _USUAL_HALF_LIFE_DAYS)[slot]) - 2


def _after_each(by_slot: Array) -> Array:
    """For each slot, a row of those in the night that follows it."""
    night_slots = NIGHT_MIN // STEP_MIN
    return sliding_window_view(np.pad(by_slot[1:], (0, night_slots), mode="edge"), night_slots)


def log_odds(chance: Array) -> Array:
    return np.log(chance / (1 - chance))
