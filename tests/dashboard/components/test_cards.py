import pandas as pd
import pytest
from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Choice
from dashboard.components.grid import Column, Grid
from dashboard.components.widgets import table, walk
from glucoscope.core.period import Period

SIDE = Choice("card-side", "Side", {"low": "Lows", "high": "Highs"})


@card("mean", "Mean", controls=[SIDE])
def mean(view):
    return Panel(f"{view.review.metrics.mean:.0f}")


@card("broken", "Broken")
def broken(view):
    raise ValueError("Anna had 54 mg/dL")


@pytest.mark.parametrize(
    ("parameters", "first", "days"),
    [
        ({}, "2025-03-23", 14),
        ({"period": "7"}, "2025-03-30", 7),
        ({"period": "soon"}, "2025-03-23", 14),
        ({"period": "7", "from": "2025-02-01", "to": "2025-02-03"}, "2025-02-01", 2),
        ({"from": "2025-02-01", "to": "2025-01-01"}, "2025-02-01", 1 / 48),
    ],
)
def test_the_address_gives_the_period(view_of, parameters, first, days):
    start = pd.Timestamp(first)
    assert view_of(**parameters).period == Period(start, start + pd.Timedelta(days=days))


def test_a_card_with_no_answer_keeps_its_controls_and_offers_the_whole_record(view_of):
    view = view_of(**{"from": "2020-01-01", "to": "2020-01-02"})
    assert mean(view).empty
    assert "Use the whole record" in mean(view).words
    assert SIDE.id in [getattr(node, "id", None) for node in walk(mean.draw(view))]


def test_a_failure_quotes_no_data_on_the_page_or_in_the_log(view_of, caplog):
    assert broken(view_of()).title == "This view failed"
    assert "ValueError" in caplog.text
    assert "Anna" not in broken(view_of()).words + caplog.text


def test_a_cards_tables_are_their_cells_as_shown():
    grid = Grid([Column("n", "Number", shown="words")], [{"id": "1", "n": 1, "words": "one"}])
    body = [table(["A"], [["=1"]], "Plain"), table(["B"], [[html.B("bold")]], "With components")]
    assert Panel("Title", body=body, grid=grid).tables == [[["A"], ["=1"]], [["B"], ["bold"]], [["Number"], ["one"]]]
