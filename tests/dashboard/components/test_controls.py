import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.components.controls import Choice, Choices, Day, Pager, Slider, Switch
from dashboard.components.view import View
from dashboard.components.widgets import walk, words_of

SIDE = Choice("test-side", "Side", {"low": "Lows", "high": "Highs"})
GROUPED = Choice("test-grouped", "Who", lambda view: {"Group": {"a": "A", "b": "B"}}, default="b", dropdown=True)
MODELS = Choices("test-models", "Models", {"a": "A", "b": "B", "c": "C"}, default=("b",))
WIDTH = Slider("test-width", "Width", lowest=1, highest=lambda view: 4, step=0.25, default=2)
ROBUST = Switch("test-robust", "Robust", default=True)
PAGE = Pager("test-page")
FIRST = Day("test-first", "First day")


def view_with(control, text):
    return View(None, {control.name: text})


@pytest.mark.parametrize(
    ("control", "text", "value"),
    [
        (SIDE, "", "low"),
        (SIDE, "high", "high"),
        (SIDE, "other", "low"),
        (GROUPED, "Group", "b"),
        (GROUPED, "a", "a"),
        (MODELS, "", ("b",)),
        (MODELS, "c,x,a", ("a", "c")),
        (MODELS, "none", ()),
        (WIDTH, "", 2),
        (WIDTH, "2.6", 2.5),
        (WIDTH, "99", 4),
        (WIDTH, "nan", 2),
        (ROBUST, "", True),
        (ROBUST, "0", False),
        (PAGE, "-3", 1),
        (FIRST, "2024-03-18", pd.Timestamp("2024-03-18")),
        (FIRST, "0001-01-01", None),
    ],
)
def test_a_control_reads_its_parameter_or_falls_back(control, text, value):
    assert view_with(control, text)[control] == value


@given(st.text() | st.floats().map(str) | st.sampled_from(["high", "a", "b"]))
def test_whatever_the_address_holds_a_widget_shows_the_value_that_its_card_reads(text):
    for control in (SIDE, GROUPED, WIDTH):
        view = view_with(control, text)
        widgets = [node for node in walk(control.labelled(view)) if getattr(node, "id", None) == control.id]
        assert [widget.value for widget in widgets] == [view[control]]
    assert 1 <= view_with(WIDTH, text)[WIDTH] <= 4


def test_a_page_past_the_last_shows_the_last():
    shown, buttons = PAGE.turn(view_with(PAGE, "9"), range(7), 3)
    assert list(shown) == [6]
    assert words_of(buttons) == "‹ Page 3 of 3 ›"
    assert PAGE.turn(view_with(PAGE, "9"), [1], 3) == ([1], None)
