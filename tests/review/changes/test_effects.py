import numpy as np
import pandas as pd
import pytest
from scipy import stats

from glucoscope.review.changes import effects
from glucoscope.review.changes.effects import Daily, Verdict, effect, rate_effect, share_effect


def daily(values, weights=None, every="D"):
    dates = pd.date_range("2024-03-01", periods=len(values), freq=every)
    return Daily.of(pd.Series(values, dates, float), None if weights is None else pd.Series(weights, dates))


def test_days_far_apart_give_welchs_interval():
    before, after = [150, 170, 140, 190, 160], [120, 135, 150, 110, 128, 131, 160]
    found = effect(daily(before, every="30D"), daily(after, every="30D"))
    welch = stats.ttest_ind(after, before, equal_var=False)
    assert (found.low95, found.high95) == pytest.approx(tuple(welch.confidence_interval()))
    assert found.p_value == pytest.approx(welch.pvalue)
    assert found.verdict is Verdict.LOWER


def test_a_slow_drift_is_less_sure_than_the_same_days_in_a_zigzag():
    drift = np.arange(14.0)
    zigzag = drift[[0, 13, 1, 12, 2, 11, 3, 10, 4, 9, 5, 8, 6, 7]]
    assert effect(daily(zigzag), daily(zigzag + 5)).verdict is Verdict.HIGHER
    assert effect(daily(drift), daily(drift + 5)).verdict is Verdict.UNCLEAR


@pytest.mark.parametrize(("correlation", "most"), [(0, 0.05), (effects.USUAL_CORRELATION, 0.07), (0.5, 0.13)])
def test_chance_is_seldom_called_a_difference_though_neighbours_are_alike(correlation, most):
    """Welch's test alone claims 5%, 12% and 25%."""
    lags = np.abs(np.subtract.outer(np.arange(29), np.arange(29)))
    draws = np.random.default_rng(1).multivariate_normal(np.zeros(29), correlation**lags, 500, method="cholesky")
    assert np.mean([effect(daily(days[:14]), daily(days[15:])).beyond_chance for days in draws]) <= most


def test_four_days_are_too_few_and_keep_their_figures():
    found = effect(daily([200] * 4), daily([100] * 14))
    assert (found.verdict, found.difference, found.days_before) == (Verdict.TOO_FEW, -100, 4)


def test_days_weigh_as_their_data_do():
    assert daily([100, 200, np.nan, 500], [3, 1, 1, 0]).mean == 125


@pytest.mark.parametrize(("low_days", "verdict"), [(0, Verdict.UNCLEAR), (4, Verdict.UNCLEAR), (9, Verdict.LOWER)])
def test_a_few_low_days_and_then_none_prove_nothing(low_days, verdict):
    """Fisher's test gives p = 0.10 for 4 of 14 against none, and p < 0.001 for 9."""
    before = daily([5] * low_days + [0] * (14 - low_days), every="30D")
    found = share_effect(before, daily([0] * 14, every="30D"), usual=0, smallest_step=1)
    assert found.verdict is verdict
    assert found.high95 - found.low95 > 0.2


def test_counts_that_are_more_regular_than_poissons_are_not_trusted():
    before, after = daily([1] * 5, every="30D"), daily([0, 1, 0, 0, 0], every="30D")
    assert effect(before, after).verdict is Verdict.LOWER
    assert rate_effect(before, after).verdict is Verdict.UNCLEAR
    assert rate_effect(daily([1] * 14), daily([0] * 14)).verdict is Verdict.LOWER
