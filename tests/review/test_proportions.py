import numpy as np
import pytest
from scipy.stats import fisher_exact

from glucoscope.review.proportions import Proportion, difference_interval, fisher_p


def test_fishers_test_agrees_with_scipy():
    random = np.random.default_rng(3)
    for _ in range(150):
        tries = random.integers(1, random.choice([8, 60, 2000]), 2)
        hits = random.integers(0, tries + 1)
        expected = fisher_exact(np.column_stack([hits, tries - hits])).pvalue
        assert fisher_p(*map(Proportion, hits, tries)) == pytest.approx(expected, rel=1e-6, abs=1e-200)


@pytest.mark.parametrize("counts", [(56, 70, 48, 80), (9, 10, 3, 10), (5, 56, 0, 29), (0, 10, 0, 20), (10, 10, 0, 20)])
def test_the_interval_agrees_with_statsmodels(counts):
    from statsmodels.stats.proportion import confint_proportions_2indep

    expected = confint_proportions_2indep(*counts, method="newcomb")
    assert difference_interval(Proportion(*counts[:2]), Proportion(*counts[2:])) == pytest.approx(expected, abs=1e-6)
