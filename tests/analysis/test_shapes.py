import numpy as np
import pandas as pd
import pytest
from scipy import stats

from glucoscope.analysis.absorption import CARB_CURVES, INSULIN_CURVES, on_board
from glucoscope.analysis.autocorrelation import Lags, autocorrelation, pairs_at
from glucoscope.analysis.distribution import distribution
from glucoscope.analysis.logbook import by_slot, slotted
from glucoscope.analysis.meals import meal_responses
from glucoscope.analysis.metrics import Metrics
from glucoscope.analysis.profile import profile
from glucoscope.analysis.rates import occasions, update
from glucoscope.analysis.soundness import file_findings
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.limits import STANDARD
from glucoscope.model.units import Unit
from tests.making import record, rows, trace, wander


@pytest.mark.parametrize(("series", "change"), [("levels", np.positive), ("logs", np.log), ("changes", pd.Series.diff)])
def test_autocorrelation_is_pearsons_over_pairs_made_by_time(series, change):
    values = wander(30, 2)
    values[500:640] = values[::17] = np.nan
    sensor, lags = trace(values).sensor, Lags(5, 900, (-2, 2))
    curve = autocorrelation(sensor, lags, series)
    for lag in (1, 30, 288, 900):
        expected = change(pd.Series(values)).autocorr(lag)
        assert curve.r[lag - 1] == pytest.approx(expected, abs=1e-6)
        pairs = pairs_at(sensor, lags, lag, series)
        assert (pairs.r, len(pairs.now)) == (pytest.approx(expected), curve.pairs[lag - 1])


@pytest.mark.parametrize("logarithmic", [False, True])
def test_the_histogram_holds_everything_and_the_skewness_is_scipys(logarithmic):
    values = wander(10, 4)
    found = distribution(trace(values).sensor, logarithmic, Unit.MGDL)
    widths = np.diff(np.log(found.edges) if logarithmic else found.edges)
    assert found.percent @ widths / widths.mean() == pytest.approx(100)
    assert found.skewness == pytest.approx(stats.skew(np.log(values) if logarithmic else values), abs=0.002)


def test_the_profile_gives_the_percentiles_of_the_days():
    sensor = trace(np.repeat(100 + 2 * np.arange(21), 288)).sensor
    assert profile(sensor).mgdl[:, 10].tolist() == pytest.approx([102, 110, 120, 130, 138])
    assert profile(sensor, "weekends").days == 6
    with pytest.raises(TooLittleDataError):
        profile(trace([100] * 288).sensor)


def test_three_in_ten_on_a_grid_and_as_a_prior():
    belief = update(3, 10, grid=np.linspace(0, 1, 11))
    assert belief.mode == pytest.approx(0.3)
    assert belief.posterior[5] / belief.posterior[1] == pytest.approx(2.04, abs=0.005)
    twice = update(4, 12, update(3, 10).posterior)
    assert twice.interval == pytest.approx(stats.beta(8, 16).ppf([0.025, 0.975]), abs=0.003)


def test_a_night_without_readings_is_not_a_night_without_a_low():
    days = np.full((3, 288), 100.0)
    days[0, 30:34], days[1, :60], days[2, 100:110] = 60, np.nan, 60
    assert occasions(trace(days.ravel()).sensor, "night-low", STANDARD).tolist() == [True, False]


def test_a_meals_rise_and_time_to_peak():
    day = 100 + np.interp(np.arange(0, 1440, 5), [480, 540, 660], [0, 70, 0])
    eaten = trace(np.tile(day, 4), rows("carbs", 480 + 1440 * np.arange(4), [50] * 4))
    (meal,) = meal_responses(eaten, eaten.span).responses
    assert (meal.name, meal.count, meal.rise_mgdl, meal.peak_min) == ("Breakfast", 4, 70, 60)


@pytest.mark.parametrize("curve", [*CARB_CURVES, *(curve for own in INSULIN_CURVES.values() for curve in own)])
def test_a_curve_rises_from_nothing_to_everything(curve):
    absorbed = curve.absorbed(np.linspace(0, curve.duration_min, 200))
    assert absorbed[[0, -1]].tolist() == pytest.approx([0, 1], abs=1e-9)
    assert np.diff(absorbed).min() >= -1e-12


def test_rapid_insulin_peaks_at_75_minutes_and_nothing_is_on_board_before_it_is_taken():
    assert np.diff(INSULIN_CURVES["rapid"][0].absorbed(np.arange(361))).argmax() in (74, 75)
    insulin, carbs = on_board(trace([100] * 99, rows("bolus", [10], [4])), np.array([5, 10, 370]))
    assert (insulin.tolist(), carbs) == (pytest.approx([0, 4, 0]), None)


def test_a_named_meal_slot_wins_over_the_clock():
    log = record(rows("meter", [420, 800], [60, 200]), rows("meter", [700], [100], detail="before breakfast"))
    found = by_slot(slotted(log, log.span), STANDARD)
    assert found.reset_index().values.tolist() == [["Breakfast", 2, 80, 1, 0], ["Lunch", 1, 200, 0, 1]]


def test_whole_file_findings():
    real, minutes = wander(3, 5) + np.random.default_rng(0).integers(-2, 3, 864), 5 * np.arange(864)
    mixed = record(rows("sensor", minutes, real), rows("sensor", minutes + 2, real + 80))
    files = {
        "interpolated": trace(np.interp(minutes, minutes[::3], real[::3])),
        "recorded_twice": record(rows("sensor", minutes, real), rows("sensor", minutes + 1, real)),
        "interleaved": mixed,
    }
    assert file_findings(trace(real).sensor) == []
    for kind, odd in files.items():
        assert [finding.kind for finding in file_findings(odd.sensor)] == [kind]
    with pytest.raises(TooLittleDataError, match="never averaged"):
        Metrics.of(mixed, mixed.span)
