"""Simulated records of the benchmarked sizes, made once and kept in the build folder."""

from glucoscope.simulator.demo import write_table
from glucoscope.simulator.habits import Habits
from glucoscope.simulator.wearer import simulate
from tests.servers import ROOT

SIZES = {"14 days": 14, "90 days": 90, "10 years": 3650}


def record_file(days, seed=11):
    path = ROOT / "build" / "benchmarks" / f"simulated-{days}-days-{seed}.csv"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_table(simulate(Habits(f"Simulated {seed}", seed, days=days, night_low_share=0.2)), path)
    return path
