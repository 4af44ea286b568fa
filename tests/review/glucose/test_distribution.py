import numpy as np
import pytest
from scipy import stats

from glucoscope.review.glucose.distribution import Scale
from tests.making import trace, wander
from tests.review.making import review_of


@pytest.mark.parametrize("scale", Scale)
def test_the_histogram_holds_everything_and_the_skewness_is_scipys(scale):
    values = wander(10, 4)
    distribution = review_of(trace(values)).distribution(scale)
    transform = np.log if scale is Scale.LOG else np.positive
    widths = np.diff(transform(distribution.edges))
    assert distribution.percent.sum() == pytest.approx(100)
    assert distribution.heights @ widths / widths.mean() == pytest.approx(100)
    assert distribution.skewness == pytest.approx(stats.skew(transform(values)), abs=0.002)
