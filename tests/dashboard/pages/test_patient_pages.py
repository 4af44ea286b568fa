import gettext
import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.components.cards import HIDDEN, Card
from dashboard.components.forms import Fields
from dashboard.components.view import View
from dashboard.components.widgets import walk, words_of
from dashboard.pages import day, explore, insulin, notes, overview, trends
from dashboard.pages.meals.unlogged import unlogged
from dashboard.pages.overview import calendar, episodes, logbook, patterns, ranges
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.kinds import Kind, Mark
from glucoscope.presentation.messages.review.days import last_reading
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.review.note import visit_note
from glucoscope.presentation.messages.translation import catalogue
from glucoscope.storage.workspace import open_in_place
from tests.making import at, record, rows, trace, wander
from tests.review.making import DAY, NAN, calm, pump_user, view_of

PUMP = pump_user()
LOG = record(
    rows(Kind.METER, 480 + DAY * np.arange(20), [60, 120, 200, 130] * 5),
    rows(Kind.METER, 1140 + DAY * np.arange(20), [NAN] + [150] * 19, mark=[Mark.LOW] + [""] * 19),
    rows(Kind.LONG_ACTING, 485 + DAY * np.arange(20), [12] * 20, detail="NPH"),
    rows(Kind.BOLUS, 485 + DAY * np.arange(20), [4] * 20),
)
BOTH = record(
    rows(Kind.METER, 480 + DAY * np.arange(20), [60, 120] * 10),
    rows(Kind.SENSOR, 20 * DAY + 5 * np.arange(864), wander(3, 1)),
)
MINUTES = 5 * np.arange(864)
TWO_TRACES = record(rows(Kind.SENSOR, MINUTES, wander(3, 5)), rows(Kind.SENSOR, MINUTES + 2, wander(3, 5) + 80))
RECORDS = {
    "pump": PUMP,
    "log": LOG,
    "both": BOTH,
    "one reading": trace([100]),
    "only doses": record(rows(Kind.BOLUS, [60, 2000], [3, 4])),
    "two traces": TWO_TRACES,
}
PAGES = [page.PAGE for page in (overview, insulin, trends, explore)]
PARTS = {part.name: part for page in PAGES for part in page.contents}
EVERY_CONTROL = {
    "day": "2024-03-18",
    "overlays": "daily,weekly,sd",
    "bars": "100-150",
    "beside": "before",
    "details": "1",
    "rate_curves": "1",
    "rate_prior": "1",
}


def links(node, look=""):
    buttons = [button for button in walk(node) if "go" in getattr(button, "id", {})]
    return [json.loads(button.id["go"]) for button in buttons if look in button.className]


@pytest.mark.parametrize("name", RECORDS)
@pytest.mark.parametrize(
    "shell",
    [
        {"period": "7"},
        {"from": "2024-03-18T01:00", "to": "2024-03-18T20:00", "narrow": "1", "hour12": "1", "unit": "mmol"},
    ],
)
def test_every_card_answers_or_says_why_not(name, shell):
    view = view_of(RECORDS[name], **EVERY_CONTROL, **shell)
    for part in PARTS.values():
        words = words_of(part.draw(view))
        assert "This view failed" not in words, part.name
        assert "went wrong" not in words, part.name
        assert not re.search(r"\b(nan|inf|None)\b", words), part.name


def test_every_figure_is_valid_plotly():
    for data in (PUMP, LOG):
        view = view_of(data, **EVERY_CONTROL)
        figures = [part(view).figure for part in PARTS.values() if isinstance(part, Card)]
        assert all(go.Figure(figure).data for figure in figures if figure)


