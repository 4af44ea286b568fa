import re

import numpy as np
import pytest

from glucoscope.forecast import network
from glucoscope.forecast.backtest import backtest
from glucoscope.forecast.ladder import BASELINE, DEFAULT, EXPLAINABLE, model_named
from glucoscope.forecast.population import model_path
from glucoscope.forecast.scores import Moments, leaderboard
from glucoscope.forecast.task import Task
from tests.making import rows, simulated, trace, wander


@pytest.fixture(scope="module")
def month():
    return Task.of(simulated(30, night_low_share=0.4))


def test_nightscouts_fixed_coefficients():
    result = backtest(Task.of(trace([100] * 28 + [140, 154])), model_named("ar2"))
    assert result.mgdl[-1, 0] == pytest.approx(140 * 1.1**1.716, abs=0.01)


def test_the_running_median_is_of_the_readings_so_far():
    assert backtest(Task.of(trace(100 + np.arange(30))), model_named("running-median")).mgdl[0, 0] == 110


def test_the_smooth_autoregression_keeps_few_parameters(month):
    assert 3.5 <= float(re.match(r"[\d.]+", backtest(month, model_named("smooth-ar")).note)[0]) <= 6


def test_prophet_finds_a_daily_wave():
    task = Task.of(trace(140 + 40 * np.sin(np.arange(288 * 9) * 2 * np.pi / 288)))
    assert np.nanmax(np.abs(backtest(task, model_named("prophet")).mgdl - task.tested_outcomes)) < 2


def test_insulin_never_raises_and_carbs_never_lower_even_where_the_data_say_so():
    values, minutes = wander(9, 3), 5 * np.arange(9 * 288)
    ahead = np.roll(values, -12) - values
    doses, meals = minutes[ahead > 25][::6], minutes[ahead < -25][::6]
    task = Task.of(trace(values, rows("bolus", doses, [4] * len(doses)), rows("carbs", meals, [40] * len(meals))))
    result = backtest(task, EXPLAINABLE)
    assert result.parts["Insulin"].max() <= 0 <= result.parts["Carbs"].min()
    change = result.mgdl - task.readings.mgdl[task.tested, None]
    np.testing.assert_allclose(sum(result.parts.values()), change, atol=0.2)


def test_the_default_beats_the_baseline_and_the_bands_of_both_hold(month):
    default = backtest(month, DEFAULT)
    board = leaderboard(Moments.of(month, 2), [backtest(month, BASELINE), default])
    assert (board.model[0], board.skill[0] > 20) == ("default", True)
    assert board.held80.between(76, 84).all()
    assert board.held95.between(92.5, 97.5).all()
    assert (np.diff(default.p_low, axis=1) >= 0).all()


def test_the_shipped_model_is_small_and_holds_only_numbers():
    assert model_path().stat().st_size < 1_000_000
    with np.load(model_path(), allow_pickle=False) as stored:
        assert {stored[name].dtype for name in stored} == {np.dtype("float16")}


def test_the_networks_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    weights = [array.astype(float) for array in network.random_weights(4, rng)]
    inputs, change, low = rng.normal(size=(9, 4)), 0.3 * rng.normal(size=(9, 7)), rng.integers(2, size=(9, 7))
    fixed_error = np.abs(network.run(weights, inputs)[0] - change)

    def loss():
        said, log_size, log_odds = network.run(weights, inputs)
        sides = log_size + fixed_error * np.exp(-log_size) + 4 * (np.logaddexp(0, log_odds) - low * log_odds)
        return ((said - change) ** 2 / 2 + 0.15 * sides).sum() / 9

    slopes, before = network.gradients(weights, network.Examples(inputs, change, np.ones((9, 7)), low), 0, rng), loss()
    weights[0][1, 2] += 1e-6
    assert (loss() - before) / 1e-6 == pytest.approx(slopes[0][1, 2], rel=1e-3)
