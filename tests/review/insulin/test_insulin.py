import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import EXTENDED, SNAPSHOT, Delivery, Kind
from glucoscope.core.period import Period
from glucoscope.presentation.messages.review import insulin as text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.review.day_part import DAYTIME, NIGHT
from glucoscope.review.glucose.absorption import CARB_CURVES, INSULIN_CURVES, on_board
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.insulin.doses import Intake
from glucoscope.review.insulin.totals import summary_of
from glucoscope.review.meals.grouping import Timing
from tests.making import at, record, rows, trace
from tests.review.making import DAY, NAN, days, pump_user, review_of, schedule, steady_basal


def daily_of(*entries, day_count=3):
    return review_of(trace([100] * 288 * day_count, *entries)).insulin.daily


def test_a_pumps_day_adds_up_by_hand():
    row = review_of(pump_user()).summary()
    expected = {
        "total_per_day": 29,
        "basal_per_day": 23,
        "bolus_per_day": 5,
        "automatic_per_day": 1,
        "suspended_min_per_day": 60,
        "automated_share": 25,
        "site_changes": 6,
        "insulin_days": 16,
    }
    assert {key: row[key] for key in expected} == pytest.approx(expected)
    assert row["long_acting_per_day"] is None


def test_the_parts_of_the_day_add_up_to_the_whole():
    night, daytime = (review_of(pump_user(3), part=part).insulin.daily for part in (NIGHT, DAYTIME))
    assert (night.total, daytime.total) == pytest.approx((5, 24))
    assert night.parts[Intake.BASAL] == pytest.approx(5)


def test_a_temporary_basal_ends():
    temporary = rows(Kind.BASAL_RATE, [600], [3], duration_min=30, detail=Delivery.TEMPORARY)
    daily = daily_of(steady_basal(3), temporary)
    assert daily.by_date[Intake.BASAL].tolist() == pytest.approx([25, 24, 24])


def test_temporary_rates_alone_make_no_total():
    daily = daily_of(rows(Kind.BASAL_RATE, [600], [3], duration_min=30), rows(Kind.BOLUS, [60], [4]))
    assert daily.total is None
    assert daily.parts == {Intake.BOLUS: 4}


def test_a_day_whose_basal_is_not_known_is_left_out_with_its_boluses():
    two_days_and_a_half = rows(Kind.BASAL_RATE, [0], [1], duration_min=2.5 * DAY)
    daily = daily_of(two_days_and_a_half, rows(Kind.BOLUS, [60, 2 * DAY + 60], [4, 50]))
    assert (daily.days, daily.total, daily.incomplete_days) == (2, pytest.approx(26), 1)
    assert "On 1 day some insulin is not recorded. That day is pale" in text.daily_dose(daily).text
    assert daily.averaged(Step.DAY)[Intake.BASAL].tolist() == pytest.approx([24, 24, 12])
    assert daily.averaged(Step.WEEK)[Intake.BOLUS].tolist() == [2]
    assert daily.averaged(Step.WEEK, first_weekday=6).index.day_name().tolist() == ["Sunday"]


def test_a_days_total_stands_in_for_its_rates_and_says_so():
    daily = daily_of(rows(Kind.BASAL_TOTAL, [0, DAY], [20, 22]), rows(Kind.BOLUS, [60], [4]))
    assert (daily.total, daily.suspended_min, daily.automated_share) == (23, None, None)
    assert "On 2 days the file gives only the day's total basal" in text.daily_dose(daily).text


def test_a_day_without_entries_is_not_a_day_of_zero():
    daily = daily_of(rows(Kind.BOLUS, [60, 600, 3000], [4, 6, 20]), rows(Kind.CARBS, [60], [50]))
    assert (daily.parts, daily.days, daily.total) == ({Intake.BOLUS: 15}, 2, None)
    assert (daily.carbs, daily.carb_days) == (50, 1)
    assert text.daily_dose(daily).title == "There is no total daily dose"


def test_what_a_sensors_export_lacks_is_not_zero():
    assert set(summary_of(daily_of()).values()) == {None}


def test_a_bedtime_dose_just_after_midnight_belongs_to_the_evening_before():
    bedtimes = rows(Kind.LONG_ACTING, [1380, 2 * DAY + 20, 2 * DAY + 1380], [20] * 3)
    daily = daily_of(bedtimes, rows(Kind.BOLUS, 480 + DAY * np.arange(3), [10] * 3))
    assert daily.by_date.total.tolist() == [30, 30, 30]


def test_a_pen_day_needs_its_mealtime_doses_unless_none_is_ever_recorded():
    bedtimes = rows(Kind.LONG_ACTING, 1320 + DAY * np.arange(3), [20] * 3)
    assert (daily_of(bedtimes).total, daily_of(bedtimes).days) == (20, 3)
    assert daily_of(bedtimes, rows(Kind.BOLUS, [480], [10])).total == 30


def test_insulin_needs_no_glucose():
    row = review_of(record(rows(Kind.LONG_ACTING, [1320], [20]), rows(Kind.BOLUS, [480], [7]))).summary()
    assert (row["total_per_day"], row["mean"]) == (27, None)


