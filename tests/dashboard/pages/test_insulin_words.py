"""The Insulin, Meals and Report pages, and the nights after a tag, have no unmarked word and no stray grams."""

import re

import pytest

from dashboard.components.cards import HIDDEN
from dashboard.components.view import View
from dashboard.pages import insulin, meals, nights_after, report
from dashboard.pages.entries import ENTRY_DIALOG
from glucoscope.presentation.messages.amounts import CarbUnit, in_carb_unit
from glucoscope.storage.workspace import owners_workspace
from tests.pseudo_language import in_pseudo_language, texts_in, unmarked

CARDS = [*insulin.PAGE.cards, *meals.PAGE.cards, report.printing, nights_after.nights_after, nights_after.mark_days]


def shown(view):
    for card in CARDS:
        panel = card(view)
        if panel is not HIDDEN:
            method = card.method and card.method()
            yield [panel.title, panel.text, panel.method, method, panel.figure, panel.body, panel.controls]
            yield panel.grid and panel.grid.cells
    yield ENTRY_DIALOG.parts[0].draw(view)


@pytest.mark.parametrize(
    "choices",
    [
        {"person": "demo-automated-pump"},
        {"person": "demo-fingersticks"},
        {"person": "demo-pens", "from": "2001-01-01", "to": "2001-01-02"},
    ],
    ids=["pump", "fingersticks", "no readings"],
)
def test_every_word_is_marked_and_every_amount_is_in_portions(choices, own_home):
    workspace = owners_workspace(own_home)
    parameters = choices | {"entry": "2025-03-30T08:00:00"}
    view = View(workspace, parameters)
    foods = {word for note in view.person.record.rows.note.unique() for word in re.findall(r"\w+", note)}
    with in_pseudo_language():
        assert not unmarked(list(shown(view)), own_words=foods | {food.capitalize() for food in foods})
    with in_carb_unit(CarbUnit.KE):
        texts = texts_in(list(shown(View(workspace, parameters))))
        assert not [text for text in texts if re.search(r"\bg\b", text)]
