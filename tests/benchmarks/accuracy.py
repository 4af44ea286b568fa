"""Every model on a folder of real people: python -m tests.benchmarks.accuracy FOLDER [OPTION]..."""

import io
import subprocess
import sys

import pandas as pd

from tests.servers import GLUCOSCOPE, ROOT

FIGURES = {
    "person": "size",
    "ratio": ("mean", "max"),
    "rmse": "mean",
    "mae": "mean",
    "zone_a": "mean",
    "interval_score80": "mean",
    "held80": ("min", "max"),
    "held95": ("min", "max"),
}

if __name__ == "__main__":
    printed = subprocess.check_output([*GLUCOSCOPE, "backtest", *sys.argv[1:]], cwd=ROOT, text=True)
    scores = pd.read_csv(io.StringIO(printed), dtype={"horizon_min": str})
    scores = scores[scores.horizon_min.isin(["30", "60", "next"])]
    scores["ratio"] = 1 - scores.skill / 100
    print(scores.groupby(["horizon_min", "model"]).agg(FIGURES).round(3).to_string())
