import numpy as np
import pytest

from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.kinds import AT_MEAL, Kind, Mark
from glucoscope.core.limits import TARGETS
from glucoscope.core.person import Person
from glucoscope.review.changes.before_after import Measure
from glucoscope.review.changes.changes import Change, change_rows, hours_text, parse_hours, proposed_changes
from glucoscope.review.changes.effects import Verdict
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from tests.making import at, record, rows, trace
from tests.review.making import DAY, NAN, days, review_of, schedule

ON = at(14 * DAY)
MORNING = DayPart(360, 660)


def flat(level=120.0):
    return np.full((29, 288), level)


def compared(glucose, *events, part=WHOLE_DAY, length=14):
    return Change(ON, part).compared(Person.of(trace(glucose.ravel(), *events)), length)


def figures(comparison, measure):
    effect = comparison.effect(measure)
    return round(effect.before, 6), round(effect.after, 6), effect.verdict


def test_the_day_itself_and_the_other_hours_are_left_out():
    glucose = flat()
    glucose[14] = 400
    glucose[15:, 72:132] = 200
    glucose[15:, 132:] = 90
    comparison = compared(glucose, part=MORNING)
    assert [side.period for side in comparison.sides] == [days(0, 14), days(15, 29)]
    assert figures(comparison, Measure.MEAN) == (120, 200, Verdict.HIGHER)
    assert figures(comparison, Measure.IN_RANGE) == (100, 0, Verdict.LOWER)
    assert figures(comparison, Measure.LOW) == (0, 0, Verdict.UNCLEAR)
    assert Measure.MEAL_RISE not in comparison.effects()


def test_with_gaps_the_figures_are_still_the_summarys():
    generator = np.random.default_rng(3)
    glucose = flat() + generator.integers(-60, 100, (29, 1))
    glucose[generator.random(29) < 0.3, 100:] = NAN
    comparison = compared(glucose)
    summary = review_of(trace(glucose.ravel()), days(0, 14)).summary()
    for measure in (Measure.MEAN, Measure.IN_RANGE, Measure.LOW, Measure.WEAR):
        assert comparison.effect(measure).before == pytest.approx(summary[measure])


def test_less_wear_does_not_pass_for_fewer_lows():
    glucose = flat()
    glucose[:, 30:36] = 60
    glucose[15:22] = NAN
    comparison = compared(glucose)
    assert figures(comparison, Measure.LOWS_A_WEEK) == (7, 7, Verdict.UNCLEAR)
    assert figures(comparison, Measure.WEAR)[:2] == (100, 50)


def test_hours_past_midnight_are_one_night():
    glucose = flat()
    glucose[:14, 280:] = glucose[1:14, :8] = 60
    effect = compared(glucose, part=DayPart(1320, 360)).effect(Measure.LOWS_A_WEEK)
    assert (effect.before, effect.after, effect.days_before) == (pytest.approx(7), 0, 14)


def test_nor_are_the_days_before_it_when_a_period_is_set_against_the_one_before():
    review = review_of(trace(flat().ravel()), days(9, 29))
    assert figures(review.against(review.over(days(-11, 9))), Measure.WEAR) == (100, 100, Verdict.UNCLEAR)


def test_days_beyond_the_record_are_not_days_without_wear():
    comparison = compared(flat()[:18])
    assert figures(comparison, Measure.WEAR) == (100, 100, Verdict.TOO_FEW)
    assert compared(flat()[:14]).effect(Measure.MEAN).verdict is Verdict.TOO_FEW
    with pytest.raises(Unavailable, match="NO_READINGS"):
        Change(at(100 * DAY)).compared(comparison.after.person)


def test_the_rise_and_the_carbs_are_those_of_the_hours_concerned():
    glucose = flat()
    glucose[:14, 100:110] = 200
    glucose[15:, 100:110] = 150
    glucose[:, 230:240] = 300
    midnights = DAY * np.arange(1, 29)  # nothing was recorded on the first day
    meals = rows(Kind.CARBS, np.r_[midnights + 480, midnights + 1140], [60] * 14 + [30] * 14 + [99] * 28)
    comparison = compared(glucose, meals, part=MORNING)
    assert figures(comparison, Measure.MEAL_RISE) == (80, 30, Verdict.LOWER)
    assert figures(comparison, Measure.CARBS) == (60, 30, Verdict.LOWER)


def test_doses_are_not_set_against_recorded_meals():
    doses = rows(Kind.BOLUS, DAY * np.arange(29) + 480, [5] * 29)
    meals = rows(Kind.CARBS, DAY * np.arange(15, 29) + 480, [50] * 14)
    assert compared(flat(), doses).effect(Measure.MEAL_RISE).verdict is Verdict.UNCLEAR
    assert compared(flat(), doses, meals).effect(Measure.MEAL_RISE).verdict is Verdict.TOO_FEW


def test_fingersticks_give_shares_of_readings_and_a_lo_is_in_no_mean():
    tests = rows(
        Kind.METER, DAY * np.arange(29) + 480, [200, NAN] + [200] * 13 + [100] * 14, mark=["", Mark.LOW] + [""] * 27
    )
    comparison = Change(ON).compared(Person.of(record(tests)))
    assert list(comparison.effects()) == [Measure.MEAN, Measure.IN_RANGE, Measure.LOW]
    assert figures(comparison, Measure.MEAN) == (200, 100, Verdict.LOWER)
    assert figures(comparison, Measure.LOW) == (round(100 / 14, 6), 0, Verdict.UNCLEAR)


def test_the_command_keeps_to_the_range_in_its_names():
    person = Person("test", "Test", trace(flat(160).ravel()), target=TARGETS["pregnancy"])
    assert Change(ON).compared(person).effect(Measure.IN_RANGE).after == 0
    assert {row["metric"]: row["after"] for row in change_rows(person, ON, WHOLE_DAY, 14)}[
        "in_70_180"
    ] == pytest.approx(100)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("", WHOLE_DAY),
        ("06:00-11:00", MORNING),
        ("22:30-06:00", DayPart(1350, 360)),
        ("18:00-00:00", DayPart(1080, DAY)),
    ],
)
def test_hours_are_read_and_written(text, part):
    assert (parse_hours(text), hours_text(part)) == (part, text)


@pytest.mark.parametrize("text", ["morning", "06:00", "06:00-06:00", "24:00-01:00", "06:00-24:01", "06:60-07:00"])
def test_other_text_is_no_hours(text):
    with pytest.raises(GlucoscopeError, match="06:00-11:00"):
        parse_hours(text)


@pytest.mark.parametrize(
    ("ratios", "part"),
    [({0: 10, 6: 8, 11: 10}, MORNING), ({0: 8, 4: 10, 22: 8}, DayPart(1320, 240)), ({0: 9}, WHOLE_DAY)],
)
def test_a_changed_setting_proposes_its_date_and_hours(ratios, part):
    settings = (schedule(Kind.CARB_RATIO, 0, {0: 10}), schedule(Kind.CARB_RATIO, 14 * DAY + 600, ratios))
    (proposed,) = proposed_changes(Person.of(trace(flat().ravel(), *settings)))
    assert (proposed.on, proposed.part) == (ON, part)


def test_a_ratio_that_changed_at_meals_proposes_the_hours_after_them_too():
    ratios = rows(Kind.CARB_RATIO, DAY * np.arange(29) + 485, [10] * 14 + [8] * 15, detail=AT_MEAL)
    (proposed,) = proposed_changes(Person.of(trace(flat().ravel(), ratios)))
    assert (proposed.on, hours_text(proposed.part)) == (ON, "08:00-10:30")
