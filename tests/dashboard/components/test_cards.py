import pandas as pd
import pytest
from dashboard.kit import Choice, Page, Panel, block, card
from dashboard.kit.serving import Contents

from dashboard.pages import shell, toolbar
from glucoscope.core.period import Period

SIDE = Choice("card-side", "Side", {"low": "Lows", "high": "Highs"})


@card("mean", "Mean", controls=[SIDE])
def mean(view):
    return Panel(f"<i>{view.review.metrics.mean:.0f}</i>")


@card("broken", "Broken")
def broken(view):
    raise ValueError("Anna had 54 mg/dL")


@block("plain")
def plain(view):
    return view.person.name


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


def test_a_title_stays_text(view_of):
    assert "&lt;i&gt;" in str(mean.draw(view_of()))


def test_a_card_with_no_answer_keeps_its_controls_and_offers_the_whole_record(view_of):
    view = view_of(**{"from": "2020-01-01", "to": "2020-01-02"})
    assert mean(view).empty
    assert "Use the whole record" in mean(view).words
    assert 'data-control="card-side"' in str(mean.draw(view))


def test_a_failure_quotes_no_data_on_the_page_or_in_the_log(view_of, caplog):
    assert broken(view_of()).title == "This view failed"
    assert "ValueError" in caplog.text
    assert "Anna" not in broken(view_of()).words + caplog.text


def test_each_part_says_which_controls_it_read(view_of):
    page = Page("/", "Page", [mean, plain, broken])
    contents = Contents([page], page, shell.notices, toolbar.state)
    answer = contents.answer(view_of(), {"path": "/", "parts": ["mean", "plain", "notices"]})
    controls = {name: part["controls"] for name, part in answer["parts"].items()}
    assert controls == {"notices": [], "mean": ["card-side"], "plain": []}
    assert answer["toolbar"]["dates"] == ["2025-03-23", "2025-04-05"]


@pytest.mark.parametrize("page", shell.PAGES, ids=lambda page: page.name)
def test_no_two_parts_of_a_page_share_a_name(page):
    names = [part.name for part in page.parts]
    assert len(names) == len(set(names))
