"""Forecasts that were made elsewhere."""

import json

import numpy as np
import pandas as pd
import pytest

import glucoscope
from glucoscope.core.kinds import Kind
from glucoscope.core.rows import join_rows
from glucoscope.readers.export import to_csv
from tests.backtest.given import backtest, fingersticks
from tests.making import at, rows, table_text, trace, wander

VALUES = wander(3, 0)


def utc(minutes):
    return f"{at(minutes):%Y-%m-%dT%H:%M:%S}Z"


def forecasts_in(read, *statuses):
    text = json.dumps([{"created_at": utc(999), "device": "phone"} | status for status in statuses])
    found = read(text, "devicestatus.json", timezone="Europe/Berlin").subjects[0].rows
    assert set(found.kind) == {Kind.FORECAST}
    return sorted((row.detail, f"{row.time:%H:%M}", row.duration_min, row.value) for row in found.itertuples())


def test_loops_curve_is_read_from_its_start_once_and_as_far_as_it_goes(read):
    short = {"loop": {"predicted": {"startDate": utc(60), "values": list(range(10, -130, -10))}}}
    assert forecasts_in(read, short, short, {"loop": {"predicted": {"startDate": utc(65), "values": "?"}}}) == [
        ("loop", "02:00", 30, -50),
        ("loop", "02:00", 60, -110),
    ]


def test_openaps_gives_the_curve_that_knows_of_food_with_its_flat_tail_put_back(read):
    run = {"deliverAt": utc(60), "predBGs": {"IOB": [90] * 30, "ZT": [80] * 30, "COB": list(range(100, 114))}}
    old_rig = {"timestamp": utc(70), "predBGs": list(range(200, 207))}
    statuses = [{"openaps": {"suggested": run, "enacted": run}}, {"openaps": {"enacted": old_rig}}]
    assert forecasts_in(read, *statuses) == [
        ("openaps", "02:00", 30, 106),
        ("openaps", "02:00", 60, 112),
        ("openaps", "02:00", 120, 113),
        ("openaps", "02:10", 30, 206),
    ]


def test_a_loop_gets_a_band_once_it_has_run_for_a_day():
    origins = np.arange(500, 858, 3)
    said = rows("forecast", 5 * origins + 2, VALUES[origins + 6] + origins % 7, duration_min=30, detail="openaps")
    made = backtest(trace(VALUES, said)).result("openaps")
    banded = 576 + np.flatnonzero(np.isfinite(made.bands()[0]).any(axis=1))
    assert 500 + 288 <= banded[0] <= 500 + 288 + 48


@pytest.fixture
def people(tmp_path):
    (tmp_path / "ann.csv").write_text(table_text(VALUES))
    return glucoscope.read(tmp_path / "ann.csv")


def table(forecast, person="ann", origins=range(600, 700)):
    columns = {"person": person, "model": "mine", "origin": at(5 * np.array(origins)), "horizon_min": 60}
    return pd.DataFrame(columns | {"forecast": forecast})


@pytest.mark.filterwarnings("ignore:.*Too good to be true")
@pytest.mark.parametrize("unit_size", [1, 18.01559])
def test_anyones_table_joins_the_chosen_models_in_either_unit(people, unit_size):
    scores = people.backtest(["ar2"], outside=table((VALUES[612:712] - 5) / unit_size)).scores()
    hour = scores.query("horizon_min == 60").set_index("model")
    assert (hour.moments.to_dict(), hour.mae["mine"]) == ({"mine": 100, "ar2": 100}, pytest.approx(5, abs=0.01))


def test_our_own_predictions_read_back_in_and_score_the_same(people, tmp_path):
    (tmp_path / "earlier.csv").write_text(to_csv(people.backtest(["ar2"]).predictions().assign(settings="person: ann")))
    scores = people.backtest(["ar2"], outside=tmp_path / "earlier.csv").scores()
    errors = scores.pivot_table(index="horizon_min", columns="model", values="rmse")
    assert len(errors) == 7
    assert errors["ar2-outside"].tolist() == pytest.approx(errors["ar2"].tolist())


def test_a_logs_forecasts_are_matched_by_the_time_to_the_next_reading():
    log = fingersticks(30)
    ours = backtest(log, "running-median").predictions()
    said = rows("forecast", (ours.origin - at(0)) / pd.Timedelta(minutes=1), ours.forecast, detail="mine")
    both = log.of("Test", join_rows([log.rows[said.columns], said.assign(duration_min=ours.horizon_min.to_numpy())]))
    tested = backtest(both)
    assert tested.result("mine").mgdl.tolist() == tested.result("running-median").mgdl.tolist()


@pytest.mark.parametrize(
    ("outside", "words"),
    [
        (table(100, person="bea"), "The table has no row whose person is “ann”."),
        (table(100, origins=range(50)), "None of its forecasts was made at a reading of the test part"),
    ],
)
def test_a_table_that_does_not_fit_says_why_and_leaves_ours(people, outside, words):
    with pytest.warns(glucoscope.GlucoscopeWarning, match=words):
        assert set(people.backtest(["ar2"], outside=outside).scores().model) == {"ar2"}


def test_a_file_of_readings_is_no_table_of_predictions(people, tmp_path):
    with pytest.raises(glucoscope.GlucoscopeError, match="is not a table of predictions"):
        people.backtest(outside=tmp_path / "ann.csv")
