"""Settings for the whole process, each of which must be made early."""

import os
import platform

_M_ARENA_MAX = -8


def one_thread_a_fit() -> None:
    """Before NumPy is imported. On busy cores, a fit with two threads can take twenty times as long."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")


def one_heap() -> None:
    """Before threads start. glibc would give each its own heap, and every heap keeps the most it ever needed."""
    if platform.libc_ver()[0] == "glibc":
        import ctypes

        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
