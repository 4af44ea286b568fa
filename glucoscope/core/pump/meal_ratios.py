"""What the carb ratios that single meals were dosed with show of the pump's setting.

A ratio differs through the day, so only two ratios in the same half hour show a change.
Hours without meals stay unknown.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, minute_of_day
from glucoscope.core.kinds import AT_MEAL
from glucoscope.core.pump.settings import Schedule

_SLOT_MIN = 30  # most pumps' schedules step on the half hour
_LONGEST_BRIDGE_SLOTS = 4  # without a meal, between two slots that agree
_STALE_AFTER = pd.Timedelta(days=90)
_DECIMALS = 2


class _Meal(NamedTuple):
    elapsed_min: float
    time: pd.Timestamp
    minute: float
    ratio: float

    @property
    def slot(self) -> int:
        return int(self.minute // _SLOT_MIN)


@dataclass
class _Change:
    last_old: _Meal
    first_new: _Meal
    slots: set[int]


class MealRatios:
    def __init__(self, rows: pd.DataFrame) -> None:
        """From a record's carb ratios, in true order."""
        rows = rows[(rows.detail == AT_MEAL) & (rows.value > 0)]
        minutes = minute_of_day(rows.time.to_numpy())
        self._meals = list(map(_Meal, rows.elapsed_min, rows.time, minutes.tolist(), rows.value.round(_DECIMALS)))

    def __len__(self) -> int:
        return len(self._meals)

    @property
    def changes(self) -> list[tuple[Schedule, Schedule]]:
        """The old ratio as last seen, and the new as first seen, in the hours in which both were."""
        return [(self._side(change, change.last_old), self._side(change, change.first_new)) for change in self._changes]

    def as_of(self, moment: pd.Timestamp) -> Schedule:
        """Each slot's latest ratio, unless that ratio has been changed since. Before any meal, the first seen."""
        meals = [meal for meal in self._meals if meal.time < moment]
        if not meals:
            until_min = min((change.first_new.elapsed_min for change in self._changes), default=np.inf)
            meals = [meal for meal in self._meals if meal.elapsed_min < until_min] or self._meals[:1]
        last = meals[-1]
        replaced_at_min = {
            change.last_old.ratio: change.first_new.elapsed_min
            for change in self._changes
            if change.first_new.elapsed_min <= last.elapsed_min
        }
        ratios = {
            slot: meal.ratio
            for slot, meal in {meal.slot: meal for meal in meals}.items()
            if meal.elapsed_min >= replaced_at_min.get(meal.ratio, -np.inf) and last.time - meal.time <= _STALE_AFTER
        }
        return _schedule(last, ratios)

    @cached_property
    def _changes(self) -> list[_Change]:
        """Slots that went from one ratio to another at what can be one moment are one change."""
        changes: list[_Change] = []
        latest: dict[tuple[float, float], _Change] = {}
        for old, new in sorted(self._steps(), key=lambda step: step[1]):
            change = latest.get((old.ratio, new.ratio))
            if change and old.elapsed_min < change.first_new.elapsed_min:
                change.last_old = max(change.last_old, old)
                change.slots.add(new.slot)
            else:
                changes.append(_Change(old, new, {new.slot}))
                latest[old.ratio, new.ratio] = changes[-1]
        for change in changes:
            change.first_new = self._first_with_new_ratio(change)
        return sorted(changes, key=lambda change: change.first_new)

    @cached_property
    def _by_slot(self) -> dict[int, list[_Meal]]:
        by_slot: dict[int, list[_Meal]] = {}
        for meal in self._meals:
            by_slot.setdefault(meal.slot, []).append(meal)
        return by_slot

    def _steps(self) -> list[tuple[_Meal, _Meal]]:
        """The meals of one slot that follow each other with different ratios."""
        steps = []
        for meals in self._by_slot.values():
            steps += [
                (old, new)
                for old, new in pairwise(meals)
                if old.ratio != new.ratio and old.elapsed_min < new.elapsed_min and not self._is_border(old, new)
            ]
        return steps

    def _is_border(self, old: _Meal, new: _Meal) -> bool:
        """Some pumps step at any minute. The old ratio then goes on in its own part of the day."""
        if old.minute == new.minute:
            return False
        side = 1 if old.minute > new.minute else -1
        before = [meal for meal in self._beside(new, -side) if meal < new]
        after = [meal for meal in self._beside(old, side) if meal > new]
        old_goes_on = not after or min(after).ratio == old.ratio
        new_was_there = not before or max(before).ratio == new.ratio
        return old_goes_on and new_was_there

    def _beside(self, meal: _Meal, side: int) -> list[_Meal]:
        """Of any day: those at its time of day, or a little later (1) or earlier (-1)."""
        near = [*self._by_slot[meal.slot], *self._by_slot.get(meal.slot + side, [])]
        return [other for other in near if side * (other.minute - meal.minute) >= 0]

    def _first_with_new_ratio(self, change: _Change) -> _Meal:
        """It may have come in a slot between the others, in which no meal had been before."""
        slots = _bridged(dict.fromkeys(change.slots, 1))
        return next(
            meal
            for meal in self._meals
            if meal > change.last_old and meal.ratio == change.first_new.ratio and meal.slot in slots
        )

    @staticmethod
    def _side(change: _Change, meal: _Meal) -> Schedule:
        return _schedule(meal, dict.fromkeys(change.slots, meal.ratio))


def _bridged(ratios: dict[int, float]) -> dict[int, float]:
    filled = dict(ratios)
    for first, second in pairwise(sorted(ratios)):
        if ratios[first] == ratios[second] and second - first - 1 <= _LONGEST_BRIDGE_SLOTS:
            filled |= dict.fromkeys(range(first, second), ratios[first])
    return filled


def _schedule(seen: _Meal, ratios: dict[int, float]) -> Schedule:
    filled = _bridged(ratios)
    starts = [slot for slot in range(DAY_MIN // _SLOT_MIN) if not slot or filled.get(slot) != filled.get(slot - 1)]
    return Schedule(
        time=seen.time,
        elapsed_min=seen.elapsed_min,
        is_snapshot=True,
        from_min=tuple(float(slot * _SLOT_MIN) for slot in starts),
        values=tuple(filled.get(slot, np.nan) for slot in starts),
        at_meals=True,
    )
