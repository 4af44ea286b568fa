import json
import re
from urllib.parse import unquote

import numpy as np
import pytest

from dashboard.components.cards import HIDDEN
from dashboard.components.forms import Fields
from dashboard.components.view import View
from dashboard.components.widgets import walk, words_of
from dashboard.pages import explore, insulin, overview, report
from dashboard.pages.overview import calendar, episodes, expert, patterns, questions, ranges
from glucoscope.cli.report import report as report_command
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import TARGETS
from glucoscope.core.person import Person
from glucoscope.presentation.messages.review.metrics import shortfall
from glucoscope.presentation.reports.drawings import profile_chart
from glucoscope.presentation.reports.options import ReportOptions, ReportPart
from glucoscope.presentation.reports.visit import report_document, report_text
from glucoscope.storage.workspace import open_in_place
from tests.making import record, rows, trace
from tests.review.making import DAY, pump_user, review_of, view_of

PUMP = pump_user()
# Each day: 6 readings low, 12 over 140, and 270 in 70-140.
A_DAY = [100] * 36 + [60] * 6 + [100] * 60 + [150] * 12 + [100] * 174
SENSOR_ALONE = trace(A_DAY * 14)
WITH_MEALS = trace(A_DAY * 14, rows(Kind.CARBS, 480 + DAY * np.arange(14), [50] * 14))
LOG = record(rows(Kind.METER, 480 + DAY * np.arange(14), [60, 120] * 7))
ABOUT_INSULIN = re.compile(r"insulin|bolus|basal|\bdoses?\b|pump", re.IGNORECASE)


def with_target(name, data=SENSOR_ALONE, **parameters):
    view = view_of(data, **parameters)
    view.__dict__["person"] = Person("test", "Test", data, target=TARGETS[name])
    return view


def shown(view):
    return [part.name for part in overview.PAGE.cards if part(view) is not HIDDEN]


def links(node):
    return [json.loads(button.id["go"]) for button in walk(node) if "go" in getattr(button, "id", {})]


def test_the_overview_is_one_glance():
    assert shown(view_of(PUMP)) == ["ranges", "profile", "metrics", "findings", "lows", "calendar"]


@pytest.mark.parametrize("address", [{"details": "1"}, {"episode_side": "high"}, {"rate_curves": "1"}])
def test_the_expert_cards_come_when_asked_for_and_can_be_put_away(address):
    view = view_of(PUMP, **address)
    assert {"episodes", "rate"} <= set(shown(view))
    (cleared,) = links(expert.toggle(view))
    assert all(cleared[name] is None for name in view.parameters)


def test_the_three_questions_are_one_click_away():
    assert links(questions.questions(view_of(PUMP))) == [
        {"path": "/meals"},
        {"path": "/trends", "scroll": "nights-after"},
        {"path": "/trends", "scroll": "change"},
    ]


def test_a_goal_for_two_bands_stands_by_their_total():
    words = ranges.in_range(view_of(SENSOR_ALONE)).words
    assert "Total under 70 2.1% 30 min a day ✓ Goal under 4%" in words
    assert words.count("Goal") == 5


def test_no_figure_is_lost_behind_the_details():
    words = ranges.metrics(view_of(PUMP)).words
    first, further = words.split("More figures")
    assert [
        label
        for label in ("Average glucose", "GMI", "CV", "Time with readings", "Total daily dose")
        if label not in first
    ] == []
    assert [label for label in ("GRI", "Tight range", "SD", "MAGE", "Basal", "Carbs") if label not in further] == []


@pytest.mark.parametrize(
    ("readings", "said"),
    [(9 * 288, "Only 9 days of data. 14 give a reliable picture."), (14 * 288, "")],
)
def test_a_short_period_is_said_plainly(readings, said):
    assert shortfall(review_of(trace([100] * readings))) == said


@pytest.mark.parametrize(("unit", "edges"), [("mgdl", [54, 63, 140, 250]), ("mmol", [3.0, 3.5, 7.77, 13.88])])
def test_the_typical_day_changes_colour_at_the_targets_limits(unit, edges):
    for band in patterns.typical_day(with_target("gestational", unit=unit)).figure["data"][:2]:
        gradient = band["fillgradient"]
        stops = gradient["colorscale"]
        assert [share * gradient["stop"] for share, _colour in stops[2::2]] == pytest.approx(edges, abs=0.01)
        assert stops[4][1] == stops[5][1]
        assert stops[4][1].startswith("rgba(34,160,107")