def test_only_whole_days_give_amounts_a_day():
    review = review_of(pump_user(3), Period(at(600), at(2000)))
    assert review.insulin.daily.total is None
    with pytest.raises(Unavailable, match="NO_WHOLE_DAY"):
        review.insulin.require_insulin()


@settings(max_examples=8)
@given(st.integers(0, 2 * DAY), st.integers(1, 600))
def test_an_extended_bolus_is_counted_once_wherever_it_falls(start, length):
    daily = daily_of(rows(Kind.BOLUS, [start], [6], duration_min=length, detail=EXTENDED))
    assert daily.by_date[Intake.BOLUS].sum() == pytest.approx(6, abs=1e-4)


def test_a_day_of_23_hours_has_23_hours_of_basal():
    minutes = np.r_[0:120:5, 180 : 2 * DAY : 5]
    sensor = rows(Kind.SENSOR, minutes, [100] * len(minutes))
    spring = record(sensor, rows(Kind.CLOCK_CHANGE, [120], [60]), steady_basal(2))
    assert review_of(spring).insulin.daily.by_date.total.tolist() == pytest.approx([23, 24])


@pytest.mark.parametrize("curve", [*CARB_CURVES, *(curve for curves in INSULIN_CURVES.values() for curve in curves)])
def test_a_curve_rises_from_nothing_to_everything(curve):
    absorbed = curve.absorbed(np.linspace(0, curve.duration_min, 200))
    assert absorbed[[0, -1]].tolist() == pytest.approx([0, 1], abs=1e-9)
    assert np.diff(absorbed).min() >= -1e-12


def test_insulin_on_board_follows_the_published_curve_from_the_dose_on():
    insulin, carbs = on_board(trace([100] * 99, rows(Kind.BOLUS, [10], [1])), np.array([5, 10, 70, 190, 370]))
    assert insulin.tolist() == pytest.approx([0, 1, 0.7793, 0.2082, 0], abs=1e-4)
    assert carbs is None


def test_an_extended_bolus_comes_on_board_over_its_duration():
    square = trace([100] * 99, rows(Kind.BOLUS, [0], [12], duration_min=60, detail=EXTENDED))
    assert on_board(square, np.array([0.0]))[0] == pytest.approx(1)


@pytest.mark.parametrize("shift", [60, -60])
def test_on_board_curves_rise_at_the_dose_on_a_clock_change_day(shift):
    minutes = np.r_[0:120:5, 180:DAY:5]
    sensor = rows(Kind.SENSOR, minutes, [100] * len(minutes))
    taken = [rows(Kind.BOLUS, [30, 720], [1, 8]), rows(Kind.CARBS, [720], [60])]
    curves = review_of(record(sensor, rows(Kind.CLOCK_CHANGE, [120], [shift]), *taken)).insulin.on_board
    assert curves.time[np.argmax(curves.boluses > 0)] == at(30)
    assert curves.time[curves.boluses.argmax()] == curves.time[np.argmax(curves.carbs > 0)] == at(720)
    assert curves.time[-1] == at(DAY)


def test_on_board_counts_the_basal_once_enough_of_it_is_known():
    curves = review_of(trace([100] * 288, steady_basal(1, 1.2))).insulin.on_board
    ages = np.arange(0.5, 360)
    remaining_hours = (1 - INSULIN_CURVES["rapid"][0].absorbed(ages)).sum() / 60
    assert np.isnan(curves.with_basal[:12]).all()
    assert curves.with_basal[100] == pytest.approx(1.2 * remaining_hours, rel=0.01)
    assert curves.boluses is None


def test_the_basal_of_the_typical_day_has_its_suspension():
    review = review_of(pump_user(4))
    profile = review.insulin.basal_profile
    assert profile.mean.tolist() == pytest.approx([1] * 6 + [0] * 2 + [1] * 40)
    assert profile.scheduled.tolist() == [1] * 48
    answer = text.basal(profile, review.insulin.daily, Notation())
    assert answer.title == "Average basal ran from 0.00 U/h at 03:00 to 1.00 U/h at 00:00"
    assert answer.text == "Based on 4 days. The pump was in automatic mode for 25% of the time."


def test_suspensions_are_counted_by_cause_and_cut_at_the_periods_edge():
    by_hand = rows(Kind.BASAL_RATE, [600, DAY - 10], [0, 0], duration_min=30, detail=Delivery.SUSPENDED)
    by_pump = rows(Kind.BASAL_RATE, [200], [0], duration_min=45, detail=Delivery.SUSPENDED_BY_PUMP)
    stops = review_of(trace([100] * 576, steady_basal(2), by_hand, by_pump), days(0, 1)).insulin.suspensions
    assert text.suspensions(stops).title == "Insulin was stopped 3 times, for 1 h 25 min in total"
    assert [row[1:3] for row in text.suspension_rows(stops)] == [("1", "45 min"), ("2", "40 min")]


@pytest.mark.parametrize("answer", ["basal_profile", "suspensions", "meal_timing", "settings", "site_wear"])
def test_what_is_not_recorded_has_no_answer(answer):
    with pytest.raises(Unavailable):
        getattr(review_of(trace([100] * 288)).insulin, answer)


