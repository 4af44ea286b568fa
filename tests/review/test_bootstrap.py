"""Each resampled interval against its textbook width. A 90% interval is 16% narrower, and a 99% one 31% wider."""

import numpy as np
import pandas as pd
import pytest

from glucoscope.backtest.verdict import _lead
from glucoscope.cohort.pooled import PooledScore, pooled, standing_table
from glucoscope.cohort.trial.adjustment import Design, resampled_intervals
from glucoscope.response_times.separation import roc, score_line

Z95 = 1.96
PEOPLE = 200


def assert_is_95(low, high, estimate, standard_error):
    assert (high - low) / 2 == pytest.approx(Z95 * standard_error, rel=0.07)
    assert (high + low) / 2 == pytest.approx(estimate, abs=0.25 * standard_error)


def normal(mean, sd, seed=0):
    return np.random.default_rng(seed).normal(mean, sd, PEOPLE)


def test_a_trials_difference_with_arms_of_unlike_size_and_spread():
    control, active = normal(5, 1), normal(3, 3, seed=1)[:80]
    design = Design.of(np.repeat(["A", "B"], [PEOPLE, 80]), ["B"], np.zeros((PEOPLE + 80, 0)))
    low, high = resampled_intervals(design, np.r_[control, active])["B"]
    assert_is_95(low, high, active.mean() - control.mean(), np.sqrt(control.var() / PEOPLE + active.var() / 80))


def test_a_models_ratio_across_people():
    ratios = normal(0.8, 0.1)
    row = pooled(standing_table(PooledScore(str(at), "", "m", "", 30, ratio) for at, ratio in enumerate(ratios))).iloc[
        0
    ]
    assert_is_95(row.low95, row.high95, ratios.mean(), ratios.std() / np.sqrt(PEOPLE))


def test_a_models_lead_over_days():
    ours = normal(64, 10)
    root = np.sqrt(ours.mean())
    # The lead is 100 - 10 × root, so its error is that of the mean times 5 / root.
    assert_is_95(
        *_lead(ours, np.full(PEOPLE, 100.0)).interval, 100 - 10 * root, 5 / root * ours.std() / np.sqrt(PEOPLE)
    )


def test_the_area_under_the_curve_against_delong():
    members, others = normal(6, 2).round(), normal(5, 2, seed=1).round()
    wins = (members[:, None] > others) + (members[:, None] == others) / 2
    people = pd.DataFrame({"group": np.repeat(["A", "B"], PEOPLE), "distractions": np.r_[members, others]})
    error = np.sqrt((wins.mean(axis=0).var() + wins.mean(axis=1).var()) / PEOPLE)
    assert_is_95(*roc(people, "A").interval, wins.mean(), error)


def test_the_line_of_distractions_on_scores():
    score = normal(50, 10)
    distractions = 20 - score / 5 + normal(0, 2, seed=1)
    line = score_line(pd.DataFrame({"score": score, "distractions": distractions}))
    fit = np.polynomial.Polynomial.fit(score, distractions, 1)
    for place in (0, 12, 24):
        at = line.score[place]
        weights = (1 + (at - score.mean()) * (score - score.mean()) / score.var()) / PEOPLE
        error = np.sqrt(np.sum((weights * (distractions - fit(score))) ** 2))
        assert_is_95(line.low[place], line.high[place], fit(at), error)
