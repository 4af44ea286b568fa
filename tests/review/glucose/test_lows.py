import numpy as np
import pytest

from glucoscope.core.kinds import AUTOMATIC, EXTENDED, Kind, Mark
from glucoscope.core.period import Stretch
from glucoscope.core.person import Exclusion
from glucoscope.presentation.messages.review import lows as text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.review.glucose.episodes import Side
from tests.making import at, record, rows, trace
from tests.review.making import DAY, NAN, days, review_of, steady_basal

LOW_AT_TEN = [100] * 120 + [50] * 6 + [100] * 162


def summary_of(data, **more):
    return text.summary(review_of(data, **more), Notation())


def only_low(*entries):
    (low,) = review_of(trace(LOW_AT_TEN, *entries)).episodes(Side.LOW).latest(9)
    return low


@pytest.mark.parametrize(
    ("values", "lengths"),
    [
        ([100, 60, 60, 100], []),
        ([100, 60, 60, 60, 100], [15]),
        ([100, 70, 70, 70, 100], []),
        ([60, 60, 60, 100, 100, 60, 100], [30]),
        ([60, 60, 60, 100, 100, 100, 60, 60, 60], [15, 15]),
        ([60, 60, 60, *[NAN] * 6, 60, 60, 60], [15, 15]),
    ],
)
def test_an_episode_starts_and_ends_with_fifteen_minutes(values, lengths):
    assert review_of(trace(values)).episodes(Side.LOW).table.length_min.tolist() == lengths


@pytest.mark.parametrize(
    ("side", "values", "grade", "extreme"),
    [
        (Side.LOW, [60] * 22 + [50, 45, 50], "Level 2, extended", 45),
        (Side.LOW, [60] * 22 + [50, 45], "Level 1", 45),
        (Side.HIGH, [260] * 23 + [300], "Level 2, extended", 300),
        (Side.HIGH, [200] * 30 + [260] * 23, "Level 2", 260),
    ],
)
def test_an_episode_knows_its_grade(side, values, grade, extreme):
    (episode,) = review_of(trace([100] * 9 + values + [100] * 3)).episodes(side).latest(9)
    assert (text.grade(episode), episode.extreme_mgdl) == (grade, extreme)


def test_every_dose_of_the_six_hours_before_is_counted():
    low = only_low(rows(Kind.BOLUS, [239, 300, 487, 490, 500, 600], [20, 1, 4.37, 3.75, 1.67, 30]))
    assert text.insulin_before(low) == "In the 6 hours before: 10.8 U in 4 doses (9.8 U of it in the last 3 hours)."
    assert text.cells(low)["dose"] == "10.8 U, last 1 h 40 min earlier"


def test_automatic_boluses_and_basal_are_insulin_too():
    low = only_low(rows(Kind.BOLUS, 400 + 5 * np.arange(19), [0.15] * 19, detail=AUTOMATIC), steady_basal(1, 0.75))
    assert (low.automatic, low.basal) == pytest.approx((2.85, 4.5))
    assert text.insulin_before(low).endswith("U in 19 automatic boluses and 4.5 U of basal.")
    assert text.cells(low)["basal"] == "4.5 U"


def test_basal_that_is_known_only_in_part_says_so():
    low = only_low(rows(Kind.BASAL_RATE, [480], [2], duration_min=30))
    assert text.insulin_before(low) == "In the 6 hours before: 1 U of basal (only 30 min recorded)."
    assert text.cells(low)["basal"] == "at least 1 U"


def test_basal_that_is_only_a_days_total_is_given_as_that():
    low = only_low(rows(Kind.BASAL_TOTAL, [0], [21]))
    assert text.insulin_before(low) == "The pump records its basal only as a total for the day: 21 U."
    assert text.cells(low)["basal"] == "21 U that day"


def test_an_extended_bolus_counts_for_what_it_gave_in_those_hours():
    began_before = only_low(rows(Kind.BOLUS, [180], [4], duration_min=120, detail=EXTENDED))
    assert text.insulin_before(began_before) == "In the 6 hours before: 2 U of an extended bolus."
    assert only_low(rows(Kind.BOLUS, [570], [4], duration_min=120, detail=EXTENDED)).dose == pytest.approx(1)


