"""Whole commands on many files, in seconds (and processor seconds), each beside what it is measured against."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.records import record_file, write_patients
from tests.servers import GLUCOSCOPE

WEEK_FILES = 600
OVERLAPPING_EXPORTS = 300
EXPORT_DAYS = 14
PEOPLE = 2000
PEOPLES_DAYS = 3
REPEATS = 2
PANDAS_READS = """
import pathlib, sys, pandas
for path in pathlib.Path(sys.argv[1]).iterdir():
    pandas.read_csv(path, parse_dates=["time"])
"""


def seconds(home, *command, repeats=REPEATS):
    """By the clock, and of the processor."""
    environment = os.environ | {"GLUCOSCOPE_HOME": str(home)}
    times = []
    for _ in range(repeats):
        started = _clocks()
        subprocess.run(list(map(str, command)), env=environment, check=True, capture_output=True)
        times.append(_clocks() - started)
    return np.min(times, axis=0)


def _clocks():
    return np.array([time.perf_counter(), os.times().children_user + os.times().children_system])


def write_windows(folder, count, days, apart_days):
    """Stretches of the ten-year record, as a general table each."""
    rows = pd.read_csv(record_file(3650), parse_dates=["time"], low_memory=False).query("kind == 'sensor'")
    readings = rows.set_index("time").value.rename("glucose (mg/dL)")
    folder.mkdir()
    for number, first_day in enumerate(apart_days * np.arange(count)):
        start = readings.index[0] + pd.Timedelta(days=first_day)
        readings[start : start + pd.Timedelta(days=days)].to_csv(folder / f"{number}.csv")
    return readings[: start + pd.Timedelta(days=days)]


def compared(ours, theirs):
    figures = {"Ours": ours, "Against": theirs, "Ratio": ours / theirs}
    return {name: f"{clock:.2f} ({processor:.2f})" for name, (clock, processor) in figures.items()}


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        home = folder / "home"
        write_windows(folder / "weeks", WEEK_FILES, days=7, apart_days=6)
        whole = write_windows(folder / "exports", OVERLAPPING_EXPORTS, days=EXPORT_DAYS, apart_days=7)
        whole.to_csv(folder / "whole.csv")
        seconds(home, *GLUCOSCOPE, "import", folder / "exports", "--to", "Many", repeats=1)
        seconds(home, *GLUCOSCOPE, "import", folder / "whole.csv", "--to", "One", repeats=1)
        write_patients(folder / "people", PEOPLE, PEOPLES_DAYS)
        pandas_on_people = seconds(home, sys.executable, "-c", PANDAS_READS, folder / "people")
        figures = {
            f"import of {PEOPLE:,} people, against pandas reading their files": compared(
                seconds(folder / "clinic", *GLUCOSCOPE, "import", folder / "people", repeats=1), pandas_on_people
            ),
            "Their first triage, against the same": compared(
                seconds(folder / "clinic", *GLUCOSCOPE, "triage", "--library", repeats=1), pandas_on_people
            ),
            f"summary of {WEEK_FILES} one-week files, against pandas reading them": compared(
                seconds(home, *GLUCOSCOPE, "summary", folder / "weeks"),
                seconds(home, sys.executable, "-c", PANDAS_READS, folder / "weeks"),
            ),
            f"A stored person of {OVERLAPPING_EXPORTS} exports, against one file": compared(
                seconds(home, *GLUCOSCOPE, "autocorrelation", "--person", "Many"),
                seconds(home, *GLUCOSCOPE, "autocorrelation", "--person", "One"),
            ),
            "--help, against starting Python": compared(
                seconds(home, *GLUCOSCOPE, "--help"),
                seconds(home, sys.executable, "-c", ""),
            ),
        }
    return pd.DataFrame(figures).T
