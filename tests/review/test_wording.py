"""Sentences and hovers say no more than their figures do."""

import numpy as np
import pytest

from glucoscope.core.kinds import Kind, Mark
from glucoscope.presentation.figures.distribution import histogram
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.review import patterns
from glucoscope.review.glucose.autocorrelation import Rhythm
from glucoscope.review.glucose.distribution import Scale
from glucoscope.review.rates import Rate
from tests.making import rows, trace
from tests.review.making import review_of


@pytest.mark.parametrize(("share", "rhythm"), [(0.12, Rhythm.NOT_SHOWN), (0.25, Rhythm.NOT_SHOWN), (0.4, Rhythm.SHOWN)])
def test_a_daily_rhythm_takes_readings_that_are_related(share, rhythm):
    """A daily wave with this share of the variance has that r at one day."""
    steps = np.arange(30 * 96)
    wave = np.sqrt(2 * share) * np.sin(2 * np.pi * steps / 96)
    noise = np.convolve(np.random.default_rng(0).normal(0, 1, len(steps)), np.ones(4) / 2, "same")
    curve = review_of(trace(150 + 15 * (wave + np.sqrt(1 - share) * noise), step=15)).autocorrelation()
    assert (curve.at_one_day, curve.rhythm) == (pytest.approx(share, abs=0.05), rhythm)


@pytest.mark.parametrize("scale", Scale)
def test_a_bars_hover_is_the_share_that_it_holds(scale):
    values = np.random.default_rng(0).integers(60, 120, 3_000)
    bars = histogram(review_of(trace(np.sort(values))).distribution(scale), Look(), [])["data"][0]
    assert "%{y" not in bars["hovertemplate"]
    for (low, high), hover in zip(bars["customdata"], bars["hovertext"], strict=True):
        assert hover.endswith(f": {100 * np.mean((low < values) & (values < high)):.1f}%")


def test_nights_with_a_low_say_that_a_low_fingerstick_is_not_among_them():
    values = np.full(3 * 288, 100.0)
    values[288 + 12 : 288 + 20] = 60
    lo = rows(Kind.METER, [120], [np.nan], mark=Mark.LOW)
    others = rows(Kind.METER, [1440 + 80, 2880 + 60, 2880 + 720], [55, 100, 60])
    review = review_of(trace(values, lo, others))
    night = patterns.rate(review.estimate(Rate.NIGHT_LOW))
    assert night.title == "Nights with a low on the sensor: 1 of 3"
    assert night.text.startswith("That leaves out 1 night on which only a fingerstick was low.")
    assert "leaves out 2 days" in patterns.rate(review.estimate(Rate.DAY_LOW)).text
