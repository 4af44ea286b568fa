import json

import numpy as np
import pytest

from dashboard.components.forms import ChangedElsewhereError, Fields
from dashboard.components.graph import destination
from dashboard.components.view import View
from dashboard.components.widgets import walk, words_of
from dashboard.pages import day, explore
from dashboard.pages.entries import ENTRY, ENTRY_DIALOG, IN_THE_DAY, restore_entry, save_entry, save_words
from dashboard.pages.meals.unlogged import unlogged
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.amounts import CarbUnit, in_carb_unit
from glucoscope.storage.workspace import owners_workspace
from tests.making import at, table_text
from tests.storage.shelving import Shelf, food_diary

MEAL = {"is_food": True, "time": "2024-03-18", "time_clock": "08:00", "words": "toast", "amount": 45}
WORDS = {"is_food": True, "time": "2024-03-18T13:00:00", "words": "rice"}


@pytest.fixture
def view(own_home, tmp_path):
    """A day with one rise at 08:00, and 40 g from a file at 13:00."""
    shelf = Shelf(owners_workspace(own_home), tmp_path / "files")
    shelf.add(table_text(np.interp(5 * np.arange(288), [480, 540, 660], [100, 180, 100]).round()))
    shelf.add(food_diary(780), "diary.csv", to="first")
    return lambda **parameters: View(shelf.workspace, {"person": shelf.id_of("first"), **parameters})


def do(action, view, *given, shown=None, **more):
    fields = Fields(*given, person=view().person.id, **more)
    fields.shown = shown or {}
    return action(view(), fields)


def undo(view, done):
    restore_entry(view(), Fields(json.loads(done.undo.id["form"])))


def listed(view):
    events = view().person.record.events("carbs", "meal", "exercise")
    return list(zip(events.elapsed_min, events.value.fillna(events.duration_min).fillna(0), events.note, strict=True))


def test_a_meal_is_added_changed_removed_and_brought_back(view):
    for _twice in range(2):
        do(save_entry, view, MEAL)
    assert listed(view) == [(480, 45, "toast"), (780, 40, "")]
    (first,) = view().person.notes
    do(save_entry, view, MEAL, note=first.id, time_clock="08:30", amount="", words=" jam\n on toast ")
    assert listed(view) == [(510, 0, "jam on toast"), (780, 40, "")]
    for button in ("", "remove"):
        with pytest.raises(GlucoscopeError, match="another window"):
            do(save_entry, view, MEAL, note=first.id, button=button)
    done = do(save_entry, view, MEAL, note=view().person.notes[0].id, button="remove")
    assert listed(view) == [(780, 40, "")]
    undo(view, done)
    assert listed(view) == [(510, 0, "jam on toast"), (780, 40, "")]


def meal_form(view, unit):
    """The fixed values and the amount of the first form at 08:00, as it is drawn in that unit."""
    with in_carb_unit(unit):
        drawn = ENTRY_DIALOG.parts[0].draw(view(entry="2024-03-18T08:00:00"))
    field = next(node for node in walk(drawn) if type(node).__name__ == "NumberInput")
    assert f"({unit})" in field.label
    facts = json.loads(field.id["form"])
    del facts["person"]
    return MEAL | facts, field.value


@pytest.mark.parametrize(("unit", "grams", "most"), [("g", 4.5, "500 g"), ("KE", 45, "50 KE"), ("BE", 54, "41 BE")])
def test_carbs_are_typed_in_the_unit_that_the_form_shows_and_stored_in_grams(view, unit, grams, most):
    form, _empty = meal_form(view, CarbUnit(unit))
    with pytest.raises(GlucoscopeError, match=f"up to {most}"):
        do(save_entry, view, form, amount=501 if unit == "g" else 51)
    do(save_entry, view, form, amount="4,5")
    assert listed(view)[0] == (480, grams, "toast")


def test_changing_a_meals_words_in_portions_leaves_its_grams(view):
    do(save_entry, view, MEAL, amount=50)
    form, shown = meal_form(view, CarbUnit.BE)
    assert shown == 4.17
    do(save_entry, view, form, amount=shown, words="rye")
    assert listed(view)[0] == (480, 50, "rye")


