"""Simulated records of the benchmarked sizes, made once and kept in the build folder."""

import pandas as pd

from glucoscope.simulator.demo import write_table
from glucoscope.simulator.habits import Habits
from glucoscope.simulator.wearer import simulate
from tests.servers import ROOT

SIZES = {"14 days": 14, "90 days": 90, "10 years": 3650}
READINGS_A_DAY = 288
PATIENTS_APART_READINGS = 10


def record_file(days, seed=11):
    path = ROOT / "build" / "benchmarks" / f"simulated-{days}-days-{seed}.csv"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_table(simulate(Habits(f"Simulated {seed}", seed, days=days, night_low_share=0.2)), path)
    return path


def write_patients(folder, count, days):
    """A file each, all of the same dates. Each has another stretch of one simulated record's readings."""
    values = pd.read_csv(record_file(90), low_memory=False).query("kind == 'sensor'").value.astype(int).tolist()
    times = pd.date_range("2025-03-01", periods=days * READINGS_A_DAY, freq="5min").astype(str).tolist()
    folder.mkdir(parents=True)
    for number in range(count):
        own = values[number * PATIENTS_APART_READINGS :]
        rows = [f"{time},{value}\n" for time, value in zip(times, own, strict=False)]
        (folder / f"Patient {number:04}.csv").write_text("".join(["time,glucose (mg/dL)\n", *rows]))
