"""How long before or after each meal its dose was recorded."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from glucoscope.core.arrays import nearest
from glucoscope.core.errors import Unavailable
from glucoscope.core.period import Period
from glucoscope.core.record import Record
from glucoscope.review.day_part import DayPart
from glucoscope.review.insulin.doses import OWN_MEALTIME, entries_of
from glucoscope.review.meals.responses import SMALLEST_MEAL_G, recorded_meals
from glucoscope.review.reasons import Reason

DOSE_WITHIN_MIN = 60
WITH_MEAL_MIN = 5

_ENTERED_TOGETHER_MIN = 2
_ENTERED_TOGETHER_SHARE = 0.8


class Timing(StrEnum):
    BEFORE = "before"
    WITH = "with"
    AFTER = "after"
    NO_DOSE = "none"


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
    meals = recorded_meals(record, period)
    meals = meals[part.holds(meals.time.to_numpy())]
    if meals.empty:
        raise Unavailable(Reason.NO_CARBS, smallest_g=SMALLEST_MEAL_G, period=period)
    doses = entries_of(record, *OWN_MEALTIME)
    on_dosed_day = meals.time.dt.normalize().isin(doses.time.astype("datetime64[D]"))
    if not on_dosed_day.any():
        raise Unavailable(Reason.NO_BOLUSES, period=period)

    meals = meals[on_dosed_day]
    eaten_min = meals.elapsed_min.to_numpy()
    dosed_min = doses.elapsed_min
    after_min = np.r_[dosed_min, np.nan][nearest(dosed_min, eaten_min, DOSE_WITHIN_MIN)] - eaten_min
    timing = np.select(
        [np.isnan(after_min), after_min < -WITH_MEAL_MIN, after_min > WITH_MEAL_MIN],
        [Timing.NO_DOSE, Timing.BEFORE, Timing.AFTER],
        Timing.WITH,
    )
    table = pd.DataFrame({"time": meals.time, "grams": meals.value, "timing": timing, "dose_after_min": after_min})
    return MealTiming(table, int((~on_dosed_day).sum()))
