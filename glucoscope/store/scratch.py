"""A job's temporary files. Prophet writes its input readings to disk, and a killed job cannot clean up after itself.

Each job works in a folder beside its person's cache, named after its process, so that it can be found and removed.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from glucoscope.store.folders import erase, private


@contextmanager
def scratch_folder(cache_folder: Path) -> Iterator[None]:
    sweep(cache_folder.parent)
    process = psutil.Process()
    folder = private(cache_folder.with_name(f"{cache_folder.name}.job.{process.pid}.{round(process.create_time())}"))
    tempfile.tempdir = str(folder)
    try:
        yield
    finally:
        tempfile.tempdir = None
        erase(folder)


def sweep(caches: Path) -> None:
    for folder in caches.glob("*.job.*"):
        if _owner(folder) is None:
            erase(folder)


def stop_jobs(cache_folder: Path) -> None:
    """A job left running would write a deleted person's results back."""
    for folder in cache_folder.parent.glob(f"{cache_folder.name}.job.*"):
        if (process := _owner(folder)) and process != psutil.Process():
            with suppress(psutil.Error):
                for each in (*process.children(recursive=True), process):
                    each.kill()
                process.wait(2)
        erase(folder)


def _owner(folder: Path) -> psutil.Process | None:
    """The start time tells the job from a later process that was given its number."""
    with suppress(psutil.Error, ValueError):
        pid, started = map(int, folder.name.split(".")[-2:])
        process = psutil.Process(pid)
        if abs(process.create_time() - started) < 2 and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None
