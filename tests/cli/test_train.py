import io

import pandas as pd

from tests.making import table_text, wander


def test_a_trained_model_can_be_used(run, cohort, monkeypatch, tmp_path):
    run("train", cohort, "--quick", "-o", "own.npz")
    (tmp_path / "other.csv").write_text(table_text(wander(3, 9)))
    monkeypatch.setenv("GLUCOSCOPE_MODEL", str(tmp_path / "own.npz"))
    assert pd.read_csv(io.StringIO(run("backtest", "other.csv", "--model", "default").out)).skill[0] > 10
