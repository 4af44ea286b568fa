import math

import numpy as np
import pytest

from glucoscope.review.glucose.indices import indices_of
from tests.making import trace, wander


def test_published_values():
    # The risks of 50 and 400 mg/dL are 22.50 and 57.05, and that of 180 is 7.73.
    two_days = [50, *[112] * 286, 400, *[180] * 288]
    assert indices_of(trace(two_days).sensor).adrr == pytest.approx((22.50 + 57.05 + 7.73) / 2, abs=0.01)
    assert indices_of(trace([180] * 3).sensor).grade == pytest.approx(425 * 0.16**2)
    assert indices_of(trace([15] * 3).sensor).grade == 50


def test_each_index_follows_its_formula():
    values = wander(2, 3)
    indices = indices_of(trace(values).sensor)
    hours = (len(values) - 1) / 12
    assert indices.j_index == pytest.approx(0.001 * (values.mean() + values.std(ddof=1)) ** 2)
    assert indices.mag == pytest.approx(np.abs(np.diff(values)).sum() / hours)
    assert indices.auc == pytest.approx(np.trapezoid(values, dx=1 / 12) / hours)
    assert indices.conga_2 == pytest.approx(np.std(values[24:] - values[:-24], ddof=1))
    assert indices.iqr == pytest.approx(np.subtract(*np.percentile(values, [75, 25])), abs=1)


def test_no_index_bridges_a_gap():
    indices = indices_of(trace([100] * 5 + [math.nan] * 30 + [300] * 5).sensor)
    assert (indices.mag, indices.auc, indices.conga_1) == (0, 200, None)
    assert (indices_of(trace([100]).sensor).mag, indices_of(trace([100]).sensor).auc) == (None, None)
