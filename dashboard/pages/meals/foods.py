"""Which foods go with the largest rises."""

from typing import Any

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Choice
from dashboard.components.downloads import Table, download, view_settings
from dashboard.components.grid import MOST_ROWS, Column, Grid
from dashboard.components.view import View
from dashboard.components.widgets import small_print
from dashboard.pages.meals.chosen import usable_meals_if_any
from dashboard.pages.people.cohort import key_for
from glucoscope.presentation.messages.review import meals as text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.meals.foods import Food, Naming, food_table

FIRST_FOOD = "food"
NAMING = Choice("foods-by", N_("How to group foods"), {Naming.WORD: N_("By word"), Naming.LABEL: N_("By full name")})

_TALLEST_PX = 432


def foods_by_key(view: View) -> dict[str, Food]:
    """In order of rank. The key stands for the food's name in the URL."""
    naming = Naming(view[NAMING])
    return view.shared(
        ("foods", naming), lambda: {key_for(food.name.casefold()): food for food in view.review.meals.foods(naming)}
    )


@card("foods", N_("Foods with the largest rises"), 6, method=text.foods_method, downloads={"foods": N_("Foods (CSV)")})
def ranking(view: View) -> Panel:
    if usable_meals_if_any(view) is None:
        return HIDDEN
    notation = view.look.notation
    foods = foods_by_key(view)
    answer = text.foods(list(foods.values()), notation)
    if not foods:
        return Panel(answer.title, answer.text, empty=True)
    rows = [_row(key, food, notation) for key, food in list(foods.items())[:MOST_ROWS]]
    name, rise, count, spread = text.food_header()
    no_filter = {"filter": False}
    columns = [
        Column(
            "name",
            name,
            width=105,
            more={"flex": 2, "tooltipField": "name", "wrapText": True, "autoHeight": True, "cellClass": "wraps"},
        ),
        Column("rise", rise, "rise_text", width=58, more=no_filter),
        Column("count", count, width=62, more=no_filter),
        Column("spread", spread, "spread_text", width=100, more=no_filter),
    ]
    cut_short = _("The first {shown} of {all:,} foods. The CSV has them all.", shown=len(rows), all=len(foods))
    return Panel(
        answer.title,
        answer.text,
        body=small_print(cut_short) if len(rows) < len(foods) else None,
        grid=Grid(columns, rows, _TALLEST_PX),
        controls=NAMING.widget(view),
    )


def _row(key: str, food: Food, notation: Notation) -> dict[str, Any]:
    name, rise, _count, spread = text.food_cells(food, notation)
    return {
        "id": key,
        "go": {FIRST_FOOD: key, "scroll": "two-foods"},
        "name": name,
        "rise": food.rise_mgdl,
        "rise_text": rise,
        "count": len(food.meals),
        "spread": food.most_mgdl - food.least_mgdl,
        "spread_text": spread,
    }


@download("foods", who="members")
def foods_download(view: View) -> Table:
    return Table(food_table(list(foods_by_key(view).values())), view_settings(view, by=view[NAMING]))
