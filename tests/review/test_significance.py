"""Tests against chance, set against SciPy's own or worked out by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from glucoscope.backtest.night_scores import Trait, _contrasts
from glucoscope.cohort.outliers import OutlierRow, outlier_table
from glucoscope.review.glucose.comparison import day_difference


@pytest.mark.parametrize("seed", range(3))
def test_days_are_compared_by_welchs_two_sided_test(seed):
    generator = np.random.default_rng(seed)
    few_and_varied, many_and_alike = generator.normal(60, 15, 5), generator.normal(70, 3, 20)
    expected = stats.ttest_ind(few_and_varied, many_and_alike, equal_var=False).pvalue
    assert day_difference(pd.Series(few_and_varied), pd.Series(many_and_alike)).p_value == pytest.approx(expected)


def test_what_sets_nights_apart_allows_for_how_many_traits_were_tried():
    low = np.arange(10) < 5
    values = np.array([1, 2, 3, 4, 7, 5, 6, 8, 9, 10.0])  # 8 of the 252 orders are as lopsided: p = 0.032
    (alone,) = _contrasts({Trait.GLUCOSE: values}, low)
    among_two, _ = _contrasts({Trait.GLUCOSE: values, Trait.CHANGE: np.arange(10.0) % 5}, low)
    assert (alone.is_clear, among_two.trait, among_two.is_clear) == (True, Trait.GLUCOSE, False)


@pytest.mark.parametrize(("mean", "unusual"), [(250, ""), (258, "higher_mean")])
def test_standing_out_takes_three_and_a_half_robust_sds(mean, unusual):
    """The median is 150 and the MAD 20, so the limit is 150 + 3.5 × 1.4826 × 20 = 253.8."""
    rows = [
        OutlierRow(
            id="", person="", data="sensor", days=14, readings=9, excluded=0, figures={"mean": each}, oddities=()
        )
        for each in (mean, 120, 130, 140, 150, 160, 170)
    ]
    assert outlier_table(rows).unusual.tolist() == [unusual, *[""] * 6]