@settings(max_examples=8)
@given(st.lists(st.integers(0, 55), min_size=5, max_size=5).filter(any), st.sampled_from([Kind.SENSOR, Kind.METER]))
def test_every_page_shows_the_same_share_and_mean(counts, kind):
    values = np.repeat([50, 60, 100, 200, 300], counts)
    view = view_of(record(rows(kind, 5 * np.arange(len(values)), values)), day="2024-03-18")
    share = ranges.in_range(view).title.split()[0]
    mean = ranges.metrics(view).title.removeprefix("Glucose averaged ")
    assert explore.trace(view).title == f"{share} in range, with an average of {mean}"
    assert f"{share} in range" in day.glucose(view).words
    assert f"18 Mar {share}" in calendar.calendar(view).words
    assert re.search(rf"In range \(70–180\): {share}", visit_note(view.review, Notation(), ""))


def test_the_overview_leads_with_time_in_range_and_the_typical_day():
    def first_two(data):
        view = view_of(data)
        return [part.topic for part in overview.PAGE.cards if part(view) is not HIDDEN][:2]

    assert first_two(PUMP) == ["Time in range", "The typical day (AGP)"]
    assert first_two(LOG) == ["Time in range", "By time of day"]


def test_the_logbook_names_the_insulin_and_every_low_is_listed():
    view = view_of(LOG, period="all", logbook_page="2", details="1")
    assert "Mon 18 Mar 60▼ 12 U NPH 4 U bolus Lo▼" in logbook.logbook(view).words
    assert [row["reached"] for row in episodes.episode_list(view).grid.rows] == ["60"] * 4 + ["Lo", "60"]
    assert len(episodes.episode_table(view).rows) == 6
    assert episodes.SIDE.widget(view) is None  # a log has no highs to choose


def test_fingerstick_months_keep_their_logbook_beside_a_sensor():
    assert logbook.logbook(view_of(BOTH, period="all")).title == "20 days with entries and no sensor"
    early = view_of(BOTH, to="2024-03-28", from_="2024-03-18")
    assert ranges.in_range(early).title == "50% of readings in range"
    assert patterns.typical_day(early) is HIDDEN


def test_a_finding_outlines_its_days():
    glucose = calm(14)
    glucose[:9, 48:84] = 60
    panel = calendar.calendar(view_of(trace(glucose.ravel()), days="recurring-lows"))
    assert panel.title == "Lows keep coming between 04:00 and 07:00"
    assert [link["day"] for link in links(panel.body, "day marked")] == [f"2024-03-{date}" for date in range(18, 27)]


def test_the_calendar_pages_from_the_latest_day_back():
    view = view_of(record(rows(Kind.METER, DAY * np.arange(120), [100] * 120)), period="all", calendar_page="9")
    assert "Showing 18 Mar – 8 Apr 2024." in calendar.calendar(view).words


def test_a_day_of_the_calendar_stands_under_its_weekday_and_carries_its_own_sketch():
    data = trace([NAN] * 576 + [100] * 288 + [60] * 288)
    buttons = calendar.calendar(view_of(data, period="all")).body.children[7:]
    assert [words_of(button) for button in buttons] == ["20 Mar 100%", "21 Mar 0%"]
    assert buttons[0].style["gridColumn"] == 3  # a Wednesday
    heights = []
    for button in buttons:
        svg = ElementTree.fromstring(unquote(button.style["--sketch"].split(",", 1)[1].removesuffix('")')))
        heights.append([path.get("d").split(" ")[-1] for path in svg.iter("{http://www.w3.org/2000/svg}path")])
    assert heights == [["300", ""], ["340", "340"]]  # down from 400 mg/dL; the second path is the lows


def test_lows_and_undosed_meals_of_one_day_each_have_a_link_of_their_own():
    glucose = np.full(288, 100)
    glucose[20:30] = glucose[100:110] = 60
    view = view_of(trace(glucose, rows(Kind.CARBS, [480, 780], [50, 50]), rows(Kind.BOLUS, [1200], [2])))
    assert links(episodes.lows(view).body)[:2] == [{"day": "2024-03-18T08:20:00"}, {"day": "2024-03-18T01:40:00"}]
    assert links(insulin.timing(view).body) == [{"day": "2024-03-18T13:00:00"}, {"day": "2024-03-18T08:00:00"}]
    assert day.glucose(view_of(view.person.record, day="2024-03-18T08:20:00")).title == "Monday, 18 March 2024"


