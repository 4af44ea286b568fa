import numpy as np
import pytest

from glucoscope.presentation.figures.distribution import histogram
from glucoscope.presentation.figures.theme import Look
from glucoscope.review.glucose.distribution import Scale
from tests.making import trace
from tests.review.making import review_of


@pytest.mark.parametrize("scale", Scale)
def test_a_bars_hover_is_the_share_that_it_holds(scale):
    values = np.random.default_rng(0).integers(60, 120, 3_000)
    bars = histogram(review_of(trace(np.sort(values))).distribution(scale), Look(), [])["data"][0]
    assert "%{y" not in bars["hovertemplate"]
    for (low, high), hover in zip(bars["customdata"], bars["hovertext"], strict=True):
        assert hover.endswith(f": {100 * np.mean((low < values) & (values < high)):.1f}%")
