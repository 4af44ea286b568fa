"""Every model on a folder of real people: python -m tests.benchmarks.accuracy FOLDER"""

import io
import subprocess
import sys

import pandas as pd

from tests.servers import GLUCOSCOPE, ROOT

if __name__ == "__main__":
    printed = subprocess.check_output([*GLUCOSCOPE, "backtest", *sys.argv[1:]], cwd=ROOT, text=True)
    scores = pd.read_csv(io.StringIO(printed), dtype={"horizon_min": str}).query("horizon_min in ('30', '60', 'next')")
    scores["ratio"] = 1 - scores.skill / 100
    figures = {"ratio": "mean", "rmse": "mean", "mae": "mean", "zone_a": "mean", "person": "size"}
    table = scores.groupby(["horizon_min", "model"]).agg(figures | dict.fromkeys(("held80", "held95"), ("min", "max")))
    print(table.round(3).to_string())
