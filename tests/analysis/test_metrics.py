import math
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glucoscope.analysis.episodes import episodes, with_what_came_before
from glucoscope.analysis.headline import headlines, metrics_before, shortfall
from glucoscope.analysis.metrics import Metrics, summary
from glucoscope.analysis.ranges import band_of, describe_bands, whole_percents
from glucoscope.analysis.treatment import daily_amounts
from glucoscope.model.limits import TARGETS
from glucoscope.model.units import Unit, mmol_to_mgdl
from tests.making import record, rows, trace


def metrics(of):
    return Metrics.of(of, of.span)


def test_the_cut_offs_in_both_units():
    expected = [0, 1, 1, 2, 2, 3, 3, 4]
    assert band_of(np.array([53, 54, 69, 70, 180, 181, 250, 251])).tolist() == expected
    assert band_of(mmol_to_mgdl(np.array([2.9, 3.0, 3.8, 3.9, 10.0, 10.1, 13.9, 14.0]))).tolist() == expected
    assert band_of(mmol_to_mgdl(np.array([3.4, 3.5, 7.8, 7.9])), TARGETS["pregnancy"]).tolist() == [1, 2, 2, 3]


def test_the_formulas_on_twenty_readings():
    values = [50] + [60] + [120] * 14 + [200] * 3 + [300]
    found = metrics(trace(values))
    risk = [1.509 * (math.log(value) ** 1.084 - 5.381) for value in values]
    assert found.shares().tolist() == pytest.approx([5, 5, 70, 15, 5])
    assert found.mean == pytest.approx(134.5)
    assert found.sd == pytest.approx(statistics.stdev(values))
    assert found.gmi == pytest.approx(6.52724)
    assert found.gri == pytest.approx(15 + 12 + 12 + 8)
    assert found.lbgi == pytest.approx(sum(10 * f * f for f in risk if f < 0) / 20)
    assert found.hbgi == pytest.approx(sum(10 * f * f for f in risk if f > 0) / 20)


def test_time_counts_and_not_the_number_of_readings():
    five_hours_each = record(rows("sensor", range(300), [200] * 300), rows("sensor", range(300, 600, 15), [100] * 20))
    assert metrics(five_hours_each).mean == pytest.approx(150, abs=0.5)


def test_day_to_day_figures_pair_by_time_across_a_gap():
    found = metrics(trace([100] * 288 + [np.nan] * 88 + [130] * 100 + [90] * 100))
    assert found.modd == pytest.approx(20)
    assert found.conga_24 == pytest.approx(statistics.stdev([30] * 100 + [-10] * 100))


def test_mage_is_the_height_of_a_regular_swing():
    assert metrics(trace(150 + 50 * np.cos(np.arange(1152) * 2 * np.pi / 72))).mage == pytest.approx(100, abs=3)


@given(st.lists(st.integers(0, 1000), min_size=5, max_size=5).filter(any))
def test_the_five_bands_always_show_a_total_of_100(counts):
    shares = 100 * np.array(counts) / sum(counts)
    assert whole_percents(shares).sum() == 100
    assert np.abs(whole_percents(shares) - shares).max() < 1


def test_the_low_goal_includes_very_low():
    bands = describe_bands(np.array([0.9, 3.5, 75.6, 16, 4]), TARGETS["standard"], Unit.MMOL)
    assert [band.met for band in bands] == [True, False, True, True, True]
    assert [band.limits for band in bands][1:4] == ["3.0–3.8", "3.9–10.0", "10.1–13.9"]


@pytest.mark.parametrize(("days", "worn", "enough"), [(14, 202, True), (14, 201, False), (13, 288, False)])
def test_fourteen_days_at_seventy_percent_wear(days, worn, enough):
    found = metrics(trace(([100] * worn + [np.nan] * (288 - worn)) * days))
    assert (found.meets_standard, not shortfall(found)) == (enough, enough)


def test_a_log_gets_shares_of_readings_and_no_sensor_metric():
    found = summary(record(rows("meter", [0, 60, 900], [60, 100, 120]), rows("meter", [999], [np.nan], mark="high")))
    assert (found["below_70"], found["above_250"], found["mean"]) == (25, 25, pytest.approx(280 / 3))
    assert [found[key] for key in ("gmi", "gri", "mage", "wear", "low_episodes")] == [None] * 5


def test_a_change_is_from_the_period_before():
    two_days = trace([180] * 288 + [144] * 288)
    now = Metrics.of(two_days, two_days.span.last_days(1))
    (mean,) = headlines(["mean"], now, metrics_before(two_days, now), Unit.MMOL)
    assert (mean.value, mean.change) == ("8.0", "−2.0")
    assert metrics_before(two_days, metrics(two_days)) is None


@pytest.mark.parametrize(
    ("values", "lengths"),
    [
        ([100, 60, 60, 100], []),
        ([100, 60, 60, 60, 100], [15]),
        ([100, 70, 70, 70, 100], []),
        ([60, 60, 60, 100, 100, 60, 100], [30]),
        ([60, 60, 60, 100, 100, 100, 60, 60, 60], [15, 15]),
        ([60, 60, 60, *[np.nan] * 6, 60, 60, 60], [15, 15]),
    ],
)
def test_an_episode_starts_and_ends_with_fifteen_minutes(values, lengths):
    assert episodes(trace(values).sensor).length_min.tolist() == lengths


def test_an_episode_knows_its_grade_and_what_came_before():
    values = [100] * 100 + [60] * 22 + [50, 45, 50] + [100] * 3
    low = trace(values, rows("bolus", [0, 380, 380, 500], [9, 2, 1.5, 7]), rows("carbs", [100], [50]))
    (found,) = with_what_came_before(episodes(low.sensor), low).itertuples()
    assert (found.level, found.extended, found.extreme_mgdl, found.dose, found.dose_ago_min) == (2, True, 45, 3.5, 120)
    assert np.isnan(found.meal)


def test_a_day_without_entries_is_not_a_day_of_zero():
    doses = trace(
        [100] * 864, rows("bolus", [60, 600, 3000], [4, 6, 20]), rows("basal_rate", range(0, 4320, 60), [0.5] * 72)
    )
    assert [(each.amount, each.days) for each in daily_amounts(doses, doses.span)] == [(15, 2), (12, 3)]
