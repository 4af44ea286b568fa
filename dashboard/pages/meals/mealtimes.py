"""Breakfast, lunch, dinner and snacks."""

import dash_mantine_components as dmc

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Choice
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import Node, details, small_print, stack, table
from dashboard.pages.meals.chosen import HOURS, meal_hours, usable_meals_if_any
from glucoscope.presentation.figures.meals import MOST_LINES, meal_curves
from glucoscope.presentation.messages.review import meals as text
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.meals.groups import MealGroup
from glucoscope.review.meals.mealtimes import Mealtime
from glucoscope.review.meals.review import most_changed


def _groups(view: View) -> dict[Mealtime, MealGroup]:
    hours = meal_hours(view)
    return view.shared(("mealtimes", hours), lambda: view.review.meals.all.by_mealtime(hours))


MEALTIME = Choice(
    "mealtime",
    N_("Which meal"),
    lambda view: {mealtime.value: _(text.MEALTIME_NAMES[mealtime]) for mealtime in _groups(view)},
    lambda view: most_changed(_groups(view)).value,
    cleared_by=(PERSON,),
)


def _hours_fields(view: View) -> Node:
    meals = usable_meals_if_any(view)
    if meals is None:
        return None
    fields = dmc.SimpleGrid([edge.labelled(view) for edges in HOURS.values() for edge in edges], cols=2, maw=320)
    return details(_("Set the hours of meals"), stack(fields, small_print(text.snack_rule(meals))))


@card("after-meals", N_("After meals"), height=320, controls=[MEALTIME], settings=_hours_fields)
def after_meals(view: View) -> Panel:
    meals = view.review.meals.all
    view.review.require_sensor()
    groups = _groups(view)
    mealtime = Mealtime(view[MEALTIME])
    group = groups[mealtime]
    notation = view.look.notation
    answer = text.after_mealtime(mealtime, group, meals.from_doses, notation)
    header, rows = text.group_table(text.mealtime_groups(groups), notation)
    behind = paragraph(text.hours_line(meal_hours(view), notation), text.left_out(meals))
    return Panel(
        answer.title,
        paragraph(answer.text, text.latest_drawn(MOST_LINES) if len(group) > MOST_LINES else ""),
        meal_curves(group, view.look),
        stack(table(header, rows, _("Every mealtime")), small_print(behind)),
        method=text.curve_method(),
    )
