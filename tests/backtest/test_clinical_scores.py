"""Bias, the glucose-specific RMSE and time gain."""

import numpy as np
import pytest

from glucoscope.backtest.scoring.glucose_rmse import glucose_rmse
from glucoscope.backtest.scoring.scores import score_of
from tests.backtest.given import moments, off_by, split
from tests.making import trace, wander


# A quarter of the way up, the paper's step is -1/32 + 1/8 - 1/2 + 1/2 = 3/32, and three quarters up it is 29/32.
@pytest.mark.parametrize(
    ("real", "forecast", "penalty"),
    [
        *((120, 40, 1), (120, 300, 1), (85, 200, 1), (155, 50, 1), (50, 30, 1), (300, 380, 1)),
        *((55, 65, 2.5), (70, 100, 1.75), (50, 55, 1.75), (77.5, 100, 1 + 1.5 * 3 / 32)),
        *((255, 235, 2), (205, 100, 1.5), (300, 290, 1.5), (230, 225, 1 + 29 / 32 * 3 / 32)),
    ],
)
def test_only_missed_lows_and_missed_highs_weigh_more(real, forecast, penalty):
    expected = np.sqrt(penalty * (forecast - real) ** 2 / 2)
    assert glucose_rmse(np.array([real, 100]), np.array([forecast, 100])) == pytest.approx(expected)


def test_bias_is_above_zero_for_forecasts_that_are_too_high():
    whole = split(trace(np.full(90, 50.0)))
    result = off_by(whole, np.tile([20, -10], 15))
    score = score_of(moments(whole, 2, result), result)
    assert (score.bias, score.glucose_rmse) == pytest.approx((5, np.sqrt((2.5 * 400 + 100) / 2)))


@pytest.mark.parametrize(("step", "gain_min"), [(5, 0), (5, 20), (5, 60), (15, 45), (1, 35)])
def test_time_gain_is_how_far_ahead_the_forecasts_really_are_also_across_a_gap(step, gain_min):
    values = wander(3, 0)
    with_gap = np.where(np.arange(len(values)) // 30 == 24, np.nan, values)
    whole = split(trace(with_gap, step=step))
    column = whole.horizons_min.index(60)
    shown = np.take(
        values, (whole.tested.time - whole.readings.time[0]).astype(int) // 60 // step + gain_min // step, mode="clip"
    )
    result = off_by(whole, shown - np.nan_to_num(whole.outcomes[:, column]))
    assert score_of(moments(whole, column, result), result).time_gain_min == gain_min
