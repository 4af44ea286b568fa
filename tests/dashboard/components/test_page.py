"""Which parts a page draws, and when."""

import json
import re

import pytest
from plotly.io.json import to_json_plotly

from dashboard.components.cards import Block
from dashboard.components.graph import destination
from dashboard.pages.menu import PAGES
from glucoscope.core.period import Period
from glucoscope.storage.case_notes import add_case_note
from glucoscope.storage.workspace import owners_workspace
from tests.making import at


def slots(response):
    return {json.loads(key).get("slot") for key in response} - {None}


def change_url(client, search):
    return slots(client.set("url", "search", search)), slots(client.draw_the_rest())


@pytest.fixture
def explore(dash_client):
    dash_client.open("/explore", "?person=demo-pump")
    return dash_client


def test_the_layout_holds_the_first_screen_and_the_rest_follows(explore):
    assert "in range" in str(explore.props("trace"))
    assert explore.props("pairs")["className"] == "card loading"
    assert slots(explore.draw_the_rest()) == {
        "entries-and-notes",
        "raw",
        "logs",
        "quantiles",
        "memory",
        "close-up",
        "pairs",
        "entry-dialog",
    }
    assert "30 min apart" in str(explore.props("pairs"))
    assert not slots(explore.draw_the_rest())


def test_a_control_redraws_only_the_cards_that_read_it_and_a_period_redraws_all(explore):
    explore.draw_the_rest()
    assert change_url(explore, "?person=demo-pump&lag=12") == ({"memory", "close-up", "pairs"}, set())
    first, rest = change_url(explore, "?person=demo-pump&lag=12&period=7")
    assert first == {"toolbar", "notices", "preparing", "trace"}
    assert rest == {"entries-and-notes", "raw", "logs", "quantiles", "memory", "close-up", "pairs"}


def test_a_dialog_follows_the_unit_only_while_it_is_open(explore):
    explore.draw_the_rest()
    asked = ["unit=mmol", "unit=mmol&patient=demo-pump", "unit=mgdl&patient=demo-pump", "unit=mgdl"]
    is_drawn = ["patient-dialog" in slots(explore.set("url", "search", f"?person=demo-pump&{each}")) for each in asked]
    assert is_drawn == [False, True, True, True]
    assert not explore.find(dialog="patient")


def test_a_block_that_is_kept_over_a_new_period_says_the_same_in_each(view_of):
    kept = {part for page in PAGES for part in page.parts if isinstance(part, Block) and part.same_in_any_period}
    assert kept
    periods = [{"period": "7"}, {"period": "all"}, {"from": "2025-03-10", "to": "2025-03-11"}]
    for part in kept:
        assert len({to_json_plotly(part.draw(view_of(person="demo-pump", **period))) for period in periods}) == 1


def test_plotly_comes_with_the_page_and_is_cached(http):
    (address,) = re.findall(r'<script src="([^"]*/plotly/[^"]*)"', http.get("/explore").text)
    assert http.get(address).cache_control.max_age == 365 * 86_400


def test_another_persons_cards_are_never_drawn_into_this_ones_page(explore):
    assert change_url(explore, "?person=demo-pens") == (set(), set())
    assert {props["id"]["person"] for props in explore.find(page="/explore")} == {"demo-pump"}


def test_a_page_whose_first_person_has_changed_goes_to_the_new_one(dash_client):
    dash_client.open("/explore", "?person=demo-pump")
    dash_client.set("url", "search", "")
    assert dash_client.side_updates == {"go": {"data": {"person": "demo-pens"}}}


@pytest.mark.parametrize(
    ("path", "search", "words"), [("/nowhere", "", "no such page"), ("/explore", "?person=gone", "is not here")]
)
def test_what_is_not_there_is_said_so(dash_client, path, search, words):
    dash_client.open(path, search)
    assert words in str(dash_client.layout)


def test_a_page_is_drawn_again_when_another_window_has_stored_something(explore, own_home):
    explore.set("may-look", "data", 1)
    assert "refresh" not in explore.side_updates
    with owners_workspace(own_home).library.changing() as change:
        change.add_note("demo-pump", Period(at(0), at(60)), "tag", "")
    explore.set("may-look", "data", 2)
    assert "refresh" in explore.side_updates
    explore.set("may-look", "data", 3)
    assert "refresh" not in explore.side_updates


@pytest.mark.parametrize(("path", "is_drawn_again"), [("/explore", False), ("/data", True)])
def test_a_case_note_is_no_news_to_a_page_about_one_person(explore, own_home, path, is_drawn_again):
    def write(text):
        with owners_workspace(own_home).library.changing() as change:
            add_case_note(change, "demo-pump", text)

    write("Before the page was opened.")
    explore.open(path)
    write("While it is open.")
    explore.set("may-look", "data", 1)
    assert ("refresh" in explore.side_updates) == is_drawn_again


@pytest.mark.parametrize(
    ("outcome", "words"),
    [({"changes": {}}, "The Data page says"), ({"names": ["a.csv"], "text": ""}, "Not added: a.csv")],
)
def test_an_upload_that_ends_out_of_sight_is_told(explore, outcome, words):
    explore.set("uploaded", "data", outcome | {"at": 1})
    assert words in str(explore.side_updates["notifications"])


def test_a_download_stays_in_grams(http):
    http.set_cookie("glucoscope-carbs", "BE")
    table = http.get("/download/card/settings?person=demo-automated-pump").text
    http.delete_cookie("glucoscope-carbs")
    assert "Carb ratio (g/U)" in table


def test_a_cards_table_downloads_as_it_is_shown(http):
    lines = http.get("/download/card/timing?person=demo-pump").text.splitlines()
    assert lines[0] == "Dose,Meals,Usual gap"
    assert len(lines) == 5
    assert http.get("/download/card/none").status_code == http.get("/download/none").status_code == 404


@pytest.mark.parametrize(
    ("leads_to", "points", "changes"),
    [
        ("day", [{"x": "2025-03-01"}], {"day": "2025-03-01", "scroll": "to"}),
        ("bars:b", [{"customdata": [90, 100]}, {"x": 1}, {"customdata": [70, 80]}], {"b": "70-100", "scroll": "trace"}),
        ("between", [{"customdata": "a/b"}], {"zoom": ["a", "b"]}),
        (
            "around",
            [{"customdata": "2025-03-01T12:00"}],
            {"zoom": ["2025-03-01T06:00:00", "2025-03-01T18:00:00"], "scroll": "to"},
        ),
        ("", [{"x": 1}], {}),
    ],
)
def test_where_a_click_on_a_plot_leads(leads_to, points, changes):
    assert destination(leads_to, "to", points) == changes


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_two_parts_of_a_page_share_a_name(page):
    names = [part.name for part in (*page.parts, *(part for dialog in page.dialogs for part in dialog.parts))]
    assert len(names) == len(set(names))


def test_a_cards_name_is_its_own_on_every_page_since_downloads_go_by_it():
    cards = {id(card): card.name for page in PAGES for card in page.cards}
    assert sorted(cards.values()) == sorted(set(cards.values()))
