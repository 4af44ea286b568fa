"""python -m tests.benchmarks [computing] [pages] [load]"""

import importlib
import sys

from glucoscope.threads import one_thread_a_fit

one_thread_a_fit()

import pandas as pd  # noqa: E402

if __name__ == "__main__":
    for name in sys.argv[1:] or ("computing", "pages", "load"):
        benchmark = importlib.import_module(f"tests.benchmarks.{name}")
        print(f"\n{benchmark.__doc__}\n{pd.DataFrame(benchmark.run()).fillna('').to_string()}", flush=True)
