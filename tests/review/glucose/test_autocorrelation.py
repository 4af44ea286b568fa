import numpy as np
import pandas as pd
import pytest

from glucoscope.core.kinds import Kind
from glucoscope.presentation.messages.review import explore
from glucoscope.review.glucose.autocorrelation import Rhythm, Series
from tests.making import record, rows, trace, wander
from tests.review.making import DAY, NAN, review_of


def wave(day_count, period_h):
    noise = np.random.default_rng(0).normal(0, 5, 288 * day_count)
    return 140 + 40 * np.sin(np.arange(288 * day_count) * 2 * np.pi / (12 * period_h)) + noise


@pytest.mark.parametrize(
    ("series", "change"),
    [(Series.LEVELS, np.positive), (Series.LOGS, np.log), (Series.CHANGES, pd.Series.diff)],
)
def test_autocorrelation_is_pearsons_over_pairs_made_by_time(series, change):
    values = wander(30, 2)
    values[500:640] = values[::17] = NAN
    review = review_of(trace(values))
    curve = review.autocorrelation(series)
    for lag in (1, 30, 288, 900):
        expected = change(pd.Series(values)).autocorr(lag)
        assert curve.r[lag - 1] == pytest.approx(expected, abs=1e-6)
        pairs = review.pairs(lag, series)
        assert (pairs.r, len(pairs.now)) == (pytest.approx(expected), curve.pairs[lag - 1])


@pytest.mark.parametrize(
    ("values", "rhythm"),
    [
        (wave(14, 24), Rhythm.SHOWN),
        (wave(14, 48), Rhythm.NOT_SHOWN),  # r is near −1 at one day
        (wave(14, 24 * 14), Rhythm.NOT_SHOWN),  # a slow drift keeps r high, with no peak
        (wave(3, 24), Rhythm.UNTOLD),
    ],
)
def test_only_a_positive_peak_at_one_day_is_a_rhythm(values, rhythm):
    curve = review_of(trace(values)).autocorrelation()
    assert curve.rhythm is rhythm
    assert (explore.close_up(curve).text.startswith("There is a daily rhythm")) == (rhythm is Rhythm.SHOWN)


def test_a_strongly_negative_r_is_not_called_unrelated():
    alternating = record(rows(Kind.METER, 240 * np.arange(60), [80, 200] * 30))
    for series in (Series.LEVELS, Series.CHANGES):
        title = explore.memory(review_of(alternating).autocorrelation(series), series).title
        assert title.endswith("4 h apart tend to go opposite ways")


def test_a_log_with_no_short_lags_claims_nothing_about_them():
    mornings = record(rows(Kind.METER, DAY * np.arange(200), np.random.default_rng(1).normal(150, 30, 200)))
    curve = review_of(mornings).autocorrelation()
    assert explore.memory(curve, Series.LEVELS).title == "Readings 24 h apart have little in common"
    assert explore.close_up(curve).title == "Too few readings are close together in time"


@pytest.mark.parametrize(("share", "rhythm"), [(0.12, Rhythm.NOT_SHOWN), (0.25, Rhythm.NOT_SHOWN), (0.4, Rhythm.SHOWN)])
def test_a_daily_rhythm_takes_readings_that_are_related(share, rhythm):
    """A daily wave with this share of the variance has that r at one day."""
    steps = np.arange(30 * 96)
    wave = np.sqrt(2 * share) * np.sin(2 * np.pi * steps / 96)
    noise = np.convolve(np.random.default_rng(0).normal(0, 1, len(steps)), np.ones(4) / 2, "same")
    curve = review_of(trace(150 + 15 * (wave + np.sqrt(1 - share) * noise), step=15)).autocorrelation()
    assert (curve.at_one_day, curve.rhythm) == (pytest.approx(share, abs=0.05), rhythm)
