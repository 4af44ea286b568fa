import re

import numpy as np
import pytest
from markupsafe import Markup

from glucoscope.core.kinds import Kind
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.amounts import CarbUnit, in_carb_unit
from glucoscope.presentation.reports.options import ReportOptions, ReportPart
from glucoscope.presentation.reports.visit import report_document, report_text
from tests.making import record, rows, trace
from tests.pseudo_language import in_pseudo_language, unmarked
from tests.review.making import DAY, days, pump_user, review_of

EVERYTHING = ReportOptions(tuple(ReportPart))


def sheets_of(review, options=EVERYTHING, look=None):
    document = report_document(review, look or Look(), options)
    sheets = re.findall(r"<article.*?</article>", document, re.DOTALL)
    return [Markup(sheet.replace("><", "> <")).striptags().replace("\xa0", " ") for sheet in sheets]


def test_each_part_holds_its_figures():
    first, meals, insulin, daily, lows, settings, comparison = sheets_of(review_of(pump_user(), days(12, 16)))
    assert "Total daily dose Over 4 complete days. 29.0 U a day" in first
    assert "4 lows in 4 days; 4 highs" in first
    assert "4 of 4 went over 180, and none went low." in meals
    assert "By the pump 4 4 h 1 h" in insulin
    assert "Before the meal 4 15 min" in insulin
    assert daily.count("Carbs 60 g Bolus 5 Auto 1") == 4
    assert lows.count("In the 6 hours before: 6 U of basal.") == 4
    assert "From 06:00 to 12:00, 10 became 8." in settings
    assert "Total daily dose, U a day 29.0 29.0 ±0" in comparison


def test_the_first_page_stands_alone_by_default_and_asks_for_nothing_outside():
    document = report_document(review_of(pump_user(3)), Look())
    assert document.count("<article") == 1
    assert not re.search(r"https?:|<script|src=", document)


def test_a_part_without_data_says_why():
    log = record(rows(Kind.METER, 480 + DAY * np.arange(4), [100, 60, 200, 120]))
    first, meals, insulin, _, lows, settings, comparison = sheets_of(review_of(log), look=Look(Unit.MMOL))
    assert "Breakfast 4 6.1 1 1" in first
    assert "No meals are recorded" in meals
    assert "No insulin is recorded" in insulin
    assert "3.3 mmol/L · fingerstick" in lows
    assert "The files have no pump settings." in settings
    assert "There are no glucose readings in 14 Mar – 17 Mar 2024." in comparison


def test_any_two_periods_can_be_compared_but_not_a_sensor_with_fingersticks():
    data = trace([200] * 288 * 5 + [100] * 288 * 5, rows(Kind.METER, [20 * DAY], [100]))
    review = review_of(data, days(5, 10))
    _, compared = sheets_of(review, ReportOptions((ReportPart.COMPARISON,), compared_with=days(0, 5)))
    assert "In range 0% 100% +100" in compared
    assert "Time in range went from 0% to 100%." in compared
    _, overlapping = sheets_of(review, ReportOptions((ReportPart.COMPARISON,), compared_with=days(0, 6)))
    assert "The two periods overlap" in overlapping
    _, refused = sheets_of(review, ReportOptions((ReportPart.COMPARISON,), compared_with=days(20, 21)))
    assert "Sensor readings cannot be compared with fingersticks" in refused


def test_the_name_and_the_questions_stay_text():
    options = ReportOptions(name="<i>Zoë</i>", questions=("<script>Why?</script>",))
    document = report_document(review_of(trace([100])), Look(), options)
    assert "&lt;i&gt;Zoë&lt;/i&gt;" in document
    assert "&lt;script&gt;Why?" in document
    assert "<script" not in document


@pytest.mark.parametrize(
    ("readings", "said"), [(864, "72 hours of sensor data: yes"), (863, "72 hours of sensor data: no")]
)
def test_the_note_says_whether_there_are_72_hours_of_data(readings, said):
    assert said in report_text(review_of(trace([100] * readings), days(0, 14)), Look())


def test_fingersticks_are_never_72_hours_of_sensor_data():
    log = record(rows(Kind.METER, 60 * np.arange(200), [100] * 200))
    assert "200 fingersticks. At least 72 hours of sensor data: no." in report_text(review_of(log), Look())


def test_the_note_has_the_reports_figures():
    note = report_text(review_of(pump_user()), Look(), ReportOptions(name="Sam", questions=("Night lows?",)))
    assert note.startswith("Glucose review: Sam\nPeriod: 18 Mar – 2 Apr 2024 (16 days)\n")
    for line in (
        "- In range (70–180): 91% (goal over 70%: met)",
        "- Under 70 (TBR): 2.1% (goal under 4%: met)",
        "- Total daily dose: 29.0 U a day. Over 16 complete days.",
        "- Night lows?",
    ):
        assert line in note.splitlines()


def test_in_portions_no_amount_is_left_in_grams():
    with in_carb_unit(CarbUnit.BE):
        sheets = sheets_of(review_of(pump_user(), days(12, 16)))
    first, _meals, _insulin, daily, _lows, settings, _comparison = sheets
    assert "5.0 BE a day" in first
    assert daily.count("Carbs 5 BE") == 4
    assert "Carb ratio (U/BE)" in settings
    assert "From 06:00 to 12:00, 1.2 became 1.5." in settings  # 12 g at 10 g/U, and at 8 g/U
    assert not re.findall(r".{30}\bg\b", " ".join(sheets))


def test_every_word_of_the_report_is_marked():
    log = record(rows(Kind.METER, 480 + DAY * np.arange(4), [100, 60, 200, 120]))
    with in_pseudo_language():
        sheets = [*sheets_of(review_of(pump_user(), days(12, 16))), *sheets_of(review_of(log))]
    assert not unmarked(re.split(r"(?<=\.) ", " ".join(sheets)), own_words=["Test"])