def test_the_reports_typical_day_is_green_between_the_targets_lines():
    view = view_of(SENSOR_ALONE)
    chart = profile_chart(view.review.typical_day(), view.look)
    green = next(stripe for stripe in chart.stripes if stripe.colour == "#22a06b")
    assert [green.y + green.height, green.y] == pytest.approx([tick.at for tick in chart.levels if tick.is_target])


@pytest.mark.parametrize("data", [SENSOR_ALONE, WITH_MEALS, LOG], ids=["sensor", "meals", "log"])
def test_nothing_speaks_of_insulin_to_someone_who_takes_none(data):
    view = view_of(data, day="2024-03-20", details="1")
    said = {part.name: words_of(part.draw(view)) for part in (*overview.PAGE.contents, explore.trace, report.printing)}
    options = ReportOptions((ReportPart.DAYS, ReportPart.LOWS))
    said["report"] = re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", report_document(view.review, view.look, options))
    said["note"] = report_text(view.review, view.look)
    found = {name: ABOUT_INSULIN.findall(words.replace("never suggests a dose", "")) for name, words in said.items()}
    assert {name: words for name, words in found.items() if words} == {}
    panels = [part(view) for part in insulin.PAGE.contents if part in insulin.PAGE.cards]
    assert [panel.title for panel in panels if panel is not HIDDEN] == ["These files hold no insulin"]


def test_insulin_outside_the_period_is_still_missed_in_it():
    view = view_of(trace(A_DAY * 14, rows(Kind.BOLUS, [600], [4])), period="7")
    assert "The files hold no insulin or carbs" in ranges.metrics(view).words
    assert "The files hold no insulin or carbs" in report_text(view.review, view.look)


def test_without_diabetes_references_stand_in_place_of_goals():
    view = with_target("no-diabetes")
    words = ranges.in_range(view).words
    assert "In range 70–140 94% Reference 87–96%" in words
    assert "2.1% 30 min a day Reference 1.1%" in words
    assert "77% with prediabetes" in ranges.in_range(view).method
    assert "GMI" not in ranges.metrics(view).words.split("More figures")[0]
    for written in (report_text(view.review, view.look), report_document(view.review, view.look)):
        assert "Reference 87–96%" in written
        assert "cannot give a diagnosis" in written


@pytest.mark.parametrize("name", ["no-diabetes", "gestational"])
def test_a_target_without_goals_judges_no_share(name):
    view = with_target(name)
    report_page = report_document(view.review, view.look)
    said = " ".join([*(part(view).words for part in overview.PAGE.cards), report_text(view.review, view.look)])
    assert not re.search(r"[✓✗]|: (not )?met|over 70%", said + report_page)
    assert calendar.calendar(view).title == "Each day was 94% in range"
    assert ("Goal: 36%" in said) == (name == "gestational")


def test_without_diabetes_the_axes_fit_the_readings():
    view = with_target("no-diabetes")
    axis = patterns.typical_day(view).figure["layout"]["yaxis"]
    assert (axis["range"][1], axis["ticktext"]) == (165, ["70", "100", "140"])
    assert [tick.text for tick in profile_chart(view.review.typical_day(), view.look).levels] == axis["ticktext"]
    sketch = unquote(calendar.calendar(view).body.children[7].style["--sketch"])
    assert float(re.search(r'<rect .*?height="(.*?)"', sketch)[1]) == pytest.approx(380 * 70 / (250 - 20))


@pytest.mark.parametrize("name", TARGETS)
def test_every_target_can_be_stored_and_named_on_the_command_line(name):
    workspace = open_in_place()
    ranges.choose_target(View(workspace), Fields({"name": name}))
    assert View(workspace).person.target == TARGETS[name]
    assert name in next(option for option in report_command.params if option.name == "target").type.choices


def test_each_low_shows_the_exercise_before_it_and_a_clear_link_leads_to_the_nights():
    glucose = np.full((20, 288), 100)
    glucose[1::2, 36:42] = 60
    runs = rows(Kind.EXERCISE, 1080 + DAY * np.arange(0, 20, 2), [np.nan] * 10, duration_min=45)
    view = view_of(trace(glucose.ravel(), runs), period="all", details="1")
    assert "Exercise of 45 min began 9 h earlier." in episodes.lows(view).words
    assert episodes.episode_list(view).grid.cells[1][-1] == "9 h earlier, for 45 min"
    found = patterns.findings(view)
    assert {"path": "/trends", "scroll": "nights-after"} in links([found.text, found.body])


def test_the_report_page_offers_every_part_to_someone_on_insulin():
    assert set(view_of(PUMP, with_=",".join(ReportPart))[report.PARTS]) == set(ReportPart)
