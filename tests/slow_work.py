"""Functions for jobs, in a module that a worker can import."""

import os
import tempfile
import time
from pathlib import Path


def square_where(number):
    return number**2, os.getpid()


def wait_for(gate, started):
    """Leaves a temporary file, as Prophet does."""
    _, temporary = tempfile.mkstemp()
    Path(f"{started}.part").write_text(f"{os.getpid()}\n{temporary}")
    Path(f"{started}.part").replace(started)
    while not Path(gate).exists():
        time.sleep(0.02)
    return "through"


def die():
    os._exit(1)


def fail():
    raise ValueError("Anna had 54 mg/dL")


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
