"""The glucose pages follow the reader: words, tags, units and the first day of the week."""

import numpy as np
import pandas as pd
import pytest

from dashboard.components.forms import Fields
from dashboard.components.person_header import _cautions
from dashboard.components.view import View
from dashboard.components.widgets import walk
from dashboard.pages import day, explore, notes, overview, trends, welcome
from dashboard.pages.changes import comparing, hba1c
from dashboard.pages.overview import ranges
from glucoscope.core.kinds import Kind
from glucoscope.core.person import Note, NoteKind
from glucoscope.presentation.messages.amounts import CarbUnit, in_carb_unit
from glucoscope.presentation.messages.languages import in_locale
from glucoscope.presentation.messages.review import explore as explore_text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.review.note import visit_note
from glucoscope.presentation.messages.review.period_table import comparison_rows
from glucoscope.presentation.messages.review.tags import offered_tags, shown_tag, stored_tag
from glucoscope.presentation.messages.translation import catalogue
from glucoscope.review.glucose.autocorrelation import Pairs
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.tagged_days import SUGGESTED_TAGS
from glucoscope.storage.workspace import open_in_place
from tests.making import record, rows, trace
from tests.pseudo_language import in_pseudo_language, unmarked
from tests.review.making import DAY, days, pump_user, review_of, view_of

PUMP = pump_user()
LOG = record(
    rows(Kind.METER, 480 + DAY * np.arange(14), [60, 220] * 7, detail="before breakfast"),
    rows(Kind.BOLUS, 485 + DAY * np.arange(14), [4] * 13 + [163], detail="regular"),
)
NOTES = (
    Note("1", days(3, 5), "period", ""),
    Note("2", days(8, 9), "", "x", NoteKind.CHANGE),
    Note("3", days(13, 14), "", "", NoteKind.HBA1C, 7.5),
)
OPENED = {"day": "2024-03-22", "details": "1", "rate_curves": "1", "overlays": "daily,weekly,sd", "bars": "70-200"}
INSULINS_OWN = ("nights-after", "mark-days")


@pytest.mark.parametrize(
    ("data", "written", "address"),
    [
        pytest.param(PUMP, NOTES, {"period": "7", "beside": "before"}, id="pump"),
        pytest.param(LOG, (), {}, id="log"),
        pytest.param(trace([100] * 5), (), {}, id="too little"),
        pytest.param(record(rows(Kind.BOLUS, [0, DAY], [2, 3])), (), {}, id="no glucose"),
    ],
)
def test_every_word_is_marked(data, written, address):
    view = view_of(data, written, **OPENED, **address)
    cards = {card.name: card for page in (overview, trends, explore) for card in page.PAGE.cards}
    with in_pseudo_language():
        drawn = [card.draw(view) for name, card in cards.items() if name not in INSULINS_OWN]
        drawn += [part.draw(view) for part in (day.glucose, day.on_board, day.entries)]
        drawn.append(_cautions(view.person, view.period))
        assert unmarked(drawn) == set()


@pytest.mark.parametrize("data", [PUMP, LOG], ids=["pump", "log"])
def test_every_word_of_the_note_is_marked(data):
    with in_pseudo_language():
        assert unmarked(visit_note(review_of(data), Notation(), "").splitlines()) == set()


def test_every_word_of_the_welcome_is_marked():
    with in_pseudo_language():
        assert (
            unmarked([node for node in walk(welcome.welcome(View(open_in_place(), {}))) if type(node) is str]) == set()
        )


@pytest.mark.parametrize(
    ("locale", "first"), [("en_GB", "2024-03-18"), ("en_US", "2024-03-17"), ("en_SD", "2024-03-16")]
)
def test_weeks_start_on_the_readers_first_day(locale, first):
    """The record starts on Monday the 18th, and has one low a day."""
    view = view_of(PUMP, by="week", overlays="weekly", period="all")
    with in_locale("en_GB"):
        trends.long_view(view)  # another reader was first
    with in_locale(locale):
        table = trends.summary_table(view).rows
        weekly = next(one for one in explore.trace(view).figure["data"] if one["name"] == "Weekly average")
    starts = [f"{date:%Y-%m-%d}" for date in pd.date_range(first, periods=3, freq="7D")]
    days_of_first_week = 7 - (pd.Timestamp("2024-03-18") - pd.Timestamp(first)).days
    assert list(table.start) == starts == weekly["x"][::3]
    assert weekly["x"][1] == starts[1]
    assert list(table.lows) == [days_of_first_week, 7, 9 - days_of_first_week]
    assert list(table.total_per_day) == [29] * 3


