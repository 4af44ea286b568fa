"""Each browser is answered in its own language."""

import pytest

from dashboard.components import shell
from dashboard.pages.menu import MENU
from glucoscope.presentation.messages.languages import languages, own_name
from tests.pseudo_language import in_pseudo_language, unmarked

GERMAN = {"Accept-Language": "nl;q=0.9,de-AT;q=0.8,en;q=0.5"}


def test_the_page_follows_each_browser_and_leaves_nothing_for_the_next(http):
    assert '<html lang="de-AT">' in http.get("/", headers=GERMAN).text
    assert "Sprache" in http.get("/_dash-layout", headers=GERMAN).text
    assert '<html lang="en-GB">' in http.get("/").text
    assert "Sprache" not in http.get("/_dash-layout").text


def test_a_choice_outweighs_the_browser_and_leads_back_to_the_same_view(http):
    answer = http.get("/explore?language=es", headers={"Referer": "http://localhost/explore?period=7"})
    assert answer.location == "/explore?period=7"
    assert '<html lang="es">' in http.get("/", headers=GERMAN).text


@pytest.mark.parametrize("referer", ["", "http://localhost/meals?period=7", "http://localhost/explore?language=es"])
def test_a_choice_never_leads_in_a_circle_or_to_another_page(http, referer):
    assert http.get("/explore?language=es", headers={"Referer": referer}).location == "/explore"


def test_no_word_around_the_pages_is_unmarked(http):
    with in_pseudo_language():
        layout = shell.layout(MENU, hosted=False)
    assert unmarked(layout, own_words=["EL", *map(own_name, languages())]) == set()
