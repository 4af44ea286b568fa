from dataclasses import replace

import numpy as np
import pytest

from glucoscope.backtest.calibration.situations import Situation
from glucoscope.backtest.scoring.agreement import Distributions
from glucoscope.backtest.scoring.grids import GRIDS, ZONES, clarke, dts, parkes
from glucoscope.backtest.scoring.low_warnings import ChanceBin, LowRisk
from glucoscope.backtest.scoring.scores import leaderboard
from glucoscope.backtest.scoring.slices import SliceBy, band_by_situation, by_slice, worst_misses
from glucoscope.backtest.split import SensorSplit
from glucoscope.backtest.verdict import verdict
from glucoscope.core.errors import Unavailable
from tests.backtest.given import moments, off_by, split
from tests.making import rows, trace, wander


def test_the_scores_of_a_known_error():
    zigzag = split(trace([100, 200] * 30))
    (score,) = leaderboard(moments(zigzag, 0, off_by(zigzag, 10)))
    assert score.columns() == pytest.approx(
        {
            "moments": 19,
            "rmse": 10,
            "mae": 10,
            "mard": (10 * 5 + 9 * 10) / 19,
            "skill": 90,
            "held80": 0,
            "width80": 10,
            "held95": 100,
            "width95": 30,
            "zone_a": 100,
            "interval_score80": 10 + 2 / 0.2 * 5,
            "interval_score95": 30,
            "bias": 10,
            "grmse": 10,
            "time_gain_min": 5,
            **{f"own_moments{level}": 0 for level in (80, 95)},
            **{f"own_{name}{level}": np.nan for name in ("held", "width", "interval_score") for level in (80, 95)},
            "brier": np.nan,
            "own_brier": np.nan,
            "too_good": False,
        },
        nan_ok=True,
    )


def test_a_moment_whose_outcome_lies_in_a_gap_is_not_scored():
    values = np.full(90, 100.0)
    values[80] = np.nan
    gapped = SensorSplit(trace(values), 60)
    assert len(moments(gapped, 0, off_by(gapped, 0))) == 27


def test_models_are_scored_only_on_the_moments_that_all_of_them_have():
    day = split(trace(wander(3, 0)))
    early = np.arange(288) < 100
    partly = off_by(day, np.where(early, 3, np.nan), "partly")
    shared = moments(day, 0, off_by(day, np.where(early, 2, 50), "always"), partly, off_by(day, np.nan, "never"))
    assert [(score.name, score.moments, score.rmse) for score in leaderboard(shared)] == [
        ("always", 100, 2),
        ("partly", 100, 3),
    ]
    assert shared.unshared == 187
    with pytest.raises(Unavailable, match="TOO_FEW_SHARED_MOMENTS"):
        moments(day, 0, partly, off_by(day, np.where(early, np.nan, 1), "later"))


@pytest.mark.parametrize(
    ("real", "said", "zones"),
    [
        (100, 120, "AAA"),
        (100, 135, "BBB"),
        (50, 60, "AAA"),
        (100, 220, "CCC"),
        (50, 150, "DDD"),
        (300, 120, "DCC"),
        (20, 300, "EEE"),
        (300, 40, "EDE"),
    ],
)
def test_clarke_parkes_and_dts_zones(real, said, zones):
    assert "".join(ZONES[grid(np.array([real]), np.array([said]))[0]] for grid in (clarke, parkes, dts)) == zones


def test_the_dts_borders_follow_its_published_risk():
    real, said = np.random.default_rng(0).uniform(20, 600, (2, 2000))
    log_ratio = np.log(np.maximum(said, 50) / np.maximum(real, 50))
    risk = np.where(log_ratio > 0, 2.75 * log_ratio, -2.25 * log_ratio)
    off_the_borders = np.abs(risk % 1 - 0.5) > 0.03
    expected = np.searchsorted([0.5, 1.5, 2.5, 3.5], risk)
    assert (dts(real, said) == expected)[off_the_borders].all()