def test_python_keeps_monday():
    with in_locale("en_US"):
        assert {summary.period.start.day_name() for summary in review_of(PUMP).summaries(Step.WEEK)} == {"Monday"}


def test_gmi_in_mmol_mol_is_by_its_own_formula_everywhere():
    """12.71 + 4.70587 × 137 / 18.01559 is 48.496. At 114.1 it is 42.514, where converting 6.04% gives 42.49."""
    assert review_of(trace([137] * 288)).metrics.gmi_mmol_mol == pytest.approx(48.496, abs=0.001)
    view = view_of(trace([114.1] * 288 * 14))
    assert "GMI 6.0 % The HbA1c that this average suggests. Equal to 43 mmol/mol." in ranges.metrics(view).words
    assert hba1c.hba1c(view).title == "Your GMI is 6.0% (43 mmol/mol)"
    assert "GMI: 6.0%, 43 mmol/mol" in visit_note(view.review, Notation(), "")
    higher = review_of(trace([137] * 288))
    assert ("GMI, mmol/mol", "48", "43", "−5") in comparison_rows(higher, view.review, Notation())


def test_amounts_are_compared_with_decimal_commas_too():
    then, now = (review_of(trace([100] * 288 * 3, rows(Kind.BOLUS, [480], [units]))) for units in (2.5, 4))
    with in_locale("en_DE"):
        assert comparison_rows(then, now, Notation())[-1][1:] == ("2,5", "4,0", "+1,5")


def test_carbs_are_in_the_readers_unit():
    """Each day has 60 g."""
    view = view_of(PUMP, period="7", day="2024-03-22")
    with in_carb_unit(CarbUnit.BE):
        assert "Carbs a day 5.0 → 5.0" in comparing.before_and_after(view).words
        assert "Carbs 5 BE" in day.entries(view).words
        assert max(day.on_board(view).figure["data"][-1]["y"]) == pytest.approx(5, abs=0.3)


@pytest.mark.parametrize(
    ("r", "said"),
    [(0.8, "are very alike"), (0.3, "tend to be alike"), (0.29, "have little in common"), (-0.3, "opposite ways")],
)
def test_a_correlation_is_said_in_words_with_its_number_under_details(r, said):
    answer = explore_text.now_against_then(Pairs(6, 30, *[np.zeros(10)] * 3, r))
    assert answer.title.endswith(said)
    assert f"{abs(r):.2f}" in answer.details


class German:
    def gettext(self, message):
        return {"ill": "krank", "alcohol": "Alkohol"}.get(message, message)


@pytest.fixture
def german():
    token = catalogue.set(German())
    yield
    catalogue.reset(token)


def test_every_suggested_tag_has_a_name():
    with in_pseudo_language():
        assert unmarked([shown_tag(tag) for tag in SUGGESTED_TAGS]) == set()


@pytest.mark.usefixtures("german")
@pytest.mark.parametrize(
    ("typed", "in_use", "stored"),
    [
        (" alkohol", [], "alcohol"),
        ("Krank", ["ill"], "ill"),
        ("ILL", [], "ill"),
        ("Späte  Schicht", [], "Späte Schicht"),
        ("schule", ["Schule"], "Schule"),
        ("krank", ["krank"], "krank"),  # their own tag, from before there was German
        ("", ["ill"], ""),
    ],
)
def test_typing_a_tags_name_makes_no_second_tag(typed, in_use, stored):
    assert stored_tag(typed, in_use) == stored
    names = list(offered_tags(in_use).values())
    assert names.count("krank") == 1


def test_a_preset_is_stored_as_its_code_and_an_own_tag_as_typed():
    workspace = open_in_place()

    def demo():
        return View(workspace, {"person": "demo-pump"})

    with in_pseudo_language():
        for start, tag in (("2025-03-25", shown_tag("travel")), ("2025-03-27", "Schule")):
            notes.add_note(demo(), Fields(person="demo-pump", start=start, end=f"{start}T23:00", tag=tag))
    assert [note.tag for note in demo().person.notes] == ["travel", "Schule"]
    assert {"travel", "Schule"} <= {row[0] for row in trends.tags(demo()).tables[0]}
