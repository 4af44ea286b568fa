from dataclasses import replace

import numpy as np
import pytest

import glucoscope
from glucoscope.cohort.pooled import PooledScore, pooled, standing_table, standings_in
from tests.backtest.given import backtest, fingersticks, rule
from tests.making import trace, wander


def standings(**ratios_by_model):
    return standing_table(
        PooledScore(f"id{number}", f"P{number}", model, model, 60, ratio, lows=4, warned=3, false_warnings=5, days=10)
        for model, ratios in ratios_by_model.items()
        for number, ratio in enumerate(ratios)
    )


def test_each_person_counts_once_and_the_best_model_comes_first():
    uneven, steady = pooled(standings(steady=[0.9] * 4, uneven=[0.6, 0.7, 0.8, 1.1])).to_dict("records")
    assert [uneven[key] for key in ("model", "people", "wins", "worst", "worst_person")] == ["uneven", 4, 3, 1.1, "P3"]
    assert [uneven[key] for key in ("lows", "lows_warned", "false_warnings_a_day")] == [16, 12, 0.5]
    assert 0.6 < uneven["low95"] < uneven["ratio"] == pytest.approx(0.8)
    assert (steady["wins"], steady["low95"], steady["high95"]) == (1, pytest.approx(0.9), pytest.approx(0.9))


def test_the_interval_is_that_of_a_mean():
    ratios = np.random.default_rng(1).normal(0.8, 0.05, 100)
    row = pooled(standings(model=ratios)).iloc[0]
    assert row.high95 - row.low95 == pytest.approx(2 * 1.96 * ratios.std() / 10, rel=0.1)


def test_groups_are_pooled_apart_and_two_people_get_no_interval():
    table = pooled(standings(model=[0.6, 0.8, 1.0]), {"id0": "pump", "id1": "pump"}).set_index("group")
    assert table.ratio.to_dict() == {"": 1.0, "pump": pytest.approx(0.7)}
    assert table.low95.isna().all()


def test_any_model_warns_of_a_low_by_its_band():
    values = wander(3, 0, 130, 0.05)
    values[700:706] = 60
    record = trace(values)
    seer = rule("seer", lambda task: np.nan_to_num(task.outcomes_in(task.readings), nan=130))
    seer = replace(seer, is_table=True)  # a model that can be asked again would be refused
    found = {s.model: s for s in standings_in(backtest(record, seer, "last-value")) if s.horizon_min == 30}
    assert [(standing.lows, standing.warned) for standing in found.values()] == [(1, 1), (1, 0)]
    assert (found["seer"].ratio, found["last-value"].ratio) == (0, pytest.approx(1))


def test_logs_are_pooled_at_their_next_reading_and_count_no_warnings():
    table = standing_table([*standings_in(backtest(fingersticks(30), "running-median"))])
    row = pooled(table).iloc[0]
    assert (row.horizon_min, np.isnan(row.lows)) == ("next", True)


@pytest.mark.filterwarnings("ignore::glucoscope.GlucoscopeWarning")
def test_python_pools_the_same_scores(cohort):
    forecasts = glucoscope.read(cohort).backtest(["ar2"])
    ratios = 1 - forecasts.scores().query("horizon_min == 60").skill / 100
    assert forecasts.pooled().query("horizon_min == 60").ratio.item() == pytest.approx(ratios.mean())
    groups = forecasts.pooled(by={"person-0": "a", "person-1": "a", "person-2": "b"}).query("horizon_min == 60")
    assert groups.ratio.tolist() == pytest.approx([ratios[:2].mean(), ratios.iloc[2]])