def test_every_zone_of_every_grid_has_its_letter():
    assert all({letter for letter, _, _ in grid.letters} == set(ZONES) for grid in GRIDS.values())


def test_a_lead_that_rests_on_one_day_may_be_chance():
    days = split(trace(wander(24, 0)))
    day = np.arange(len(days.outcomes)) // 288
    steady = off_by(days, 5, "steady")
    close = verdict(moments(days, 2, off_by(days, np.where(day == 3, 20, 4), "unlucky"), steady))
    assert (close.best, close.over_last_value.is_clear, close.over_runner_up.is_clear) == ("steady", True, False)
    lead = verdict(moments(days, 2, off_by(days, 8, "worse"), steady)).over_runner_up
    assert (lead.percent, lead.is_clear) == (pytest.approx(37.5), True)


def test_the_worst_misses_are_separate_events():
    day = split(trace(wander(3, 0)))
    errors = np.ones(288)
    errors[[50, 51, 200]] = 90, 80, 70
    result = off_by(day, errors)
    assert [miss.error for miss in worst_misses(moments(day, 0, result), result)][:3] == [90, 70, 1]


def test_errors_and_bands_by_kind_of_moment():
    values = np.full(864, 120.0)
    values[776:800] = 300
    day = split(trace(values, rows("carbs", [2 * 1440 + 720], [40])))
    hour = np.arange(288) // 12
    result = off_by(day, np.select([hour < 3, hour == 12], [4, 30], 1))
    scored = moments(day, 0, result)
    assert by_slice(scored, SliceBy.MEAL).rmse["model"][0] == 30
    assert by_slice(scored, SliceBy.HOUR).worst("model") == (12, pytest.approx(((900 + 2) / 3) ** 0.5))
    assert list(by_slice(scored, SliceBy.RANGE).rmse["model"]) == [1, 3]
    assert {kind: (band.moments, band.held) for kind, band in band_by_situation(scored, result).items()} == {
        Situation.NIGHT: (72, 100),
        Situation.AFTER_MEAL: (24, 50),
        Situation.VERY_HIGH: (24, 100),
    }


def test_slices_that_the_data_cannot_fill_are_refused():
    short = split(trace(wander(1, 0)[:24]))
    scored = moments(short, 0, off_by(short, 1))
    with pytest.raises(Unavailable, match="NO_MEALS"):
        by_slice(scored, SliceBy.MEAL)
    with pytest.raises(Unavailable, match="NO_LARGE_SLICE"):
        by_slice(scored, SliceBy.HOUR)


def test_the_real_values_in_another_order_look_like_the_real_values():
    day = split(trace(wander(3, 0)))
    exact = off_by(day, 0)
    scored = moments(day, 0, exact)
    shuffled = replace(exact, mgdl=np.vstack([exact.mgdl[:287][::-1], exact.mgdl[287:]]))
    assert Distributions.of(scored, shuffled).p_value == 1
    assert Distributions.of(scored, off_by(day, 40)).differ


def low_risk(chosen):
    values = np.full(864, 100.0)
    values[676:680] = values[776:780] = 60
    chance = np.zeros((288, 7))
    chance[96:100] = 0.5
    chance[20:23] = 0.3
    return LowRisk.of(split(trace(values)), chance, 2, chosen)


def test_warned_missed_and_false_warnings():
    risk = low_risk(np.ones(288, bool))
    warnings = risk.warnings(25)
    assert (warnings.lows, warnings.warned, warnings.median_lead_min, warnings.false_a_day) == (2, 1, 20, 1)
    assert risk.warnings(40).false_a_day == 0
    assert risk.reliability() == [ChanceBin(0, pytest.approx(100 * 8 / 273), 273)]


def test_a_low_just_inside_the_period_is_warned_of_from_before_it():
    warnings = low_risk(np.arange(288) >= 100).warnings(25)
    assert (warnings.lows, warnings.warned, warnings.false_a_day) == (2, 1, 0)
