import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.quality.reasons import ARTEFACTS, FlagReason
from tests.making import at, record, rows, trace, wander
from tests.review.quality.traces import SMOOTH_DIP, day, inspect, reasons


def at_limit(of):
    return inspect(of).flag_table().query("reason == 'at_limit'").value.tolist()


def waves(lowest, highest, days=6):
    """Two slow swings a day, between the two values."""
    phase = np.arange(days * 288) * 2 * np.pi / 143.3
    return np.round(lowest + (highest - lowest) * (1 + np.sin(phase)) / 2 + np.sin(phase * 7.3))


@pytest.mark.parametrize(
    ("start", "changed", "expected"),
    [
        (0, [], []),
        (150, [160], ["spike"]),
        (150, [104] * 12, ["stuck"]),
        (160, [104, 105, 104, 104, 105] * 5, ["stuck"]),
        (40, SMOOTH_DIP, ["compression"]),
        (150, 108 + 18 * (-1) ** np.arange(16), ["noise"]),
    ],
)
def test_each_artefact_gets_its_own_reason(start, changed, expected):
    assert reasons(trace(day(start, changed))) == expected


def test_real_lows_and_peaks_are_left_alone():
    slide = np.interp(np.arange(40), [0, 16, 22, 39], [123, 55, 58, 115])
    assert reasons(trace(day(10, slide))) == []
    treated = trace(day(40, SMOOTH_DIP), rows("carbs", [220], [15]))
    in_the_afternoon = trace(day(176, SMOOTH_DIP))
    for dip in (treated, in_the_afternoon):
        assert inspect(dip).flag_table().query("value < 70 or reason != 'unsteady'").empty
    assert reasons(trace(day(176, 115 + 120 * np.sin(np.linspace(0, np.pi, 24)) ** 2))) == []


@given(level=st.integers(39, 68), readings=st.integers(9, 80), flickers=st.booleans(), step=st.sampled_from([5, 15]))
@settings(max_examples=25, deadline=None, derandomize=True)
def test_a_flat_low_is_never_stuck(level, readings, flickers, step):
    flat = np.resize([level, level + 1] if flickers else [level], readings)
    values = [*np.linspace(120, level, 20), *flat, level + 20, level + 40]
    assert "stuck" not in reasons(trace(values, step=step))


@pytest.mark.parametrize("limit", [40, 400, 500])
def test_a_flat_line_at_a_usual_limit_is_not_stuck(limit):
    assert reasons(trace([limit] * 20)) == ["at_limit"]


@pytest.mark.parametrize(("floor", "ceiling"), [(40, 400), (52, 500), (50, 450)])
def test_each_devices_own_limits_are_found(floor, ceiling):
    values = waves(25, 560).clip(floor, ceiling)
    assert at_limit(trace(values)) == [value for value in values if value in (floor, ceiling)]
    assert "stuck" not in reasons(trace(values))


def test_a_sensor_that_reads_past_400_is_not_at_its_limit_there():
    assert at_limit(trace([*range(380, 440, 2), *range(440, 380, -2)])) == []


def test_a_few_strays_do_not_hide_a_floor():
    values = waves(30, 200).clip(52)
    values[np.flatnonzero(values == 52)[3]] = 48
    assert set(at_limit(trace(values))) == {52}


def test_a_limit_is_found_beside_a_later_device_of_wider_range():
    earlier = waves(80, 450).clip(max=400)
    later = waves(80, 470)
    assert set(at_limit(trace([*earlier, *later]))) == {400}


def test_one_flat_high_is_no_limit():
    assert reasons(trace([*range(250, 330, 4), *[330] * 12, *range(326, 250, -4)])) == ["stuck"]


def test_twelve_hours_after_a_gap_of_two_are_marked():
    marked = inspect(trace(day(10, [np.nan] * 23))).flag_table()
    assert (set(marked.reason), len(marked)) == ({"after_gap"}, 144)
    assert reasons(trace(day(10, [np.nan] * 22))) == []


def test_the_table_has_the_commands_columns_and_keeps_to_the_period():
    stuck = trace(day(150, [104] * 12))
    table = inspect(stuck, Period(at(0), at(760))).flag_table()
    assert table.columns.tolist() == ["person", "time", "value", "reason"]
    assert table.values.tolist() == [["Test", at(750), 104, "stuck"], ["Test", at(755), 104, "stuck"]]
    assert inspect(trace(day())).flag_table().columns.tolist() == table.columns.tolist()


def test_a_meters_lo_is_at_its_limit():
    log = record(rows("meter", [0, 60], [100, np.nan], mark=["", "low"]))
    assert reasons(log) == ["at_limit"]


def test_only_doses_far_beyond_the_persons_usual_are_implausible():
    minutes = range(0, 3000, 100)
    assert reasons(record(rows("bolus", minutes, [6] * 29 + [21]))) == ["implausible_dose"]
    assert reasons(record(rows("bolus", minutes, [6] * 29 + [20]))) == []
    assert reasons(record(rows("bolus", minutes, [90] * 30))) == []
    assert reasons(record(rows("carbs", minutes, [50] * 29 + [500]))) == ["implausible_meal"]


