"""Erasing what a killed run left, and old caches. Only folders that Glucoscope made are ever touched."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from glucoscope.folders import erase, idle_s, logging_failed_erasure, our_folders
from glucoscope.jobs.caching import erase_cache
from glucoscope.jobs.disk import DATABASE, KEPT_FOR_S
from glucoscope.jobs.scratch import abandoned_scratch

RESTORING = "restoring"  # in the home, where a backup is unpacked
RESTORING_LOCK = "restoring.lock"

# For each parent folder: the names that we give to caches in it, and how long such a cache may lie unused.
_LIFETIMES = (
    ("cache", r"p[0-9a-f]{12}|f[0-9a-f]{24}|(demo|clinic)-[a-z0-9-]+|people", KEPT_FOR_S),
    # Earlier releases left these behind for files that were only opened.
    ("cache", r"o[0-9a-f]{12}", 0),
    ("runs", r"r[0-9a-f]{12}", 0),
)


def erase_leftovers(workspace_folder: Path) -> None:
    for parent, names, lifetime_s in _LIFETIMES:
        for folder in our_folders(workspace_folder / parent, names, DATABASE):
            with suppress(FileNotFoundError), logging_failed_erasure():  # another process may be tidying too
                if idle_s(folder) >= lifetime_s:
                    erase_cache(folder)
    if (workspace_folder / RESTORING).exists():
        with suppress(Timeout), logging_failed_erasure(), FileLock(workspace_folder / RESTORING_LOCK, timeout=0):
            erase(workspace_folder / RESTORING)
    for folder in abandoned_scratch():
        with logging_failed_erasure():
            erase(folder)
