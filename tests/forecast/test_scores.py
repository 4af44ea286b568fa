import numpy as np
import pytest

from glucoscope.forecast.backtest import Result
from glucoscope.forecast.grids import ZONES, clarke, parkes
from glucoscope.forecast.low_warnings import LowRisk
from glucoscope.forecast.scores import Moments, leaderboard, worst_misses
from glucoscope.forecast.task import Task
from glucoscope.forecast.verdict import verdict
from tests.making import trace, wander


def off_by(task, errors, name="model"):
    mgdl = np.nan_to_num(task.tested_outcomes) + np.reshape(errors, (-1, 1))
    return Result(name, name, "", mgdl, np.array([-5, 5, -15, 15])[:, None, None] + 0 * mgdl)


def test_the_scores_of_a_known_error():
    task = Task.of(trace([100, 200] * 30))
    (row,) = leaderboard(Moments.of(task, 0), [off_by(task, 10)]).itertuples()
    assert (row.moments, row.rmse, row.mae, row.skill) == (19, 10, 10, pytest.approx(90))
    assert row.mard == pytest.approx((10 * 5 + 9 * 10) / 19)
    assert (row.held80, row.width80, row.held95, row.width95, row.zone_a) == (0, 10, 100, 30, 100)


def test_a_moment_whose_outcome_lies_in_a_gap_is_not_scored():
    values = np.full(90, 100.0)
    values[80] = np.nan
    assert len(Moments.of(Task(trace(values), 60), 0).places) == 27


@pytest.mark.parametrize(
    ("real", "said", "zones"),
    [
        (100, 120, "AA"),
        (100, 135, "BB"),
        (50, 60, "AA"),
        (100, 220, "CC"),
        (50, 150, "DD"),
        (300, 120, "DC"),
        (20, 300, "EE"),
        (300, 40, "ED"),
    ],
)
def test_clarke_and_parkes_zones(real, said, zones):
    assert "".join(ZONES[grid(np.array([real]), np.array([said]))[0]] for grid in (clarke, parkes)) == zones


def test_a_lead_that_rests_on_one_day_may_be_chance():
    task = Task.of(trace(wander(24, 0)))
    day = np.arange(len(task.tested)) // 288
    steady, unlucky, worse = (
        off_by(task, errors, name) for name, errors in {"steady": 5, "unlucky": 4 + 16 * (day == 3), "worse": 8}.items()
    )
    moments = Moments.of(task, 2)
    found = verdict(moments, [unlucky, steady], "last")
    assert (found.best.name, found.over_baseline.is_clear, found.over_runner_up.is_clear) == ("steady", True, False)
    lead = verdict(moments, [worse, steady], "last").over_runner_up
    assert (lead.percent, lead.is_clear) == (pytest.approx(37.5), True)


def test_the_worst_misses_are_separate_events():
    task = Task.of(trace(wander(3, 0)))
    errors = np.ones(288)
    errors[[50, 51, 200]] = 90, 80, 70
    found = worst_misses(Moments.of(task, 0), off_by(task, errors))
    assert (found.forecast - found.actual)[:3].tolist() == [90, 70, 1]


def test_warned_missed_and_false_warnings():
    values, chance = np.full(864, 100.0), np.zeros((288, 7))
    values[676:680] = values[776:780] = 60
    chance[96:100], chance[20:23] = 0.5, 0.3
    task = Task.of(trace(values))
    risk = LowRisk.of(task, chance, 2, task.record.span)
    found = risk.warnings(0.25)
    assert (found.lows, found.warned, found.median_lead_min, found.false_a_day) == (2, 1, 20, 1)
    assert risk.warnings(0.4).false_a_day == 0
