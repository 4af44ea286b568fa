"""The meals that the page's cards share, and the hours that sort them."""

from dashboard.components.controls import Choice
from dashboard.components.view import PERSON, View
from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.errors import Unavailable
from glucoscope.presentation.messages.translation import N_
from glucoscope.review.day_part import DayPart
from glucoscope.review.meals.mealtimes import USUAL_HOURS, MealHours, Mealtime
from glucoscope.review.meals.review import Meals

_STEP_MIN = 30
_LABELS = {
    Mealtime.BREAKFAST: (N_("Breakfast from"), N_("Breakfast until")),
    Mealtime.LUNCH: (N_("Lunch from"), N_("Lunch until")),
    Mealtime.DINNER: (N_("Dinner from"), N_("Dinner until")),
}


def _times_of_day(view: View) -> dict[str, str]:
    def times() -> dict[str, str]:
        notation = view.look.notation
        return {str(minute): notation.clock(minute) for minute in range(0, DAY_MIN, _STEP_MIN)}

    return view.shared("times of day", times)


def _time_of_day(name: str, label: str, usual_min: int) -> Choice:
    return Choice(name, label, _times_of_day, str(usual_min), dropdown=True, cleared_by=(PERSON,))


HOURS = {
    mealtime: (
        _time_of_day(f"{mealtime}-from", _LABELS[mealtime][0], part.start_min),
        _time_of_day(f"{mealtime}-until", _LABELS[mealtime][1], part.end_min),
    )
    for mealtime, part in USUAL_HOURS.parts.items()
}


def meal_hours(view: View) -> MealHours:
    return MealHours(*(DayPart(int(view[start]), int(view[end])) for start, end in HOURS.values()))


def meals_if_any(view: View) -> Meals | None:
    """Where there are none, the first card says why, and the others stay away."""
    try:
        return view.shared("meals", lambda: view.review.meals.all)
    except Unavailable:
        return None


def usable_meals_if_any(view: View) -> Meals | None:
    meals = meals_if_any(view)
    return meals if meals is not None and meals.usable.any() else None
