"""Bands and chances that a model or a table gives itself, and tables that are too good to be true."""

import numpy as np
import pandas as pd
import pytest

import glucoscope
from glucoscope.backtest import Forecast, Model
from glucoscope.backtest.model import SENSORS_AND_LOGS, Formula
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.scoring.too_good import is_too_good
from glucoscope.core.own_uncertainty import as_notes, in_notes
from tests.backtest.given import backtest, fingersticks, split
from tests.making import at, table_text, trace, wander

VALUES = wander(3, 0)
VALUES[650:660] = 60
ORIGINS = np.arange(600, 800)
NOW, REAL = VALUES[ORIGINS], VALUES[ORIGINS + 12]


@pytest.fixture
def people(tmp_path):
    (tmp_path / "ann.csv").write_text(table_text(VALUES))
    return glucoscope.read(tmp_path / "ann.csv")


def table(forecast=NOW, **more):
    columns = {"person": "ann", "model": "mine", "origin": at(5 * ORIGINS), "horizon_min": 60}
    return pd.DataFrame(columns | {"forecast": forecast} | more)


def score_of(people, outside):
    return people.backtest(["last-value"], outside=outside).scores().query("model == 'mine'").iloc[0]


def giving(**own):
    def forecast(task):
        stays = task.at_every_horizon(task.now)
        return Forecast(stays, **{name: make(stays) for name, make in own.items()})

    return Model("mine", "Mine", "", Formula(forecast).fit, SENSORS_AND_LOGS)


@pytest.mark.parametrize("unit_size", [1, 18.01559])
def test_a_tables_band_is_scored_as_given_where_it_has_one(people, unit_size):
    # A quarter of the bands end 5 under the real value, and the first 40 rows have none.
    high = np.where(ORIGINS % 4 == 0, REAL - 5, REAL + 5).astype(float)
    high[:40] = np.nan
    score = score_of(people, table(NOW / unit_size, low80=(high - 20) / unit_size, high80=high / unit_size))
    own = score[["own_moments80", "own_held80", "own_width80", "own_interval_score80"]].tolist()
    assert own == pytest.approx([160, 75, 20, 20 + 10 * 5 / 4], abs=0.02)
    assert score.own_moments95 == 0
    assert np.isnan([score.own_held95, score.own_brier, score.brier]).all()


def test_a_tables_chance_is_scored_as_given_where_glucose_is_not_low_yet(people):
    p_low = np.where(ORIGINS % 2, 0.3, np.nan)
    misses = [0.3 - (VALUES[origin + 1 : origin + 13].min() < 70) for origin in ORIGINS[1::2] if VALUES[origin] >= 70]
    score = score_of(people, table(p_low=p_low))
    assert min(misses) == -0.7
    assert score.own_brier == pytest.approx(np.mean(np.square(misses)))
    assert 0 < score.brier < 1


def test_chances_in_percent_are_not_scored_and_that_is_said(people):
    with pytest.warns(glucoscope.GlucoscopeWarning, match="p_low is not scored: .* from 0 to 1"):
        assert np.isnan(score_of(people, table(p_low=ORIGINS % 50)).own_brier)


def test_a_models_own_band_and_chance_stand_beside_the_calibrated_ones():
    model = giving(low95=lambda now: now - 1, high95=lambda now: now + 1, p_low=lambda now: 0 * now + 0.9)
    score = backtest(trace(VALUES), model).score("mine", 60)
    changes = VALUES[588:] - VALUES[576:-12]
    assert (score.own_bands[1].held, score.own_bands[1].width) == pytest.approx((100 * np.mean(abs(changes) <= 1), 2))
    assert score.bands[1].held > 80
    assert score.brier < score.own_brier


def test_a_logs_chance_is_of_its_next_reading():
    log = fingersticks(45)
    score = backtest(log, giving(p_low=lambda now: 0 * now + 0.2)).score("mine")
    assert score.own_brier == pytest.approx(np.mean((0.2 - (log.meter.mgdl[30:] < 70)) ** 2))
    assert np.isnan(score.time_gain_min)


@pytest.mark.parametrize("own", [{"low80": np.copy}, {"p_low": np.copy}, {"low80": np.copy, "high80": np.ravel}])
def test_half_a_band_or_a_chance_over_one_is_refused(own):
    assert backtest(trace(VALUES), giving(**own)).failures()["mine"].reason is Reason.BAD_UNCERTAINTY


def test_notes_give_back_exactly_what_was_put_in():
    given = {"low80": np.array([-3.25, np.nan, 100, np.nan]), "p_low": np.array([1e-9, 0.1 + 0.2, np.nan, np.nan])}
    np.testing.assert_equal(in_notes(pd.Series(as_notes(given))), given)


@pytest.mark.parametrize(("hours", "limit"), [(2, 0.001), (3, 0.068), (23, 0.17), (24, 0.2635), (120, 0.4165)])
def test_the_more_hours_a_table_has_the_less_luck_it_is_allowed(hours, limit):
    whole = split(trace(wander(18, 0)))
    for factor, expected in ((0.98, True), (1.02, False)):
        mgdl = np.full(whole.outcomes.shape, np.nan)
        mgdl[: 12 * hours, 4] = (whole.outcomes + factor * limit * (whole.tested.now - whole.outcomes))[: 12 * hours, 4]
        assert is_too_good(whole, mgdl) is expected


def test_a_table_that_is_too_good_is_marked_in_every_table_and_wins_nobody(people):
    forecasts = people.backtest(["last-value"], outside=table(REAL + 1))
    with pytest.warns(glucoscope.GlucoscopeWarning, match="ann: Too good to be true: mine"):
        scores, predictions, pooled = forecasts.scores(), forecasts.predictions(), forecasts.pooled()
        assert forecasts.differences().too_good.tolist() == [1, 1]
    for marked in (scores, predictions, pooled):
        assert marked.too_good.astype(bool).tolist() == (marked.model == "mine").tolist()
    assert pooled.query("horizon_min == 60").set_index("model").wins.to_dict() == {"mine": 0, "last-value": 1}
