"""Python's methods on one core, in seconds. Each size runs in a process of its own, for its peak memory."""

import multiprocessing
import os
import resource
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor

import glucoscope
from tests.benchmarks.records import record_file

SIZES = {"90 days": 90, "1 year": 365, "10 years": 3650}
METHODS = {
    "summary": lambda people: people.summary(),
    "flags": lambda people: people.flags(),
    "convert": lambda people: people.convert(),
    "autocorrelation": lambda people: people.autocorrelation(),
    "outliers": lambda people: people.outliers(),
    "report": lambda people: people.report(),
    "meals": lambda people: people.meals(),
    "nights": lambda people: people.nights(),
    "triage": lambda people: people.triage(),
    "endpoints": lambda people: people.endpoints(),
    "trace": lambda people: people.trace(),
    "typical_day": lambda people: people.typical_day(),
    "backtest of the default": lambda people: people.backtest("default").scores(),
}


def peak_mb():
    in_one_mb = 1e6 if sys.platform == "darwin" else 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / in_one_mb


def seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return f"{time.process_time() - started:.3f}"


def measure(small_path, path):
    warnings.simplefilter("ignore", glucoscope.GlucoscopeWarning)
    with tempfile.TemporaryDirectory() as home:
        os.environ["GLUCOSCOPE_HOME"] = home
        for method in METHODS.values():  # so that no import is timed
            method(glucoscope.read(small_path, jobs=1))
        figures = {"read": seconds(glucoscope.read, path)}
        people = glucoscope.read(path, jobs=1)
        figures |= {name: seconds(method, people) for name, method in METHODS.items()}
    return figures | {"Peak memory (MB)": f"{peak_mb():.0f}"}


def run():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        small_path = pool.submit(record_file, 14).result()
        paths = {name: pool.submit(record_file, days).result() for name, days in SIZES.items()}
        return {name: pool.submit(measure, small_path, path).result() for name, path in paths.items()}