@pytest.mark.parametrize(("amount", "minutes"), [(35, 35), (None, 0)])
def test_exercise_keeps_its_length(view, amount, minutes):
    assert do(save_entry, view, MEAL, is_food=False, amount=amount, words="run").say == "The exercise is saved."
    assert listed(view)[0] == (480, minutes, "run")


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        *(({"amount": amount}, "up to 500") for amount in (501, -1)),
        *(({"amount": amount}, "as a number") for amount in ("lots", "nan", "inf", "1,000")),
        ({"is_food": False, "amount": 1441}, "1 to 1,440"),
        ({"words": "x" * 201}, "200 characters"),
        ({"time": None}, "a date and a time"),
        ({"time_clock": ""}, "a date and a time"),
        ({"time": "2024-03-17"}, "before the data"),
        ({"time": "2190-01-01"}, "future"),
    ],
)
def test_a_refused_change_loses_nothing(view, bad, said):
    do(save_entry, view, MEAL)
    before = view().person.notes
    with pytest.raises(GlucoscopeError, match=said):
        do(save_entry, view, MEAL | bad, note=before[0].id)
    assert view().person.notes == before


def test_a_meal_that_a_file_has_too_is_said_to_count_once(view):
    done = do(save_entry, view, MEAL, time_clock="13:05")
    assert "at 13:00 (Meal · 40 g). It counts once, with the amount from the file." in done.say
    assert listed(view) == [(780, 40, "toast")]
    assert "It counts once" in words_of(ENTRY_DIALOG.draw(view(entry="2024-03-18T13:00")))


def test_an_imported_meal_takes_words_only_and_a_stale_window_does_not_replace_them(view):
    assert "cannot be changed" in words_of(ENTRY_DIALOG.draw(view(entry="2024-03-18T13:10")))
    do(save_words, view, WORDS)
    with pytest.raises(ChangedElsewhereError):
        do(save_words, view, WORDS, words="dal", shown={"words": ""})
    do(save_words, view, WORDS, words="dal", shown={"words": "rice"})
    assert listed(view) == [(780, 40, "dal")]
    drawn = IN_THE_DAY.draw(view(**{"day-entry": "2024-03-18T13:00"}))
    assert [node.value for node in walk(drawn) if getattr(node, "label", "") == "What did you eat?"] == ["dal", ""]
    done = do(save_words, view, WORDS, words="")
    assert listed(view) == [(780, 40, "")]
    undo(view, done)
    assert listed(view) == [(780, 40, "dal")]


def test_the_trace_shows_a_foods_words_as_text(view):
    do(save_entry, view, MEAL, words="<b>jam</b> %{x}")
    escaped = "&lt;b&gt;jam&lt;/b&gt; %&#123;x}"
    for panel in (explore.trace(view()), day.glucose(view(day="2024-03-18"))):
        traces = panel.figure["data"]
        assert [f"Carbs: 45 g<br>{escaped}", "Carbs: 40 g"] in [trace.get("hovertext") for trace in traces]
        (own,) = (trace for trace in traces if trace["name"] == "Entered by you")
        assert (own["x"], own["y"], own["text"]) == ([at(480).isoformat()], [100], [f"Meal · 45 g · {escaped}"])


def test_a_click_names_its_time_and_is_void_once_the_period_has_changed(view):
    leads_to = explore.trace(view()).figure["layout"]["meta"]["parameter"]
    clicked = destination(leads_to, "", [{"x": "2024-03-18 08:05", "customdata": 97}], "2024-03-18T06:00:00")["entry"]
    assert view(entry=clicked, **{"from": "2024-03-18T06:00:00"})[ENTRY] == at(485)
    assert view(entry=clicked)[ENTRY] is None
    assert destination(leads_to, "", [{"x": "never"}]) == {}


def test_a_rise_asks_what_was_eaten_until_it_is_told(view):
    assert "Mon 18 Mar 08:00 From 100 to 180 mg/dL in 1 h What did you eat?" in unlogged(view()).words
    do(save_entry, view, MEAL, amount="")
    assert unlogged(view()).title == "No fast rise was found without a meal"
