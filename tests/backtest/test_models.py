import numpy as np
import pytest

from glucoscope.backtest.day_ahead import Components, DayAhead
from glucoscope.backtest.estimators.rhythm import DAY_GRID_MIN, WEEK_GRID_MIN, Rhythm
from glucoscope.backtest.model import Effect
from glucoscope.backtest.reasons import Reason, Remark
from glucoscope.backtest.replay import Moment
from glucoscope.backtest.scoring.scores import leaderboard
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from tests.backtest.given import moments, pump_days, run, split
from tests.making import record, rows, trace, wander


def test_nightscouts_fixed_coefficients():
    result = run(split(trace([100] * 28 + [140, 154])), "ar2")
    assert result.mgdl[-1, 0] == pytest.approx(140 * 1.1**1.716, abs=0.01)


def test_the_running_median_is_of_the_readings_so_far():
    assert run(split(trace(100 + np.arange(30))), "running-median").mgdl[0, 0] == 110


def test_the_smooth_autoregression_keeps_few_parameters():
    (note,) = run(split(pump_days(24)), "smooth-ar").notes
    assert 3.5 <= note.facts["parameters"] <= 6


def test_the_default_beats_the_baseline_and_the_bands_of_both_hold():
    weeks = split(pump_days(24))
    default = run(weeks, "default")
    board = leaderboard(moments(weeks, 2, run(weeks, "last-value"), default))
    assert board[0].name == "default"
    assert board[0].skill > 20
    assert all(76 < score.bands[0].held < 84 and 92.5 < score.bands[1].held < 97.5 for score in board)
    assert (np.diff(default.p_low, axis=1) >= 0).all()


def test_insulin_never_raises_and_carbs_never_lower_even_where_the_data_say_so():
    values = wander(9, 3)
    minutes = 5 * np.arange(len(values))
    ahead = np.roll(values, -12) - values
    doses = minutes[ahead > 25][::6]
    meals = minutes[ahead < -25][::6]
    contrary = split(trace(values, rows("bolus", doses, [4] * len(doses)), rows("carbs", meals, [40] * len(meals))))
    result = run(contrary, "insulin-carbs")
    assert result.parts[Effect.INSULIN].max() <= 0 <= result.parts[Effect.CARBS].min()
    np.testing.assert_allclose(sum(result.parts.values()), result.mgdl - contrary.tested.now, atol=0.2)


def test_entries_that_the_training_part_lacks_are_said_to_be_left_out():
    result = run(split(trace(wander(3, 0), rows("carbs", [4000], [50]))), "insulin-carbs")
    assert list(result.parts) == [Effect.MOMENTUM, Effect.TIME_OF_DAY]
    assert [note.remark for note in result.notes] == [Remark.NO_INSULIN, Remark.NO_CARBS]


@pytest.mark.parametrize("model", ["smooth-ar", "insulin-carbs"])
def test_a_rebound_from_a_low_is_not_carried_on_without_end(model):
    values = wander(9, 3)
    largest_rise = max((values[lag:] - values[:-lag]).max() for lag in range(1, 25))
    values[-6:] = 60, 45, 42, 50, 80, 130
    assert run(split(trace(values)), model).mgdl[-1].max() < 130 + largest_rise


def test_a_meal_far_larger_than_any_before_counts_as_the_largest_known():
    meals = np.arange(480, 9 * 1440, 480)
    since_meal = (5 * np.arange(9 * 288)) % 480
    values = 110 + 60 * np.exp(-(((since_meal - 90) / 50) ** 2)) * np.repeat(np.arange(27) % 2, 96)
    eaten = meals[::2]
    mistyped = split(trace(values + wander(9, 0, 50, 0.03) - 50, rows("carbs", eaten, [40] * (len(eaten) - 1) + [400])))
    result = run(mistyped, "insulin-carbs")
    assert result.parts[Effect.CARBS].max() > 5
    assert result.mgdl.max() < values.max() + 40


def test_prophet_finds_a_daily_wave():
    wave = split(trace(140 + 40 * np.sin(np.arange(288 * 4) * 2 * np.pi / 288)))
    result = run(wave, "prophet")
    components = Components.of(wave, result.rhythm)
    day = DayAhead.of(Moment(wave, 0), result.rhythm)
    assert np.nanmax(np.abs(result.mgdl - wave.outcomes)) < 2
    assert (components.daily_span, components.daily_peak_min) == (pytest.approx(80, abs=1), 360)
    assert (day.lowest, day.highest, day.has_gaps) == (pytest.approx(100, abs=2), pytest.approx(180, abs=2), False)


@pytest.mark.parametrize("hours", [5, 20, 70])
def test_prophet_refuses_a_training_part_that_cannot_show_a_day_twice(hours):
    assert run(split(trace(wander(3, 0)[: 12 * hours])), "prophet").error.reason is Reason.TOO_FEW_DAYS


def rhythm(of, trend=(140, 140), daily=0, weekly=None):
    return Rhythm(of.known.time[[0, -1]], np.array(trend, float), daily + np.zeros(len(DAY_GRID_MIN)), weekly)


@pytest.mark.parametrize(
    "runaway",
    [
        {"trend": (140, 900)},
        {"daily": 4000 * np.sin(DAY_GRID_MIN * 2 * np.pi / 1440)},
        {"weekly": np.linspace(-3000, 3000, len(WEEK_GRID_MIN))},
    ],
)
def test_a_curve_that_runs_to_impossible_values_is_not_shown(runaway):
    days = split(trace(wander(4, 0)))
    curve = rhythm(days, **runaway)
    for show in (lambda: Components.of(days, curve), lambda: DayAhead.of(Moment(days, 0), curve)):
        with pytest.raises(Unavailable, match="CURVE_RUNS_AWAY"):
            show()


def test_a_wave_is_shown_only_at_the_hours_that_have_fingersticks():
    mornings = split(record(rows("meter", 1440 * np.arange(30) + 480, 100 + np.arange(30))), Kind.METER)
    free_at_night = np.where(abs(DAY_GRID_MIN - 480) <= 60, 0, 900)
    components = Components.of(mornings, rhythm(mornings, daily=free_at_night))
    assert (components.daily_span, components.has_gaps) == (0, True)
    day = DayAhead.of(Moment(mornings, 0), rhythm(mornings, daily=free_at_night))
    assert day.highest == 140
    assert np.isnan(day.bands).all()  # two weeks hold only 15 of these fingersticks
