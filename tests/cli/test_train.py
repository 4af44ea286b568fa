import io
from dataclasses import replace

import pandas as pd

from glucoscope.backtest.training import forecasts
from tests.making import table_text, wander


def test_a_trained_model_can_be_used(run, cohort, monkeypatch, tmp_path):
    brief = replace(forecasts.DESIGN.schedule, steps=400, batch=64)
    monkeypatch.setattr(forecasts, "DESIGN", replace(forecasts.DESIGN, members=2, schedule=brief))
    said = run(
        "train", cohort / "person-0.csv", "--hold-out-third", cohort / "person-1.csv", "--quick", "-o", "own.npz"
    )
    assert "Trained on 1,440 readings of 2 people" in said.err
    (tmp_path / "other.csv").write_text(table_text(wander(3, 9)))
    monkeypatch.setenv("GLUCOSCOPE_MODEL", str(tmp_path / "own.npz"))
    assert pd.read_csv(io.StringIO(run("backtest", "other.csv", "--model", "default").out)).skill[0] > 10


def test_a_model_needs_a_folder_to_go_to(run, cohort):
    assert "There is no folder" in run("train", cohort, "-o", "nowhere/own.npz", status=1).err
