"""The calculations on one core, in seconds. Each size runs in a process of its own, for its peak memory."""

import multiprocessing
import resource
import subprocess
import sys
import timeit
from concurrent.futures import ProcessPoolExecutor

from glucoscope.analysis.metrics import summary
from glucoscope.forecast.backtest import backtest
from glucoscope.forecast.ladder import DEFAULT, LADDER
from glucoscope.forecast.task import Task
from glucoscope.model.record import Record
from glucoscope.quality.flags import find_flags
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.readers.paths import assemble
from tests.benchmarks.records import SIZES, record_file
from tests.servers import GLUCOSCOPE, ROOT


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def seconds(work, repeats):
    return f"{min(timeit.repeat(work, 'gc.enable()', number=1, repeat=repeats)):.3f}"


def measure(path, days):
    def load():
        return assemble("Simulated", read_file(path, Answers()).subjects)

    found = {"Import": seconds(load, 2), "Peak memory of the import (MB)": f"{peak_mb():.0f}"}
    rows = load().rows
    # A new Record each time, so that nothing it has worked out is used again.
    found["All metrics"] = seconds(lambda: summary(Record("", rows)), 5)
    found["Flags"] = seconds(lambda: find_flags(Record("", rows)), 5)
    found["Default backtest"] = seconds(lambda: backtest(Task.of(Record("", rows)), DEFAULT), 2)
    found["Peak memory in all (MB)"] = f"{peak_mb():.0f}"
    if days == 90:
        found["The whole ladder"] = seconds(lambda: [backtest(Task.of(Record("", rows)), each) for each in LADDER], 1)
        found["--help"] = seconds(lambda: subprocess.check_output([*GLUCOSCOPE, "--help"], cwd=ROOT), 5)
    return found


def run():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        paths = {days: pool.submit(record_file, days).result() for days in SIZES.values()}
        return {name: pool.submit(measure, paths[days], days).result() for name, days in SIZES.items()}
