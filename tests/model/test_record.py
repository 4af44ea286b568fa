import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glucoscope.model.merge import merge_rows
from glucoscope.model.period import Period, Stretch
from glucoscope.model.rows import join_rows
from glucoscope.model.units import Unit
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


def test_an_exclusion_takes_only_its_own_kind_and_leaves_the_record_alone():
    whole = trace([100, 110, 120], rows("bolus", [5], [163]), rows("carbs", [5], [40]))
    less = whole.without([Stretch(at(0), at(5)), Stretch(at(5), at(6), "bolus")])
    assert less.rows.value.tolist() == [110, 40, 120]
    assert len(whole.rows) == 5
    assert less.digest != whole.digest


@given(st.integers(0, 40), st.integers(0, 40))
def test_overlapping_exports_merge_without_doubling(end, overlap):
    whole = rows("sensor", 5 * np.arange(40), 100 + np.arange(40) % 3)
    merged = merge_rows([whole[:end], whole[max(0, end - overlap) :], whole])
    assert sorted(merged.time) == list(whole.time)


def test_two_equal_doses_in_one_minute_both_survive_a_merge():
    doses = join_rows([rows("bolus", [0, 0], [2, 2])])
    assert merge_rows([doses[:1], doses, doses]).value.sum() == 4


@pytest.mark.parametrize(("mmol", "mgdl"), [(10.0, 180), (13.9, 250), (7.8, 140), (3.9, 70.26), (5.5, 99.09)])
def test_a_cut_off_in_mmol_stays_on_its_side(mmol, mgdl):
    assert Unit.MMOL.to_mgdl(mmol) == mgdl