class Capitals(gettext.NullTranslations):
    def gettext(self, message):
        return re.sub(r"\{[^}]*\}|[a-z]+", lambda found: found[0] if "{" in found[0] else found[0].upper(), message)

    def ngettext(self, singular, plural, number):
        return self.gettext(singular if number == 1 else plural)


@pytest.mark.parametrize("name", ["pump", "log", "both"])
def test_no_word_of_a_card_or_its_plot_bypasses_the_catalogue(name):
    view = view_of(RECORDS[name], period="all", **EVERY_CONTROL)
    shown = []
    token = catalogue.set(Capitals())
    try:
        for card in {card.name: card for page in PAGES for card in page.cards}.values():
            panel = card(view)
            if not panel.refused:
                shown += [words_of(card.draw(view)), *(cell for cells in panel.tables for cell in cells[0])]
            if panel.figure:
                shown += [trace.get("name", "") for trace in panel.figure["data"]]
                shown += [label["text"] for label in panel.figure["layout"].get("annotations", [])]
    finally:
        catalogue.reset(token)
    units = {"min", "days", "mg", "mmol", "mol", "and"}  # which `duration`, the Unit and Babel write
    assert set(re.findall(r"(?<![<\w])[a-z]{2,}\b", " ".join(shown))) - units == set()


def test_the_comparison_period_comes_from_the_address():
    view = view_of(PUMP, period="7", beside="dates", beside_from="2024-03-20", beside_to="2024-03-18")
    panel = patterns.typical_day(view)
    names = [curve["name"] for curve in panel.figure["data"] if curve["name"]]
    assert names == ["18 Mar – 20 Mar 2024", "27 Mar – 2 Apr 2024"]
    assert "Lows a week 7.0 → 7.0 Too few days" in panel.words
    assert "cannot be shown beside it" in patterns.typical_day(view_of(PUMP, period="all", beside="before")).text


def test_the_series_and_the_lag_come_from_the_address():
    view = view_of(PUMP, series="changes", lag="12")
    r = view.review.autocorrelation("changes").r[11]
    assert explore.memory(view).title.startswith("Rises and falls")
    assert explore.pairs(view).title.startswith("Rises and falls 1 h apart")
    assert f"1 h apart, the correlation r is {r:z.2f}." in explore.pairs(view).words.replace("−", "-")
    assert explore.close_up(view).figure["layout"]["shapes"][0]["x0"] == pytest.approx(1)
    assert "Lag 42," in explore.pairs(view_of(LOG, period="all", lag="900")).words


def test_the_day_of_an_early_low_lists_the_evenings_doses():
    data = trace([100] * 292 + [55] * 6 + [100] * 278, rows(Kind.BOLUS, [1320], [9]))
    view = view_of(data, day="2024-03-19")
    assert day.glucose(view).figure["layout"]["xaxis"]["range"][0] == "2024-03-18T18:00:00"
    assert "Mon 18 Mar 22:00 Bolus 9 U" in day.entries(view).words
    assert max(day.on_board(view).figure["data"][0]["y"]) == 9


def test_the_insulin_page_serves_pens_and_says_what_is_missing():
    view = view_of(LOG)
    shown = {part.name: part(view) for part in insulin.PAGE.cards if part(view) is not HIDDEN}
    assert {name: panel.title for name, panel in shown.items()} == {
        "doses": "16.0 U of insulin a day",
        "not-held": "Not in these files: carbs",
    }


def test_a_period_with_no_insulin_says_so_once():
    view = view_of(PUMP, from_="2020-01-01", to="2020-01-09")
    assert insulin.doses(view).text == "No insulin is recorded for 1 Jan – 8 Jan 2020."
    assert [insulin.basal(view), insulin.suspensions(view), insulin.timing(view), insulin.sites(view)] == [HIDDEN] * 4


def test_a_change_of_settings_links_to_its_comparison():
    link = {"changed": "2024-03-28_360_720", "path": "/trends", "scroll": "change"}
    assert links(insulin.settings(view_of(PUMP)).body) == [link]


