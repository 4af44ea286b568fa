import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.core.kinds import Kind
from tests.making import at, record, rows

DAY = 1440
NAN = np.nan
ONE_AN_HOUR = rows("basal_rate", [0, DAY], [1, 1])
PROFILE = rows("basal_schedule", [-50 * DAY] * 2, [1, 2], from_min=[0, 720])


def rate(minute, value, length=NAN, detail="temporary"):
    return rows("basal_rate", [minute], [value], duration_min=length, detail=detail)


def percent(minute, value, length, detail="temporary"):
    return rows("basal_percent", [minute], [value], duration_min=length, detail=detail)


def resume(minute, detail=""):
    return rows("basal_resume", [minute], [NAN], detail=detail)


def stop(minute, length=NAN, detail="suspended"):
    return rate(minute, 0, length, detail)


def first_day(total, length=DAY):
    return np.diff(total(np.array([0, length])))[0]


@pytest.mark.parametrize(
    ("events", "units"),
    [
        ([], 24),
        ([rate(60, 3, 60)], 26),
        ([rate(60, 3, 60, detail="")], 26),
        ([rate(60, 3, 120), rate(90, 0, 30)], 24.5),
        ([rate(60, 3, 120), resume(90, "temporary")], 25),
        ([rate(60, 3, 120), resume(90)], 25),
        ([rate(60, 3), rate(120, 1, detail="")], 26),
        ([rate(60, 3, 120), rate(120, 2, detail="")], 1 + 6 + 42),
        ([percent(60, 50, 120)], 23),
        ([percent(60, 50, 120), rate(120, 2, detail="")], 1 + 0.5 + 1 + 42),
        ([stop(60), resume(180)], 22),
        ([stop(60, 30)], 23.5),
        ([stop(60), rate(120, 1, detail="")], 23),
        ([stop(60), resume(60), rate(60, 1, detail="")], 24),
        ([rate(60, 3, 180), stop(120), resume(180)], 27),
        ([rate(60, 3, 10), rate(60, 3, 60)], 26),
    ],
)
def test_the_schedule_is_overridden_and_comes_back(events, units):
    assert first_day(record(ONE_AN_HOUR, *events).basal.units_by) == pytest.approx(units)


def test_a_temporary_rate_ends_and_without_a_schedule_the_rest_is_unknown():
    basal = record(rate(60, 3, 30), percent(200, 50, 30), percent(300, 0, 30), rows("bolus", [DAY], [1])).basal
    np.testing.assert_equal(basal.rate_at(np.array([0, 60, 89, 90, 210, 310])), [NAN, 3, 3, NAN, NAN, 0])


def test_a_rate_is_not_carried_over_the_days_between_two_files():
    first = rows("basal_rate", [0, 600], [1, 1], file="a")
    basal = record(first, rows("basal_rate", [3 * DAY], [1], file="b")).basal
    assert first_day(basal.known_min_by, 3 * DAY) == 720


def test_suspensions_are_listed_with_their_cause():
    events = [stop(60, 20, "suspended_by_pump"), stop(80, 10, "suspended_by_pump"), stop(600), resume(645)]
    basal = record(ONE_AN_HOUR, *events).basal
    assert basal.suspensions.to_numpy().tolist() == [[60, 90, True], [600, 645, False]]
    assert first_day(basal.suspended_min_by) == 75


def test_micro_doses_replace_the_schedule_until_automation_is_left():
    doses = rows("auto_basal", [0, 5.1, 10, 120, 600], [0.1, 0.2, 0.1, 0.3, 0.1])
    basal = record(ONE_AN_HOUR, doses, resume(180, "automatic")).basal
    assert first_day(basal.units_by, 605) == pytest.approx(0.8 + 7)
    assert first_day(basal.automated_min_by, 605) == pytest.approx(185)


@settings(max_examples=20)
@given(st.lists(st.integers(0, 3000), min_size=1, max_size=30, unique=True))
def test_micro_doses_add_up_to_themselves(seconds):
    basal = record(rows("auto_basal", np.array(seconds) / 60, [0.05] * len(seconds))).basal
    assert first_day(basal.units_by) == pytest.approx(0.05 * len(seconds), rel=0.01)


def test_a_profile_fills_in_between_a_loops_rates():
    loop = [rate(0, 0, 30, "automatic"), rate(60, 3, 60, "automatic"), percent(1380, 50, 60)]
    basal = record(PROFILE, *loop).basal
    assert first_day(basal.units_by) == pytest.approx(0 + 0.5 + 3 + 10 + 22 + 1)
    assert first_day(basal.automated_min_by) == 120


def test_a_profile_switch_scales_the_schedule_under_temporary_rates():
    events = [percent(0, 150, 240, detail=""), rate(0, 0, 60), rate(1380, 2, 60)]
    assert first_day(record(PROFILE, *events).basal.units_by) == pytest.approx(4.5 + 8 + 24)


