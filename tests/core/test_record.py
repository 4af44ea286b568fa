import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.core.period import Period, Stretch
from glucoscope.core.readings import FingerstickLog, SensorTrace
from glucoscope.core.record import Record
from glucoscope.core.rows import names_in
from glucoscope.core.units import Unit
from tests.making import at, record, rows, trace


def clock_set_back():
    """01:50 and 01:55, then 01:00 and 01:05 again."""
    again = rows("sensor", [60, 65], [3, 4], fold=1)
    return record(again, rows("sensor", [110, 115], [1, 2]), rows("clock_change", [115], [-60]))


def test_a_gap_of_over_twenty_minutes_ends_a_segment():
    assert record(rows("sensor", [0, 5, 25, 46], [100] * 4)).sensor.segment.tolist() == [0, 0, 0, 1]


def test_a_repeated_hour_keeps_its_true_order_and_ends_a_segment():
    sensor = clock_set_back().sensor
    assert sensor.mgdl.tolist() == [1, 2, 3, 4]
    assert np.diff(sensor.elapsed_min).tolist() == [5, 5, 5]
    assert sensor.segment.tolist() == [0, 0, 1, 1]


@settings(max_examples=20)
@given(st.integers(50, 120), st.integers(1, 70))
def test_a_period_holds_both_passes_of_a_repeated_hour(start, length):
    expected = [value for minute, value in {110: 1, 115: 2, 60: 3, 65: 4}.items() if start <= minute < start + length]
    assert clock_set_back().sensor.within(Period(at(start), at(start + length))).mgdl.tolist() == expected


def test_a_reading_stands_for_its_own_interval_and_never_for_a_gap():
    minutes = [*range(0, 30), *range(300, 750, 15)]
    weights = record(rows("sensor", minutes, [100] * 60)).sensor.weight_min
    assert weights[:20].tolist() == [1] * 20
    assert weights[-20:].tolist() == [15] * 20
    assert weights.max() == 15


@pytest.mark.parametrize(("interval", "skew"), [(5, 1), (5, 2), (5, 2.5), (15, 7)])
def test_one_sensor_twice_in_one_file_covers_all_of_its_time(interval, skew):
    first = interval * np.arange(50)
    sensor = record(rows("sensor", np.r_[first, first + skew], [100] * 100)).sensor
    assert sensor.weight_min[:-2].sum() == 49 * interval


def test_an_exclusion_takes_only_its_own_kind_and_leaves_the_record_alone():
    whole = trace([100, 110, 120], rows("bolus", [5], [163]), rows("carbs", [5], [40]))
    less = whole.without([Stretch(at(0), at(5)), Stretch(at(5), at(6), "bolus")])
    assert less.rows.value.tolist() == [110, 40, 120]
    assert len(whole.rows) == 5
    assert less.digest != whole.digest


@pytest.mark.parametrize(("fold", "left"), [(0, [2]), (1, [1]), (None, [])])
def test_an_exclusion_takes_only_its_own_pass_of_a_repeated_hour(fold, left):
    both = record(rows("sensor", [70], [1]), rows("clock_change", [115], [-60]), rows("sensor", [70], [2], fold=1))
    assert both.without([Stretch(at(60), at(120), "sensor", fold)]).sensor.mgdl.tolist() == left


def test_the_clock_turns_local_time_into_elapsed_time_and_back():
    changes = rows("clock_change", [115, 1440 + 115], [-60, 60])
    clock = record(rows("sensor", [0], [100]), changes).clock
    local = at(np.array([30, 90, 90, 180, 1440 + 118, 1440 + 180]))
    elapsed = clock.elapsed_at(local, np.array([0, 0, 1, 0, 0, 0]))
    assert elapsed.tolist() == [30, 90, 150, 240, 1440 + 178, 1440 + 180]
    shown = [0, 1, 2, 3, 5]
    assert list(clock.time_at(elapsed[shown])) == list(local[shown])
    assert clock.elapsed_at(at(90), 1) == 150


def test_the_clock_is_the_same_after_the_first_rows_are_excluded():
    whole = record(rows("sensor", [0, 5000], [100, 100]), rows("clock_change", [115], [-60]))
    assert whole.without([Stretch(at(0), at(1))]).clock.elapsed_at(at(5000)) == 5060


def test_months_with_only_fingersticks_are_a_log_beside_a_sensor():
    both = trace([100] * 12, rows("meter", [10, 3000], [90, 140]))
    assert isinstance(both.glucose_in(Period(at(0), at(1440))), SensorTrace)
    assert isinstance(both.glucose_in(Period(at(1440), at(4320))), FingerstickLog)
    assert both.glucose_in(Period(at(1440), at(4320))).mgdl.tolist() == [140]


def test_an_old_setting_does_not_stretch_the_span():
    treated = record(rows("basal_schedule", [-900_000], [1], from_min=0), rows("bolus", [600], [2]))
    assert treated.span == Period(at(0), at(1440))


def test_an_empty_record_has_nothing_and_fails_nowhere():
    empty = record()
    assert (len(empty.sensor), len(empty.meter), empty.streams, empty.span.days) == (0, 0, (), 1)
    assert empty.basal.known_min_by(empty.clock.elapsed_at(at(0))) == 0


@pytest.mark.parametrize(
    ("start", "end", "label"),
    [
        (0, 1440, "Mon, 18 Mar 2024"),
        (0, 4320, "18 Mar – 20 Mar 2024"),
        (60, 90, "Mon 18 Mar 01:00 – Mon 18 Mar 01:30"),
        (-144_000, 1440, "9 Dec 2023 – 18 Mar 2024"),
    ],
)
def test_a_period_is_named_as_briefly_as_is_clear(start, end, label):
    assert str(Period(at(start), at(end))) == label


@pytest.mark.parametrize(("mmol", "mgdl"), [(10.0, 180), (13.9, 250), (7.8, 140), (3.9, 70.26), (5.5, 99.09)])
def test_a_cut_off_in_mmol_stays_on_its_side(mmol, mgdl):
    assert Unit.MMOL.to_mgdl(mmol) == mgdl


def test_the_digest_of_a_records_start_does_not_change_with_what_is_noted_later():
    readings = rows("sensor", [0, 5], [100, 110])
    early = rows("note", [7], [np.nan], note="walk")
    later = record(readings, early, rows("note", [60], [np.nan], note="apple"), rows("carbs", [61], [15]))
    assert Record("Test", later.rows[:3]).digest == record(readings, early).digest
    assert record(readings, rows("note", [7], [np.nan], note="run")).digest != record(readings, early).digest


def test_events_are_found_by_their_places_among_all_the_rows():
    log = record(rows("sensor", [0, 10, 20], [100] * 3), rows("bolus", [5, 25], [1, 2]), rows("meter", [15], [90]))
    assert log.event_rows("bolus", "meter").tolist() == log.events("bolus", "meter").index.tolist() == [1, 3, 5]
    assert log.event_rows("bolus", period=Period(at(5), at(25))).tolist() == [1]


def test_the_names_in_a_column_are_those_that_occur_in_their_first_order():
    assert names_in(pd.Series(pd.Categorical(["c", None, "a", "c"], ["a", "b", "c"]))) == ["c", "a"]
