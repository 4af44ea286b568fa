import statistics

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from glucoscope.core.errors import Unavailable
from glucoscope.core.trials import ResponseTrials
from glucoscope.response_times.densities import density
from glucoscope.response_times.distraction import DistractionRule, Spread
from glucoscope.response_times.reasons import NoStudyAnswer
from glucoscope.response_times.separation import Direction, roc, score_line
from glucoscope.response_times.study import Study

TESTS = {
    ("a", "X", "1", 40): [1000, 1100, 900, 1000, 4000],
    ("a", "X", "2", 50): [1000, 1000, 1200],
    ("b", "X", "1", 60): [800, 900, 1000],
    ("c", "Y", "1", 70): [500, 510, 490, 505, 495, 100],
}


def trials(tests=TESTS):
    rows = [(*key, trial, time) for key, times in tests.items() for trial, time in enumerate(times, 1)]
    columns = ["participant", "group", "test", "score", "trial", "response_ms"]
    return ResponseTrials("Study", pd.DataFrame(rows, columns=columns).assign(symbol=""))


def with_slow_trials(slow_by_group, score_of=lambda slow: 60 - slow):
    """A person for each count, with that many very slow trials among 60."""
    tests = {
        (f"{group}{person}", group, "1", score_of(slow)): [9000] * slow + [1000] * (60 - slow)
        for group, counts in slow_by_group.items()
        for person, slow in enumerate(counts)
    }
    return Study(trials(tests))


@pytest.mark.parametrize(("spread", "pooled"), [("group", 3), ("everyone", 4), ("test", 1)])
def test_the_band_is_the_tests_median_and_the_chosen_sd(spread, pooled):
    sd = statistics.stdev(time for times in list(TESTS.values())[:pooled] for time in times)
    first = Study(trials(), DistractionRule(2, spread)).table().iloc[0]
    assert first.tolist() == ["a", "1", 1, 1000, 1000, 0, pytest.approx(1000 + 2 * sd), 0]


def test_slow_and_fast_points_are_told_apart():
    points = Study(trials()).points()
    assert (points.response_ms[points.slow].tolist(), points.response_ms[points.fast].tolist()) == ([4000], [100])
    times = Study(trials()).response_times()
    assert (times.usual.sum(), times.slow[-1], times.fast[0], times.median_ms) == (15, 1, 1, 900)


def test_the_robust_band_is_symmetric_in_log_times():
    first = Study(trials(), DistractionRule(3, Spread.TEST, robust=True)).table().iloc[0]
    assert (first.lower, first.upper) == pytest.approx((1000 / 1.1 ** (3 * 1.4826), 1000 * 1.1 ** (3 * 1.4826)))


def test_groups_average_people_and_not_tests():
    study = Study(trials())
    assert study.groups()[["people", "score", "distractions"]].values.tolist() == [[2, 52.5, 0.25], [1, 70, 1]]
    interval = study.participants().iloc[0][["rate_low", "rate_high"]].tolist()
    assert interval == pytest.approx(100 * stats.beta(2, 8).ppf([0.025, 0.975]), abs=0.1)
    assert (study.scores().best_group, study.scores().best_mean) == ("Y", 70)


def test_one_cache_keeps_rules_and_studies_apart():
    first = Study(trials())
    assert first.counts().points == 2
    assert Study(trials(), DistractionRule(k=9), first.cache).counts().points == 0
    assert Study(trials({("a", "X", "1", 40): [1, 2]}), cache=first.cache).counts().trials == 2


def test_a_participant_is_chosen_by_number():
    chosen = Study(trials()).selection(1)
    assert (chosen.participant, chosen.group, len(chosen.tests), chosen.points) == ("a", "X", 2, 1)
    assert chosen.test(chosen.tests[1]).response_ms.tolist() == [1000, 1000, 1200]


@pytest.mark.parametrize(
    ("ask", "reason"),
    [
        (lambda: Study(trials()).selection(4), NoStudyAnswer.NO_SUCH_PARTICIPANT),
        (lambda: Study(trials()).separation(), NoStudyAnswer.FEW_PEOPLE),
        (lambda: Study(trials({("a", "X", "1", np.nan): [1, 2]})).scores(), NoStudyAnswer.NO_SCORES),
    ],
)
def test_refusals(ask, reason):
    with pytest.raises(Unavailable) as raised:
        ask()
    assert raised.value.reason is reason


def test_separation_is_judged_by_a_rule_without_the_label():
    study = with_slow_trials({"A": [0, 1, 1, 2], "B": [4, 5, 6, 5]})
    separation = study.separation()
    assert (separation.group, separation.fair_spread, separation.direction) == ("B", "everyone", Direction.HIGHER)
    assert study.separation("A").direction is Direction.LOWER
    assert with_slow_trials({"A": [0, 1, 2], "B": [0, 1, 2]}).separation().direction is Direction.UNCLEAR


@pytest.mark.parametrize(
    ("score_of", "direction"),
    [(lambda slow: 60 - slow, Direction.LOWER), (float, Direction.HIGHER), (lambda _: 50, Direction.UNCLEAR)],
)
def test_the_trend_of_scores(score_of, direction):
    assert with_slow_trials({"A": [0, 1, 2, 3]}, score_of).scores_against_points().direction is direction


@given(*[st.lists(st.integers(0, 5), min_size=2, max_size=9)] * 2)
@settings(max_examples=30, deadline=None, derandomize=True)
def test_auc_is_the_share_of_pairs_in_order(members, others):
    people = pd.DataFrame({"group": ["A"] * len(members) + ["B"] * len(others), "distractions": members + others})
    pairs = [(a > b) + (a == b) / 2 for a in members for b in others]
    assert roc(people, "A").auc == pytest.approx(np.mean(pairs))


def test_the_line_is_least_squares():
    people = pd.DataFrame({"score": [30, 40, 50, 60, 70], "distractions": [5, 3, 4, 1, 0]})
    line = score_line(people)
    expected = stats.linregress(people.score, people.distractions)
    assert (line.r, line.distractions[0]) == pytest.approx((expected.rvalue, expected.intercept + 30 * expected.slope))


def test_a_density_has_an_area_of_one():
    curve = density(np.array([3.0, 4, 4, 5, 9]), -5, 20)
    assert np.trapezoid(curve.height, curve.at) == pytest.approx(1, abs=1e-3)
