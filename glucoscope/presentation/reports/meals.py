"""The report's page on meals."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.limits import SENSOR_FLOOR
from glucoscope.presentation.figures.meals import MOST_LINES, hour_labels
from glucoscope.presentation.figures.sketches import path
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.review import meals as text
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.reports.drawings import Tick
from glucoscope.review.meals.groups import MealGroup
from glucoscope.review.meals.mealtimes import MealHours
from glucoscope.review.meals.measures import OFFSETS_MIN
from glucoscope.review.review import Review

MOST_FOODS = 12

_LEFT_PX = 34
_RIGHT_PX = 332
_TOP_PX = 6
_BOTTOM_PX = 146
_HEADROOM = 1.15  # above the target


@dataclass(frozen=True)
class MealChart:
    meals: str
    median: str
    across: list[Tick]
    low: Tick
    high: Tick


def meals_content(review: Review, look: Look, hours: MealHours) -> dict[str, Any]:
    meals = review.meals.all
    review.require_sensor()
    groups = meals.by_mealtime(hours)
    highest_mgdl = max(float(np.nanmax(group.curves[-MOST_LINES:])) for group in groups.values())
    top_mgdl = max(highest_mgdl, _HEADROOM * look.target.high)
    notation = look.notation
    foods = review.meals.foods()
    repeated = [food for food in foods if food.is_repeated]
    return {
        "mealtimes": [
            (text.after_mealtime(mealtime, group, meals.from_doses, notation), _chart(group, top_mgdl, look))
            for mealtime, group in groups.items()
        ],
        "behind": paragraph(text.hours_line(hours, notation), text.snack_rule(meals), text.left_out(meals)),
        "foods": text.foods(foods, notation) if foods else None,
        "food_header": text.food_header(),
        "food_rows": [text.food_cells(food, notation) for food in repeated[:MOST_FOODS]],
    }


def _chart(group: MealGroup, top_mgdl: float, look: Look) -> MealChart:
    def across(minutes: Any) -> Array:
        return np.interp(minutes, OFFSETS_MIN[[0, -1]], [_LEFT_PX, _RIGHT_PX])

    def down(mgdl: Any) -> Array:
        return np.interp(mgdl, [SENSOR_FLOOR, top_mgdl], [_BOTTOM_PX, _TOP_PX])

    def level(mgdl: float) -> Tick:
        return Tick(round(float(down(mgdl))), look.unit.number(mgdl))

    x = across(OFFSETS_MIN)
    return MealChart(
        meals="".join(path(x, down(curve)) for curve in group.curves[-MOST_LINES:]),
        median=path(x, down(group.median)),
        across=[Tick(round(float(across(60 * hour))), words) for hour, words in hour_labels().items()],
        low=level(look.target.low),
        high=level(look.target.high),
    )
