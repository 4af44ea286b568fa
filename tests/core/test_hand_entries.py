import numpy as np
import pandas as pd
import pytest

from glucoscope.core.period import Period, Stretch
from glucoscope.core.person import Exclusion, Note, NoteKind, Person
from glucoscope.jobs.caching import ResultCache
from glucoscope.presentation.figures.flags import flagged_trace
from glucoscope.presentation.figures.theme import Look
from glucoscope.review.quality.inspection import Inspection
from tests.making import at, rows, trace

FLAT = [100] * 288


def meal(minute, grams=None, words=""):
    start = pd.Timestamp(at(minute))
    return Note(f"m{minute}", Period(start, start + pd.Timedelta(seconds=1)), "", words, NoteKind.MEAL, grams)


def exercise(minute, length, words=""):
    period = Period(pd.Timestamp(at(minute)), pd.Timestamp(at(minute + length)))
    return Note(f"e{minute}", period, "", words, NoteKind.EXERCISE)


def listed(original, *notes, **more):
    events = Person("a", "A", original, notes=notes, **more).record.events("carbs", "meal", "exercise")
    amounts = events.value.fillna(events.duration_min).fillna(0)
    return list(zip(events.elapsed_min, events.kind, amounts, events.note, strict=True))


def test_entries_become_rows_in_order_and_leave_the_readings_alone():
    original = trace(FLAT)
    notes = (exercise(900, 40, "run"), meal(480, 45, "toast"), meal(700, None, "soup"), exercise(1000, 0))
    assert listed(original, *notes) == [
        (480, "carbs", 45, "toast"),
        (700, "meal", 0, "soup"),
        (900, "exercise", 40, "run"),
        (1000, "exercise", 0, ""),
    ]
    record = Person("a", "A", original, notes=notes).record
    assert record.sensor.elapsed_min.tolist() == list(range(0, 1440, 5))
    assert record.rows.dtypes.astype(str).equals(original.rows.dtypes.astype(str))


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ([meal(490, None, "rice")], [(480, "carbs", 60, "rice")]),
        ([meal(465, 50, "rice")], [(480, "carbs", 60, "rice")]),
        ([meal(464, 60, "rice")], [(464, "carbs", 60, "rice"), (480, "carbs", 60, "")]),
        ([meal(490, 15, "juice")], [(480, "carbs", 60, ""), (490, "carbs", 15, "juice")]),
        ([meal(481, 40, "cake"), meal(490, 60, "rice")], [(480, "carbs", 60, "rice"), (481, "carbs", 40, "cake")]),
        ([meal(480, None, "rice"), meal(485, 60, "dal")], [(480, "carbs", 60, "rice, dal")]),
        ([meal(900, 20, "pear"), meal(900, 20, "pear")], [(480, "carbs", 60, ""), (900, "carbs", 20, "pear")]),
        ([exercise(480, 60)], [(480, "carbs", 60, ""), (480, "exercise", 60, "")]),
    ],
)
def test_a_meal_that_a_device_has_too_counts_once(own, expected):
    original = trace(FLAT, rows("carbs", [480], [60]))
    assert listed(original, *own) == expected
    assert listed(original) == [(480, "carbs", 60, "")]


def test_a_meal_that_the_device_holds_in_parts_counts_once():
    original = trace(FLAT, rows("carbs", [480, 486], [30, 30]))
    assert listed(original, meal(481, 60, "rice")) == [(480, "carbs", 30, "rice"), (486, "carbs", 30, "")]


def test_a_twin_keeps_its_own_words_and_gets_an_amount_that_it_lacks():
    original = trace(FLAT, rows("meal", [480], [np.nan], note="Rice"), rows("exercise", [900], [np.nan], note="Run"))
    assert listed(original, meal(485, 50, "rice"), exercise(890, 30, "hills")) == [
        (480, "carbs", 50, "Rice"),
        (900, "exercise", 30, "Run, hills"),
    ]
    assert listed(original) == [(480, "meal", 0, "Rice"), (900, "exercise", 0, "Run")]


def test_an_entry_takes_the_place_of_one_that_is_excluded():
    stretch = Stretch(pd.Timestamp(at(480)), pd.Timestamp(at(481)), "carbs")
    original = trace(FLAT, rows("carbs", [480], [80]))
    assert listed(original, meal(480, 60), exclusions=(Exclusion("x", "", "", (stretch,)),)) == [(480, "carbs", 60, "")]


def test_an_entry_after_a_clock_change_is_placed_by_elapsed_time():
    original = trace([100] * 12, rows("clock_change", [60], [60]), rows("sensor", [125, 130], [100, 100]))
    assert listed(original, meal(130, 10)) == [(70, "carbs", 10, "")]


def test_an_entry_before_the_first_day_moves_the_start_of_elapsed_time():
    original = trace(FLAT)
    record = Person("a", "A", original, notes=(meal(-60, 10),)).record
    assert record.rows.elapsed_min.tolist()[:2] == [1380, 1440]
    assert record.clock.elapsed_at(at(0)) == 1440
    assert original.rows.elapsed_min[0] == 0


def test_one_cache_tells_entries_apart():
    original = trace(FLAT)
    cache = ResultCache("hand entries")
    for grams, words in ((10, "a"), (20, "a"), (20, "b")):
        assert listed(original, meal(60, grams, words), cache=cache) == [(60, "carbs", grams, words)]


def test_a_click_on_the_outliers_page_finds_the_same_reading_beside_an_entry():
    original = trace(FLAT)
    plain, with_meal = (
        flagged_trace(Inspection(Person("a", "A", original, notes=notes)), Look())["data"][0]["customdata"]
        for notes in ((), (meal(60, 20),))
    )
    assert with_meal == plain
