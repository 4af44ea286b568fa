"""Settings for the whole process, each of which must be made early."""

import gc
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# On busy cores, a fit with two threads can take twenty times as long.
ONE_THREAD_A_FIT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# Arrow's own allocator keeps what a large file's cells took, where NumPy cannot use it.
ONE_ALLOCATOR = {"ARROW_DEFAULT_MEMORY_POOL": "system"}

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_TURN_S = 0.0005
_M_ARENA_MAX = -8  # mallopt's name for the number of heaps


def one_thread_a_fit() -> None:
    """Before NumPy is imported."""
    for name, value in ONE_THREAD_A_FIT.items():
        os.environ.setdefault(name, value)


def one_allocator() -> None:
    """Before Arrow is imported."""
    for name, value in ONE_ALLOCATOR.items():
        os.environ.setdefault(name, value)


def collect_seldom() -> None:
    """Before the large imports, a fifth of whose time would go to looking for garbage."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def collecting_nothing() -> Iterator[None]:
    """For making the app, nearly all of which is kept."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def take_short_turns() -> None:
    """For a server. A thread gives way at each call to SQLite, and by default then waits 5 ms for one that computes."""
    sys.setswitchinterval(_TURN_S)


def one_heap() -> None:
    """Before threads start. glibc would give each its own heap, and every heap keeps the most it ever needed."""
    library, _version = platform.libc_ver()
    if library == "glibc":
        import ctypes

        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
