"""The cache's folders on disk. Nothing in them is more than a shortcut, so any fault is just a miss."""

import hashlib
import pickle
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import diskcache

from glucoscope.folders import DAY_S, erase, logging_failed_erasure, private
from glucoscope.jobs.versions import code_version

KEPT_FOR_S = 30 * DAY_S
DATABASE = "cache.db"

_LARGEST_BYTES = 2**31
_CHECKSUM_BYTES = hashlib.sha256().digest_size
# Waiting for the disk would be most of the cost of opening a cache. What a power cut damages fails its checksum.
_SETTINGS: dict[str, Any] = {"sqlite_synchronous": 0, "sqlite_mmap_size": 0}


@dataclass(frozen=True)
class Disk:
    """A folder for one person's or one file's answers: only removing it erases all that SQLite has written."""

    folder: Path
    is_wanted: Callable[[], bool] = lambda: True  # false once the data behind the answers have been deleted
    has_room: Callable[[int], bool] = lambda size: True
    largest_bytes: int = _LARGEST_BYTES

    def read(self, keys: Sequence[str]) -> dict[str, Any]:
        """Those that have an answer. Opening the folder takes longer than most reads."""
        if not (self.folder / DATABASE).exists():
            return {}
        try:
            with diskcache.Cache(self.folder, **_SETTINGS) as stored:
                sealed = {key: stored.get(_versioned(key)) for key in keys}
            return {key: _unseal(key, value) for key, value in sealed.items() if value is not None}
        except (sqlite3.OperationalError, diskcache.Timeout):
            return {}
        except Exception:  # a damaged database can raise anything
            self._start_afresh()
            return {}

    def write(self, answers: Mapping[str, Any]) -> None:
        sealed = {_versioned(key): _seal(key, answer) for key, answer in answers.items()}
        if not self.has_room(sum(map(len, sealed.values()))):
            return
        try:
            stored = diskcache.Cache(private(self.folder), size_limit=self.largest_bytes, **_SETTINGS)
            with stored, stored.transact():
                for key, value in sealed.items():
                    stored.set(key, value, expire=KEPT_FOR_S)
        except diskcache.Timeout:
            return
        except (OSError, sqlite3.Error):  # damaged, or the disk is full; an empty folder is the best hope for both
            self._start_afresh()

    def _start_afresh(self) -> None:
        with logging_failed_erasure():
            erase(self.folder)


def _versioned(key: str) -> str:
    return f"{code_version()}:{key}"


def _seal(key: str, answer: Any) -> bytes:
    """A zeroed block inside an array still unpickles, so every answer carries a checksum."""
    pickled = pickle.dumps(answer, pickle.HIGHEST_PROTOCOL)
    return _checksum(key, pickled) + pickled


def _unseal(key: str, sealed: bytes) -> Any:
    pickled = memoryview(sealed)[_CHECKSUM_BYTES:]
    if _checksum(key, pickled) != sealed[:_CHECKSUM_BYTES]:
        raise pickle.UnpicklingError("The checksum does not fit.")
    return pickle.loads(pickled)


def _checksum(key: str, pickled: bytes | memoryview) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(pickled)
    return digest.digest()