def test_a_point_has_the_flags_that_cover_it():
    inspection = inspect(trace(day(150, [104] * 12), rows("bolus", [0, 1, 2, 770], [2, 2, 2, 163])))
    first = inspection.point()
    assert (first.source.time, [flag.reason for flag in first.flags]) == (at(750), [FlagReason.STUCK])
    assert [flag.reason for flag in inspection.point(first.row + 3).flags] == [FlagReason.STUCK]
    dose = inspection.point(reasons=[FlagReason.IMPLAUSIBLE_DOSE])
    assert (dose.source.value, [flag.reason for flag in dose.flags]) == (163, [FlagReason.IMPLAUSIBLE_DOSE])
    assert inspection.point(5).flags == []
    assert inspect(trace(day())).point() is None


@given(st.integers(0, 50))
@settings(max_examples=8, deadline=None, derandomize=True)
def test_artefacts_do_not_depend_on_the_date(seed):
    values = wander(2, seed) + np.random.default_rng(seed).choice([0, 40], 576, p=[0.98, 0.02])
    later = trace([np.nan] * 288 * 3 + list(values))
    assert inspect(later).flags(ARTEFACTS).row.tolist() == inspect(trace(values)).flags(ARTEFACTS).row.tolist()


def test_calm_glucose_that_moves_on_gently_is_not_stuck():
    assert reasons(trace([118, 119, *[120] * 10, 121, 122])) == []
    assert reasons(trace([118, 119, *[120] * 10, 126, 127])) == ["stuck"]
    assert reasons(trace([118, 119, *[120] * 12, 121, 122])) == ["stuck"]


@pytest.mark.parametrize(
    ("around", "readings", "release", "is_stuck"),
    [
        # No repeats around count as 15%: 0.15 ** 10 is 5.8e-9, and 0.15 ** 11 is 8.6e-10.
        ([0, 1], 11, 1, False),
        ([0, 1], 12, 1, True),
        # Half count as 35%: 0.35 ** 18 is 6.2e-9, and 0.35 ** 19 is 2.2e-9.
        ([0, 0, 1, 1], 19, 1, False),
        ([0, 0, 1, 1], 20, 1, True),
        # 0.35 ** 8 is 2.3e-4. Over 6 ** 6 it is 4.8e-9, and over 7 ** 6 it is 1.9e-9.
        ([0, 0, 1, 1], 9, 6, False),
        ([0, 0, 1, 1], 9, 7, True),
        ([0, 1], 8, 12, False),
    ],
)
def test_a_run_needs_more_evidence_where_the_sensor_often_repeats_itself(around, readings, release, is_stuck):
    wobble = 3 * np.resize(around, 48)
    values = [*(114 + wobble), *[120] * readings, *(120 + release + wobble)]
    assert ("stuck" in reasons(trace(values))) == is_stuck


@pytest.mark.parametrize(
    ("step", "readings", "release", "is_stuck"),
    [(5, 16, 12, False), (5, 17, 12, True), (5, 36, 5, False), (5, 37, 5, True), (15, 16, 5, False), (15, 17, 5, True)],
)
def test_a_flicker_must_be_long_in_minutes_and_in_readings(step, readings, release, is_stuck):
    flicker = np.resize([120, 121], readings)
    values = [110, 115, *flicker, flicker[-1] + release, flicker[-1] + release + 4]
    assert ("stuck" in reasons(trace(values, step=step))) == is_stuck


def test_a_fast_sensor_is_not_stuck_sooner():
    assert reasons(trace([118, 119, *[120] * 46, 121, 122], step=1)) == []
    assert reasons(trace([118, 119, *[120] * 56, 121, 122], step=1)) == ["stuck"]


def unsteady(values, **settings):
    table = Inspection(Person.of(trace(values)), **settings).flag_table()
    return table[table.reason == "unsteady"].value.tolist()


def test_a_ragged_dip_is_unsteady_and_a_smooth_peak_is_not():
    values = np.tile(day(), 2)
    values[300:324] += 90 * np.sin(np.linspace(0, np.pi, 24)) ** 2
    assert unsteady(values) == []
    values[150:156] = [92, 78, 86, 72, 80, 96]
    assert 72 in unsteady(values)
    assert set(unsteady(values)) <= set(values[150:156])
    assert unsteady(values, unsteady_percent=0) == []


@given(seed=st.integers(0, 99), percent=st.sampled_from([0.25, 1, 5]))
@settings(max_examples=10)
def test_no_more_than_the_chosen_share_is_unsteady_and_never_a_low(seed, percent):
    values = (wander(3, seed, level=100) + np.random.default_rng(seed).normal(0, 9, 864)).clip(45)
    flagged = unsteady(values, unsteady_percent=percent)
    assert 0 < len(flagged) <= percent / 100 * len(values)
    assert min(flagged) >= 70
