import statistics

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from glucoscope.model.trials import Trials
from glucoscope.response_times.distraction import Rule, by_group, by_participant, by_test, distraction_points
from glucoscope.response_times.separation import roc, score_line

TESTS = {
    ("a", "X", "1", 40): [1000, 1100, 900, 1000, 4000],
    ("a", "X", "2", 50): [1000, 1000, 1200],
    ("b", "X", "1", 60): [800, 900, 1000],
    ("c", "Y", "1", 70): [500, 510, 490, 505, 495, 100],
}


def study():
    rows = [(*key, trial, time) for key, times in TESTS.items() for trial, time in enumerate(times, 1)]
    return Trials(
        "Study", pd.DataFrame(rows, columns=["participant", "group", "test", "score", "trial", "response_ms"])
    )


@pytest.mark.parametrize(("spread", "pooled"), [("group", 3), ("everyone", 4), ("test", 1)])
def test_the_band_is_the_tests_median_and_the_chosen_sd(spread, pooled):
    sd = statistics.stdev(time for times in list(TESTS.values())[:pooled] for time in times)
    first = distraction_points(study(), Rule(2, spread)).iloc[0]
    assert (first["median"], first.lower, first.upper) == (1000, 0, pytest.approx(1000 + 2 * sd))


def test_slow_and_fast_points_are_told_apart():
    points = distraction_points(study(), Rule())
    assert (points.response_ms[points.slow].tolist(), points.response_ms[points.fast].tolist()) == ([4000], [100])


def test_the_robust_band_is_symmetric_in_log_times():
    first = distraction_points(study(), Rule(3, "test", robust=True)).iloc[0]
    assert (first.lower, first.upper) == pytest.approx((1000 / 1.1 ** (3 * 1.4826), 1000 * 1.1 ** (3 * 1.4826)))


def test_groups_average_people_and_not_tests():
    people = by_participant(by_test(distraction_points(study(), Rule())))
    assert by_group(people)[["people", "score", "distractions"]].values.tolist() == [[2, 52.5, 0.25], [1, 70, 1]]
    interval = people.iloc[0][["rate_low", "rate_high"]].tolist()
    assert interval == pytest.approx(100 * stats.beta(2, 8).ppf([0.025, 0.975]), abs=0.1)


@given(*[st.lists(st.integers(0, 5), min_size=2, max_size=9)] * 2)
def test_auc_is_the_share_of_pairs_in_order(ours, others):
    people = pd.DataFrame({"group": ["A"] * len(ours) + ["B"] * len(others), "distractions": ours + others})
    pairs = [(a > b) + (a == b) / 2 for a in ours for b in others]
    assert roc(people, "A").auc == pytest.approx(np.mean(pairs))


def test_the_line_is_least_squares():
    tests = pd.DataFrame({"participant": list("abcde"), "score": [30, 40, 50, 60, 70], "distractions": [5, 3, 4, 1, 0]})
    line, expected = score_line(tests), stats.linregress(tests.score, tests.distractions)
    assert (line.r, line.y[0]) == pytest.approx((expected.rvalue, expected.intercept + 30 * expected.slope))