def test_a_profile_follows_the_local_clock_on_a_long_day():
    long_day = record(PROFILE, rate(0, 1, 30), rate(1410, 2, 30), rows("clock_change", [119], [-60]))
    assert first_day(long_day.basal.units_by, DAY + 60) == pytest.approx(13 + 24)


@pytest.mark.parametrize("setting", [PROFILE, rows("basal_schedule", [0], [1], from_min=0, detail="snapshot")])
def test_a_profile_alone_is_no_delivered_insulin(setting):
    assert first_day(record(setting, rows("bolus", [0, DAY], [4, 4])).basal.known_min_by) == 0


def test_a_days_automatic_total_replaces_the_logged_schedule_but_not_before_the_day_is_over():
    totals = rows("auto_total", [0, 0, DAY], [3, 15, 2])
    basal = record(ONE_AN_HOUR, totals, rows("bolus", [60], [1], detail="automatic")).basal
    assert basal.day_totals.to_dict() == {at(0): 14}
    assert first_day(basal.known_min_by) == 0


@pytest.mark.parametrize(
    ("totals", "basal", "difference"),
    [
        ({"basal_total": 23.2}, [], []),
        ({"basal_total": 20}, [20], [4]),
        ({"insulin_total": 30.5}, [], []),
        ({"insulin_total": 36}, [30], [6]),
        ({"insulin_total": 5}, [], [25]),
        ({"basal_total": 24, "insulin_total": 34}, [24], [4]),
    ],
)
def test_a_pumps_own_total_is_believed_where_the_rows_disagree(totals, basal, difference):
    stated = [rows(kind, [1439], [units]) for kind, units in totals.items()]
    found = record(ONE_AN_HOUR, rows("bolus", [600], [6]), *stated).basal
    assert (found.day_totals.tolist(), found.differences.tolist()) == (basal, difference)


def test_a_bolus_that_runs_past_midnight_is_in_both_days_totals():
    square = rows("bolus", [DAY - 60], [3], detail="extended", duration_min=180)
    totals = rows("insulin_total", [0, DAY], [21, 22])
    assert record(totals, square, rows("sensor", [2 * DAY], [99])).basal.day_totals.tolist() == [20, 20]


def test_a_rate_ends_two_hours_after_the_pumps_last_row_whatever_the_sensor_did():
    sensor = rows("sensor", np.arange(0, 9 * DAY, 60), [100] * 9 * 24)
    pump = [rate(0, 1, detail=""), rows("bolus", [590], [3]), rate(6 * DAY, 1, detail="")]
    assert first_day(record(sensor, *pump).basal.known_min_by, 6 * DAY) == 710


def test_one_pumps_rate_is_not_carried_on_by_the_next_pumps_rows():
    old = rows("basal_rate", [0], [1], device="old")
    assert first_day(record(old, rows("bolus", [600, 1400], [3, 3], device="new")).basal.known_min_by) == 120


def test_a_lasting_percentage_holds_again_after_a_timed_one():
    events = [percent(0, 200, NAN, detail=""), percent(60, 50, 120, detail=""), rate(0, 2, 1), rate(1439, 4, 1)]
    assert first_day(record(PROFILE, *events).basal.units_by) == pytest.approx(72 - 3)


def test_a_dose_of_basal_is_spread_over_its_own_length():
    doses = rows("auto_basal", [0, 600], [10, 14], duration_min=[600, 840])
    basal = record(doses).basal
    assert (basal.rate_at(np.array([300, 900])).tolist(), first_day(basal.known_min_by)) == ([1, 1], DAY)


def test_a_days_total_gives_the_basal_where_the_rates_are_missing():
    whole = record(rows("insulin_total", [0], [30]), rows("bolus", [1400], [12]))
    assert whole.basal.day_totals.tolist() == [18]


def test_only_a_changed_setting_is_a_new_schedule():
    ratios = [
        rows("carb_ratio", [day * DAY] * 3, values, from_min=[0, 360, 720])
        for day, values in enumerate([[10, 10, 12], [10, 10, 12], [10, 8, 12]])
    ]
    first, changed = record(*ratios).schedules(Kind.CARB_RATIO)
    assert (first.from_min, first.values) == ((0, 720), (10, 12))
    assert (changed.time, changed.value_at(np.array([359, 360, 1439])).tolist()) == (at(2 * DAY), [10, 8, 12])


def test_an_automatic_total_is_compared_with_the_micro_doses_alone():
    doses = rows("auto_basal", np.arange(0, 720, 5), [0.1] * 144)
    basal = record(ONE_AN_HOUR, doses, resume(720, "automatic"), rows("auto_total", [0], [14.4])).basal
    assert (basal.day_totals.tolist(), basal.differences.tolist()) == ([], [])
    assert first_day(basal.units_by) == pytest.approx(14.4 + 12)