def test_meals_against_their_doses():
    meals = rows(Kind.CARBS, [480, 490, 720, 900, 1080, 1300, DAY + 480], [50, 30, 50, 10, 50, 50, 50])
    doses = rows(Kind.BOLUS, [460, 722, 1110], [5, 5, 5])
    automatic = rows(Kind.BOLUS, [1305], [1], detail="automatic")
    timing = review_of(trace([100] * 576, meals, doses, automatic)).insulin.meal_timing
    assert [text.timing_row(timing, when)[1:] for when in Timing] == [
        ("1", "20 min"),
        ("1", "–"),
        ("1", "30 min"),
        ("1", "–"),
    ]
    answer = text.meal_timing(timing)
    assert answer.title == "3 of 4 meals had a dose within 60 minutes"
    assert answer.text == "1 meal is not counted, because its day has no dose recorded."
    with pytest.raises(Unavailable, match="NO_BOLUSES"):
        assert review_of(trace([100] * 576, meals)).insulin.meal_timing


def test_carbs_from_a_bolus_calculator_do_not_show_when_the_meal_began():
    timing = review_of(trace([100], rows(Kind.CARBS, [480], [50]), rows(Kind.BOLUS, [480], [5]))).insulin.meal_timing
    assert "cannot show when the meal really began" in text.meal_timing(timing).text


def test_settings_are_those_in_force_and_a_change_leads_to_equal_periods():
    before = review_of(pump_user(), days(0, 5)).insulin.settings
    after = review_of(pump_user()).insulin.settings
    assert text.settings_table(before, Notation())[1] == [["00:00", "10", "54"], ["12:00", "12", "54"]]
    assert text.settings_table(after, Notation())[1][1] == ["06:00", "8", "54"]
    (change,) = after.changes
    assert text.setting_change(change, Notation()).text == "From 06:00 to 12:00, 10 became 8."
    assert change.after.time == days(10, 16).start


def test_settings_read_at_an_upload_do_not_claim_to_be_earlier():
    uploads = [schedule(Kind.BASAL_SCHEDULE, day * DAY, {0: day}, detail=SNAPSHOT) for day in (2, 3)]
    settings = review_of(trace([100] * 288, *uploads)).insulin.settings
    assert "may have been different" in text.settings(settings).text
    assert "changed at some time before Thu 21 Mar" in text.setting_change(settings.changes[0], Notation()).title
    assert settings.changes[0].after.is_snapshot


def test_time_in_range_by_day_of_site_wear():
    three_days = [100] * 288 + [100] * 216 + [200] * 72 + [200] * 288
    changes = rows(Kind.SITE_CHANGE, DAY + 3 * DAY * np.arange(3), [NAN] * 3)
    wear = review_of(trace([300] * 288 + three_days * 3, changes)).insulin.site_wear
    assert [(day.day, day.shares.whole(Band.IN_RANGE), day.sites) for day in wear] == [
        (1, 100, 3),
        (2, 75, 3),
        (3, 0, 3),
    ]
    assert text.site_wear(wear).title == "100% in range on day 1 of a site, and 0% on day 3"
    one_site = review_of(trace(three_days * 2, changes), days(0, 3)).insulin.site_wear
    assert text.site_wear(one_site).title == "Too few infusion sites to compare their days"


@pytest.mark.parametrize(
    ("entries", "missing"),
    [
        ([], (Kind.BASAL_RATE, Kind.LONG_ACTING, Kind.BOLUS, Kind.CARBS)),
        ([rows(Kind.LONG_ACTING, [0], [9]), rows(Kind.BOLUS, [0], [1])], (Kind.CARBS,)),
        ([steady_basal(1), rows(Kind.CARBS, [0], [9])], (Kind.BOLUS, Kind.BASAL_SCHEDULE, Kind.SITE_CHANGE)),
    ],
)
def test_what_the_files_do_not_hold(entries, missing):
    assert review_of(trace([100], *entries)).insulin.not_recorded == missing


def test_the_parts_of_the_total_add_up_to_100_percent():
    thirds = [rows(Kind.BOLUS, [60, 90], [24, 24], detail=["", "automatic"]), steady_basal(1)]
    assert sorted(daily_of(*thirds, day_count=1).percent_of_total.values()) == [33, 33, 34]


def test_a_total_counts_doses_of_unknown_type():
    daily = daily_of(steady_basal(1), rows(Kind.BOLUS, [480], [5]), rows(Kind.INSULIN, [720], [7]), day_count=1)
    assert (daily.total, daily.parts[Intake.UNTYPED]) == pytest.approx((36, 7))


def test_a_day_takes_the_pumps_total_where_its_rows_disagree_and_says_so():
    daily = daily_of(steady_basal(2), rows(Kind.BASAL_TOTAL, [0, DAY], [24, 30]), day_count=2)
    assert daily.by_date.total.tolist() == pytest.approx([24, 30])
    assert "On 1 day the pump's own total differs" in text.daily_dose(daily).text
