"""Meals: what glucose does after them, by mealtime, by food and one by one."""

from dashboard.components.page import Page
from dashboard.pages.day import DAY_DIALOG
from dashboard.pages.entries import ENTRY_DIALOG
from dashboard.pages.meals import comparing, foods, listing, mealtimes, unlogged
from glucoscope.presentation.messages.translation import N_

PAGE = Page(
    "/meals",
    N_("Meals"),
    [
        mealtimes.after_meals,
        foods.ranking,
        comparing.two_foods,
        comparing.split,
        unlogged.unlogged,
        listing.meal_list,
        ENTRY_DIALOG,
        DAY_DIALOG,
    ],
)
