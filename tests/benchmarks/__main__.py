"""python -m tests.benchmarks [NAME]..."""

import importlib
import sys

from glucoscope.threads import one_allocator, one_thread_a_fit

one_thread_a_fit()
one_allocator()

import pandas as pd  # noqa: E402

BENCHMARKS = ("reading", "computing", "commands", "routes", "cards", "starting", "pages", "load", "clinic")

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        benchmark = importlib.import_module(f"tests.benchmarks.{name}")
        table = pd.DataFrame(benchmark.run()).fillna("")
        print(f"\n{benchmark.__doc__}\n{table.to_string()}", flush=True)
