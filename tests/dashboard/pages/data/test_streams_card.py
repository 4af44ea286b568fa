import pytest

from dashboard.components.cards import HIDDEN
from dashboard.components.forms import Fields
from dashboard.pages.data.streams import choose_stream, streams_card
from glucoscope.core.errors import GlucoscopeError
from tests.making import table_text, wander

GLUCOSE = wander(2, seed=1)
DENSE = table_text(GLUCOSE)
SPARSE = table_text(GLUCOSE[::3] + 10, step=15, start=2)
STRANGER = table_text(wander(2, seed=9, level=220), start=1)


@pytest.fixture
def view_of(shelf, view):
    def view_of(*texts):
        for number, text in enumerate(texts):
            shelf.add(text, f"{number}.csv", to="P")
        return view(entry=shelf.id_of("P"))

    return view_of


def test_the_card_shows_the_streams_and_the_choice_is_kept(view_of):
    view = view_of(DENSE, SPARSE)
    entry = view.workspace.named("P")
    dense, sparse = (stream.name for stream in view.workspace.person(entry).original.streams)
    before = streams_card.make(view)
    assert before.title == f"Of 2 streams, “{dense}” counts first"
    assert "From 1.csv" in before.words
    assert "576 readings, all counted" in before.words
    assert "192 readings, none counted" in before.words

    choose_stream(view, Fields({"entry": entry.id, "stream": sparse}))
    assert len(view.workspace.person(entry).record.sensor) == 192
    assert "You chose which" in streams_card.make(view).words
    with pytest.raises(GlucoscopeError, match="No stream is called"):
        choose_stream(view, Fields({"entry": entry.id, "stream": "Other"}))
    choose_stream(view, Fields({"entry": entry.id, "stream": ""}))
    assert len(view.workspace.person(entry).record.sensor) == 576


def test_the_card_asks_about_a_clash(view_of):
    assert "Which sensor belongs to P?" in streams_card.make(view_of(DENSE, STRANGER)).words


def test_someone_with_no_sensor_has_no_card(view_of):
    assert streams_card.make(view_of("time,kind,value\n2024-03-18 07:00,meter,100\n")) is HIDDEN