def test_long_acting_insulin_is_given_beside_the_boluses():
    low = only_low(
        rows(Kind.LONG_ACTING, [0, 60], [10, 4]), rows(Kind.INSULIN, [540], [3]), rows(Kind.CARBS, [500], [40])
    )
    assert text.insulin_before(low) == (
        "In the 6 hours before: 3 U in one dose (1 h earlier). "
        "Long-acting insulin in the 24 hours before: 14 U, the last 9 h earlier."
    )
    assert text.cells(low)["meal"] == "40 g, last 1 h 40 min earlier"


def test_with_no_insulin_only_the_files_are_spoken_of():
    assert text.insulin_before(only_low()) == "No insulin is recorded in the 6 hours before."


def test_the_hours_before_are_real_hours_across_a_clock_change():
    clock_forward = rows(Kind.CLOCK_CHANGE, [300], [60])
    minutes = np.r_[0:300:5, 360:1440:5]
    sensor = rows(Kind.SENSOR, minutes, np.where((minutes >= 600) & (minutes < 630), 50, 100))
    (low,) = review_of(record(sensor, clock_forward, rows(Kind.BOLUS, [200], [5]))).episodes(Side.LOW).latest(9)
    assert (low.dose, low.dose_ago_min) == (5, 340)


@pytest.mark.parametrize(
    ("data", "title"),
    [
        (trace([100] * 576), "No lows in 2 days"),
        (trace(([100] * 150 + [NAN] * 138) * 2), "No low seen, but only 52% of the time has readings"),
        (trace([100] * 286 + [45, 45] + [100] * 288), "1 short drop, but no low of 15 minutes was seen"),
        (trace([100] * 576, rows(Kind.METER, [90], [55])), "1 low fingerstick, but no low on the sensor"),
        (trace(LOW_AT_TEN * 2, rows(Kind.METER, [90, 590, 610], [55] * 3)), "2 lows and 1 low fingerstick in 2 days"),
        (record(rows(Kind.METER, [0, 9000, 12000, 19000], [100] * 4)), "No low among 4 fingersticks"),
    ],
)
def test_no_lows_is_said_only_of_what_was_seen(data, title):
    assert summary_of(data).title == title


def test_a_meters_lo_is_a_low():
    log = record(rows(Kind.METER, [480, 720], [221, 225]), rows(Kind.METER, [1080], [NAN], mark=Mark.LOW))
    answer = summary_of(log)
    (low,) = review_of(log).episodes(Side.LOW).latest(9)
    assert answer.title == "1 low fingerstick out of 3"
    assert "Of the lows, 1 went under 54" in answer.text
    assert text.depth(low, Notation()) == "Lo · fingerstick"
    assert review_of(log).days[0].shares.percents[0] == pytest.approx(100 / 3)


def test_excluded_lows_are_not_an_all_clear():
    exclusion = Exclusion("1", "", "", (Stretch(at(600), at(630), Kind.SENSOR),))
    answer = summary_of(trace(LOW_AT_TEN), exclusions=(exclusion,))
    assert answer.title == "No low among the readings that are not excluded"
    assert "6 low readings are excluded." in answer.text


@pytest.mark.parametrize(("low_min", "start_min"), [(20, -360), (200, -180), (600, 0)])
def test_the_day_of_an_early_low_starts_the_evening_before(low_min, start_min):
    glucose = np.full(576, 100)
    glucose[(DAY + low_min) // 5 :][:4] = 60
    by_meter = record(rows(Kind.METER, [0], [100]), rows(Kind.METER, [DAY + low_min], [NAN], mark=Mark.LOW))
    for data in (trace(glucose), by_meter):
        shown = review_of(data, days(1, 2)).with_lead_up().period
        assert (shown.start, shown.end) == (at(DAY + start_min), at(2 * DAY))
