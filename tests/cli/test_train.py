import io
from dataclasses import replace

import pandas as pd

from glucoscope.forecast import teaching
from tests.making import table_text, wander


def test_a_trained_model_can_be_used(run, cohort, monkeypatch, tmp_path):
    monkeypatch.setattr(teaching, "_QUICK_SCHEDULE", replace(teaching._QUICK_SCHEDULE, steps=40, batch=64))
    assert "Trained on 2,592 readings of 3 people" in run("train", cohort, "--quick", "-o", "own.npz").err
    (tmp_path / "other.csv").write_text(table_text(wander(3, 9)))
    monkeypatch.setenv("GLUCOSCOPE_MODEL", str(tmp_path / "own.npz"))
    assert pd.read_csv(io.StringIO(run("backtest", "other.csv", "--model", "default").out)).skill[0] > 10


def test_a_model_needs_a_folder_to_go_to(run, cohort):
    assert "There is no folder" in run("train", cohort, "-o", "nowhere/own.npz", status=1).err
