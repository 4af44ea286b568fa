"""A row for each meal."""

from typing import Any

import pandas as pd

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Pager
from dashboard.components.downloads import Table, download, view_settings
from dashboard.components.grid import MOST_ROWS, Column, Grid
from dashboard.components.view import View
from dashboard.pages.meals.chosen import meals_if_any
from glucoscope.presentation.messages.review import meals as text
from glucoscope.presentation.messages.review.notation import Notation, paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.meals.review import Meals

MEAL_PAGE = Pager("meal-page", N_("Pages of meals"))

_TALLEST_PX = 466
_GREY = {"condition": "!params.data.usable", "style": {"color": "var(--soft)", "fontStyle": "italic"}}
_GREY_IF_UNUSABLE = {"cellStyle": {"styleConditions": [_GREY]}}
_NUMBERS = ("carbs", "bolus", "dose_after_min", "baseline", "peak", "glucose_2h")


@card("meal-list", N_("Every meal"), downloads={"meals": N_("Meals (CSV)")})
def meal_list(view: View) -> Panel:
    meals = meals_if_any(view)
    if meals is None:
        return HIDDEN
    notation = view.look.notation
    shown, pager = MEAL_PAGE.turn(view, meals.table[::-1], MOST_ROWS)
    rows = [_row(meal, notation) for meal in shown.itertuples()]
    lead = paragraph(
        _("Click a row to open its day. Glucose is in {unit}.", unit=view.unit),
        "" if meals.usable.all() else _("Grey meals are not counted in the curves or the list of foods."),
    )
    return Panel(
        text.list_title(meals),
        lead,
        grid=Grid(_columns(meals), rows, _TALLEST_PX),
        controls=pager,
        method=text.list_method(meals.has_doses),
    )


def _columns(meals: Meals) -> list[Column]:
    """None that would be empty for everyone."""
    has_words = bool((meals.table.label != "").any())
    columns = [
        _column("time", _("When"), 160),
        _column("label", _("Food"), 170, flex=4, filter=True, tooltipField="label") if has_words else None,
        _column("carbs", _("Carbs"), 78) if meals.has_carbs else None,
        _column("bolus", _("Dose"), 68) if meals.has_doses else None,
        _column("dose_after_min", _("Dose timing"), 115) if meals.has_doses and not meals.from_doses else None,
        _column("baseline", _("At start"), 72),
        _column("peak", _("Peak"), 62),
        _column("glucose_2h", _("After 2 h"), 78),
        _column("low_after", _("Went low"), 84),
        None if meals.usable.all() else _column("reason", _("Why not counted"), 200, flex=2),
    ]
    return [column for column in columns if column]


def _column(name: str, title: str, width: int, **more: Any) -> Column:
    return Column(name, title, f"{name}_text", width=width, more=_GREY_IF_UNUSABLE | {"filter": False} | more)


def _row(meal: Any, notation: Notation) -> dict[str, Any]:
    cells = {
        "id": str(meal.elapsed_min),  # the clock's time can repeat
        "go": {"day": f"{meal.time:%Y-%m-%d}"},
        "time": meal.time.isoformat(),
        "label": meal.label,
        "low_after": meal.low_after,
        "usable": meal.usable,
        "reason": meal.reason,
    }
    numbers = {name: None if pd.isna(value := getattr(meal, name)) else value for name in _NUMBERS}
    return cells | numbers | {f"{name}_text": shown for name, shown in text.meal_cells(meal, notation).items()}


@download("meals", who="members")
def meal_table(view: View) -> Table:
    return Table(view.review.meals.all.rows, view_settings(view))
