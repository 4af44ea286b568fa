"""How long before or after each meal its dose was recorded."""

from dataclasses import dataclass

import pandas as pd

from glucoscope.core.errors import Unavailable
from glucoscope.core.period import Period
from glucoscope.core.record import Record
from glucoscope.review.day_part import DayPart
from glucoscope.review.meals.grouping import SMALLEST_MEAL_G, Timing, recorded_meals
from glucoscope.review.reasons import Reason

_ENTERED_TOGETHER_MIN = 2
_ENTERED_TOGETHER_SHARE = 0.8


@dataclass(frozen=True)
class MealTiming:
    meals: pd.DataFrame  # time, grams, timing, and dose_after_min, which is negative for a dose before the meal
    on_days_without_doses: int  # these meals are left out: a day with no dose at all was not recorded

    def count(self, timing: Timing) -> int:
        return int((self.meals.timing == timing).sum())

    def typical_min(self, timing: Timing) -> float:
        return float(self.meals.dose_after_min[self.meals.timing == timing].abs().median())

    @property
    def entered_together(self) -> bool:
        """As by a bolus calculator, which stamps the carbs with the time of the dose and not of the meal."""
        return bool((self.meals.dose_after_min.abs() <= _ENTERED_TOGETHER_MIN).mean() >= _ENTERED_TOGETHER_SHARE)


def meal_timing(record: Record, period: Period, part: DayPart) -> MealTiming:
    meals = recorded_meals(record)
    time = meals.time.to_numpy()
    meals = meals[period.holds(time) & part.holds(time) & ~(meals.carbs < SMALLEST_MEAL_G)]
    if meals.empty:
        raise Unavailable(Reason.NO_CARBS, smallest_g=SMALLEST_MEAL_G, period=period)
    on_dosed_day = meals.timing != ""
    if not on_dosed_day.any():
        raise Unavailable(Reason.NO_BOLUSES, period=period)
    table = meals[on_dosed_day].rename(columns={"carbs": "grams"})
    return MealTiming(table[["time", "grams", "timing", "dose_after_min"]], int((~on_dosed_day).sum()))