def test_the_tables_download():
    view = view_of(PUMP)
    assert insulin.insulin_table(view).rows.total.tolist() == [29] * 14
    assert trends.summary_table(view).rows.lows.tolist() == [1] * 16  # a short record is shown by day
    assert trends.summary_table(view_of(PUMP, by="week")).rows.lows.tolist() == [7, 7, 2]


@pytest.fixture
def demo():
    workspace = open_in_place()
    return lambda **parameters: View(workspace, parameters)


def test_a_note_is_stored_shown_compared_and_removed(demo):
    person = demo().person.id
    fields = {"person": person, "start": "2025-03-30T00:00", "end": "2025-04-01T00:00", "tag": " Ill ", "text": "<flu>"}
    notes.add_note(demo(), Fields(fields))
    assert trends.tags(demo()).title.startswith("Days tagged “ill” were")
    assert "<flu>" in day.entries(demo(day="2025-03-31")).words
    assert explore.trace(demo()).figure["layout"]["annotations"][0]["text"] == "ill"
    notes.remove_note(demo(), Fields({"note": demo().person.notes[0].id}))
    assert demo().person.notes == ()


def test_many_notes_are_listed_a_page_at_a_time(demo, monkeypatch):
    monkeypatch.setattr(notes, "_NOTES_A_PAGE", 2)
    for date in ("28", "29", "30"):
        when = {"start": f"2025-03-{date}T08:00", "end": f"2025-03-{date}T09:00"}
        notes.add_note(demo(), Fields(when, person=demo().person.id, text=f"note-{date}"))
    pages = [words_of(notes.period_notes(demo(**{"notes-page": number}))) for number in "12"]
    assert [re.findall(r"note-(\d+)", page) for page in pages] == [["28", "29"], ["30"]]
    assert "Page 2 of 2" in pages[1]


@pytest.mark.parametrize(
    "fields",
    [{"start": "2025-03-30", "end": "2025-03-29", "tag": "ill"}, {"start": "2025-03-30", "end": "2025-03-31"}, {}],
)
def test_a_note_needs_its_times_and_some_words(demo, fields):
    with pytest.raises(GlucoscopeError):
        notes.add_note(demo(), Fields(fields))


def test_a_target_is_kept_and_a_senseless_one_is_refused(demo):
    ranges.choose_target(demo(unit="mmol"), Fields({"name": "custom", "low": "3.5", "high": "9"}))
    assert "In range 3.5–9.0" in ranges.in_range(demo(unit="mmol")).words
    for fields in (
        {"name": "custom", "low": "x", "high": "9"},
        {"name": "custom", "low": None, "high": 160},
        {"name": "custom:1:2"},
    ):
        with pytest.raises(GlucoscopeError):
            ranges.choose_target(demo(), Fields(fields))


@pytest.mark.parametrize(
    ("age_min", "said"),
    [
        (-60, "is from Mon 18 Mar 00:00."),
        (0, "has just come in."),
        (95, "was 1 h 35 min ago."),
        (3 * DAY + 5, "was 3 days ago."),
        (400 * DAY, "is from 18 March 2024."),
    ],
)
def test_how_old_the_data_are(age_min, said):
    assert last_reading(at(0), at(age_min), Notation()) == f"The last reading {said}"


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "nowhere", ""])
def test_the_overview_gives_the_last_reading_whatever_the_browsers_zone(zone):
    assert "The last reading is from 2 April 2024." in ranges.in_range(view_of(PUMP, zone=zone)).words


def test_a_day_that_is_not_counted_looks_so():
    panel = calendar.calendar(view_of(trace([100] * (288 + 200))))
    assert [day.className for day in panel.body.children[7:]] == ["day", "day partial"]


def test_the_whole_record_is_not_offered_for_a_sensor_that_was_never_worn():
    log = record(rows(Kind.METER, np.arange(40) * DAY, [100] * 40))
    panel = unlogged(view_of(log, period="14"))
    assert ("needs sensor readings" in panel.words, "whole record" in panel.words) == (True, False)
