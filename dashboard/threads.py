"""Must run before NumPy or XGBoost is imported."""

import os


def one_thread_a_fit() -> None:
    """On busy cores, a fit with two threads can take twenty times as long. People are worked on in parallel instead."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
