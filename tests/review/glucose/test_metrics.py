import math
import statistics

import numpy as np
import pytest

from glucoscope.core.kinds import Kind, Mark
from glucoscope.core.limits import TARGETS
from glucoscope.core.units import mmol_to_mgdl
from glucoscope.presentation.messages.review import metrics as text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.review.glucose.metrics import METRICS
from glucoscope.review.glucose.ranges import band_of
from tests.making import record, rows, trace, wander
from tests.review.making import DAY, NAN, days, review_of


def test_the_cut_offs_in_both_units():
    expected = [0, 1, 1, 2, 2, 3, 3, 4]
    assert band_of(np.array([53, 54, 69, 70, 180, 181, 250, 251])).tolist() == expected
    assert band_of(mmol_to_mgdl(np.array([2.9, 3.0, 3.8, 3.9, 10.0, 10.1, 13.9, 14.0]))).tolist() == expected
    assert band_of(mmol_to_mgdl(np.array([3.4, 3.5, 7.8, 7.9])), TARGETS["pregnancy"]).tolist() == [1, 2, 2, 3]


def test_the_formulas_on_twenty_readings():
    values = [50] + [60] + [120] * 14 + [200] * 3 + [300]
    metrics = review_of(trace(values)).metrics
    risk = [1.509 * (math.log(value) ** 1.084 - 5.381) for value in values]
    assert metrics.shares().percents == pytest.approx([5, 5, 70, 15, 5])
    assert metrics.mean == pytest.approx(134.5)
    assert metrics.sd == pytest.approx(statistics.stdev(values))
    assert metrics.gmi == pytest.approx(6.52724)
    assert metrics.gri == pytest.approx(15 + 12 + 12 + 8)
    assert metrics.lbgi == pytest.approx(sum(10 * f * f for f in risk if f < 0) / 20)
    assert metrics.hbgi == pytest.approx(sum(10 * f * f for f in risk if f > 0) / 20)


def test_time_counts_and_not_the_number_of_readings():
    five_hours_each = record(
        rows(Kind.SENSOR, range(300), [200] * 300),
        rows(Kind.SENSOR, range(300, 600, 15), [100] * 20),
    )
    assert review_of(five_hours_each).metrics.mean == pytest.approx(150, abs=0.5)


def test_day_to_day_figures_pair_by_time_across_a_gap():
    metrics = review_of(trace([100] * 288 + [NAN] * 88 + [130] * 100 + [90] * 100)).metrics
    assert metrics.modd == pytest.approx(20)
    assert metrics.conga_24 == pytest.approx(statistics.stdev([30] * 100 + [-10] * 100))


def test_mage_is_the_height_of_a_regular_swing_and_a_flat_trace_has_none():
    swinging = 150 + 50 * np.cos(np.arange(1152) * 2 * np.pi / 72)
    assert review_of(trace(swinging)).metrics.mage == pytest.approx(100, abs=3)
    assert review_of(trace([100] * 99)).metrics.mage is None


@pytest.mark.parametrize(("day_count", "worn", "enough"), [(14, 202, True), (14, 201, False), (13, 288, False)])
def test_fourteen_days_at_seventy_percent_wear(day_count, worn, enough):
    review = review_of(trace(([100] * worn + [NAN] * (288 - worn)) * day_count))
    assert review.metrics.meets_standard == enough
    assert (text.shortfall(review) == "") == enough


def test_a_log_gets_shares_of_readings_and_no_sensor_metric():
    log = record(rows(Kind.METER, [0, 60, 900], [60, 100, 120]), rows(Kind.METER, [999], [NAN], mark=Mark.HIGH))
    row = review_of(log).summary()
    assert (row["data"], row["below_70"], row["above_250"]) == ("fingersticks", 25, 25)
    assert row["mean"] == pytest.approx(280 / 3)
    assert [row[key] for key in ("gmi", "gri", "mage", "wear", "low_episodes")] == [None] * 5


def test_a_period_with_only_a_lo_has_a_low_and_no_mean():
    log = record(rows(Kind.METER, [0], [100]), rows(Kind.METER, [DAY], [NAN], mark=Mark.LOW))
    review = review_of(log, days(1, 2))
    assert (review.summary()["below_54"], review.summary()["mean"]) == (100, None)
    assert text.average(review, Notation()).title == "No reading has a value"


def test_a_misspelt_key_fails_and_every_listed_one_has_a_figure():
    sensor = review_of(trace(wander(3, 1))).metrics
    log = review_of(record(rows(Kind.METER, [0, 600], [90, 120]))).metrics
    assert [key for key in METRICS if sensor.figure(key) is None] == ["per_day"]
    assert (log.figure("per_day"), log.figure("gmi")) == (2, None)
    for metrics in (sensor, log):
        with pytest.raises(KeyError):
            metrics.figure("gmii")
