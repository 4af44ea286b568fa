"""One person's meals over one period."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import Target
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.review.glucose.tagged_days import tagged_days
from glucoscope.review.meals.foods import Food, Naming, ranked_foods
from glucoscope.review.meals.grouping import SMALLEST_MEAL_G, Timing, labels_of, meals_from_doses, recorded_meals
from glucoscope.review.meals.groups import FEWEST_TYPICAL_MEALS, MealGroup
from glucoscope.review.meals.mealtimes import USUAL_HOURS, MealHours, Mealtime, snack_limit_g
from glucoscope.review.meals.measures import curves, measure
from glucoscope.review.reasons import Reason
from glucoscope.review.scope import Scope

Key = TypeVar("Key")

COLUMNS = [
    *("time", "label", "carbs", "bolus", "baseline", "peak", "rise"),
    *("minutes_to_peak", "glucose_2h", "iauc_2h", "usable", "reason"),
]
MEDIUM_FROM_G = 30
LARGE_OVER_G = 60

_DECIMALS = {"carbs": 2, "bolus": 3, "baseline": 1, "rise": 1, "minutes_to_peak": 1, "glucose_2h": 1, "iauc_2h": 0}


class Size(StrEnum):
    SMALL = "small"
    MEDIUM = "medium"
    LARGE = "large"


@dataclass(frozen=True)
class Meals:
    """`table` has a row for each meal, in order. Methods that take `among` look only at the meals that it marks."""

    table: pd.DataFrame  # COLUMNS, and dose_after_min, timing and low_after
    curves: Array
    target: Target
    snack_under_g: float
    from_doses: bool  # no food was recorded, so boluses stand in for meals
    tagged: Mapping[str, Array]  # for each tag, the meals on its days

    def __len__(self) -> int:
        return len(self.table)

    @property
    def every(self) -> Array:
        return np.ones(len(self), bool)

    @property
    def usable(self) -> Array:
        return self.table.usable.to_numpy()

    @property
    def has_doses(self) -> bool:
        return bool(self.table.bolus.notna().any())

    @property
    def has_carbs(self) -> bool:
        return bool(self.table.carbs.notna().any())

    @property
    def rows(self) -> pd.DataFrame:
        """As the `meals` command prints them."""
        return self.table[COLUMNS].round(_DECIMALS)

    def mealtimes(self, hours: MealHours = USUAL_HOURS) -> Array:
        return hours.mealtimes(self.table.time.to_numpy(), self.table.carbs.to_numpy() < self.snack_under_g)

    def with_food(self, food: Food) -> Array:
        return np.isin(np.arange(len(self)), [*food.meals, *food.left_out])

    def group(self, among: Array) -> MealGroup:
        chosen = among & self.usable
        if not chosen.any():
            raise Unavailable(Reason.NO_USABLE_MEALS)
        left_out_lows = np.flatnonzero(among & ~self.usable & self.table.low_after.to_numpy())
        return MealGroup(self.table[chosen], self.curves[chosen], self.target, tuple(left_out_lows.tolist()))

    def by_mealtime(self, hours: MealHours = USUAL_HOURS) -> dict[Mealtime, MealGroup]:
        if not self.usable.any():
            raise Unavailable(Reason.NO_USABLE_MEALS)
        mealtimes = self.mealtimes(hours)
        return self._groups({mealtime: mealtimes == mealtime for mealtime in Mealtime}, self.every)

    def by_size(self, among: Array) -> dict[Size, MealGroup]:
        carbs = self.table.carbs.to_numpy()
        sizes = {
            Size.SMALL: carbs < MEDIUM_FROM_G,
            Size.MEDIUM: (carbs >= MEDIUM_FROM_G) & (carbs <= LARGE_OVER_G),
            Size.LARGE: carbs > LARGE_OVER_G,
        }
        return self._groups(sizes, among)

    def by_timing(self, among: Array) -> dict[Timing, MealGroup]:
        return self._groups({timing: (self.table.timing == timing).to_numpy() for timing in Timing}, among)

    def by_tag(self, tag: str, among: Array) -> dict[bool, MealGroup]:
        """Under True are the meals on days with the tag, and under False the others."""
        return self._groups({True: self.tagged[tag], False: ~self.tagged[tag]}, among)

    def _groups(self, marks: Mapping[Key, Array], among: Array) -> dict[Key, MealGroup]:
        """Those that hold a usable meal."""
        return {key: self.group(own & among) for key, own in marks.items() if (own & among & self.usable).any()}


class MealReview(Scope):
    @property
    @cached_in_memory
    def all(self) -> Meals:
        if self.has_sensor:
            self.require_sensor()  # refuses two traces that are mixed
        every, from_doses = self._of_whole_record()
        time = every.time.to_numpy()
        is_shown = self.period.holds(time) & self.part.holds(time)
        if not is_shown.any():
            raise Unavailable(Reason.NO_MEALS)

        eaten_min = every.elapsed_min.to_numpy()[is_shown]
        next_min = np.r_[every.elapsed_min.to_numpy()[1:], np.inf][is_shown]
        shown = every[is_shown].drop(columns="words")
        measures = measure(self.record.sensor, eaten_min, next_min, self.target)
        return Meals(
            table=pd.concat([shown.reset_index(drop=True), measures], axis=1),
            curves=curves(self.record.sensor, eaten_min, next_min),
            target=self.target,
            snack_under_g=snack_limit_g(every.carbs.to_numpy()),
            from_doses=from_doses,
            tagged=self._tagged(time[is_shown]),
        )

    @cached_in_memory
    def foods(self, naming: Naming = Naming.WORD) -> tuple[Food, ...]:
        return ranked_foods(self.all.table, naming)

    def _of_whole_record(self) -> tuple[pd.DataFrame, bool]:
        """The meals, and whether boluses stand in for them: where the period has no food, or only treated lows."""
        eaten = recorded_meals(self.record)
        eaten = eaten.assign(label=labels_of(eaten, self.person))
        own = eaten[self.period.holds(eaten.time.to_numpy())]
        could_be_treatment = (own.carbs < SMALLEST_MEAL_G) & own.bolus.isna() & (own.label == "")
        if not could_be_treatment.all():
            return eaten, False
        dosed = meals_from_doses(self.record)
        if not self.period.holds(dosed.time.to_numpy()).any():
            return eaten, False
        return dosed.assign(label=labels_of(dosed, self.person)), True

    def _tagged(self, time: Array) -> dict[str, Array]:
        dates = pd.DatetimeIndex(time).normalize()
        marks = {tag: dates.isin(days.index) for tag, days in tagged_days(self.person).items()}
        return {tag: own for tag, own in marks.items() if own.any()}


def most_changed(groups: Mapping[Mealtime, MealGroup]) -> Mealtime:
    """The mealtime to show first: of those with enough meals to be typical, the one that moves glucose most.

    Snacks come after the others, since many of them treat a low, and are meant to raise it.
    """

    def rank(mealtime: Mealtime) -> tuple[bool, bool, float]:
        group = groups[mealtime]
        return len(group) >= FEWEST_TYPICAL_MEALS, mealtime is not Mealtime.SNACK, abs(group.change_mgdl)

    return max(groups, key=rank)
