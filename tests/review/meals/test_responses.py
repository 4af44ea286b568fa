import numpy as np
import pytest

from glucoscope.core.kinds import Kind
from glucoscope.presentation.messages.review import patterns
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.review.meals.logbook import Slot
from tests.making import rows, trace
from tests.review.making import DAY, review_of


@pytest.mark.parametrize(
    ("kind", "after_three_hours", "title"),
    [
        (Kind.CARBS, 0, "Glucose typically rises 70 mg/dL after breakfast"),
        (Kind.BOLUS, 0, "Glucose typically rises 70 mg/dL after breakfast-time doses"),
        (Kind.CARBS, -80, "Glucose is typically 80 mg/dL lower 3 hours after breakfast"),
    ],
)
def test_a_meals_rise_and_time_to_peak(kind, after_three_hours, title):
    day = 160 + np.interp(np.arange(0, DAY, 5), [480, 540, 660, 1000], [0, 70, after_three_hours, 0])
    meals = review_of(trace(np.tile(day, 4), rows(kind, 480 + DAY * np.arange(4), [50] * 4))).meals
    (meal,) = meals.responses
    assert (meal.meal, meal.count, meal.rise_mgdl, meal.peak_min) == (Slot.BREAKFAST, 4, 70, 60)
    assert patterns.meals(meals, Notation()).title == title
