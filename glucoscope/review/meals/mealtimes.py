"""Which meals are breakfasts, lunches, dinners and snacks."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.review.day_part import DayPart
from glucoscope.review.meals.grouping import SMALLEST_MEAL_G


class Mealtime(StrEnum):
    BREAKFAST = "breakfast"
    LUNCH = "lunch"
    DINNER = "dinner"
    SNACK = "snack"


@dataclass(frozen=True)
class MealHours:
    """Where two overlap, the earlier meal counts. Hours that end as they begin hold nothing."""

    breakfast: DayPart
    lunch: DayPart
    dinner: DayPart

    @property
    def parts(self) -> dict[Mealtime, DayPart]:
        return {Mealtime.BREAKFAST: self.breakfast, Mealtime.LUNCH: self.lunch, Mealtime.DINNER: self.dinner}

    def mealtimes(self, time: Array, is_small: Array) -> Array:
        """What is small, or outside all the hours, is a snack."""
        within = [part.holds(time) & (part.start_min != part.end_min) & ~is_small for part in self.parts.values()]
        return np.select(within, list(self.parts), Mealtime.SNACK)


USUAL_HOURS = MealHours(
    breakfast=DayPart(4 * 60, 10 * 60 + 30),
    lunch=DayPart(10 * 60 + 30, 16 * 60),
    dinner=DayPart(16 * 60, 22 * 60 + 30),
)


def snack_limit_g(carbs: Array) -> float:
    """20 g, or half of the person's median meal if that is less, so that someone who eats few carbs has meals."""
    known = carbs[np.isfinite(carbs)]
    return min(SMALLEST_MEAL_G, float(np.median(known)) / 2) if len(known) else SMALLEST_MEAL_G
