"""Cached answers. Nothing in here is more than a shortcut, so any fault is just a miss."""

import hashlib
import pickle
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import diskcache

from glucoscope.jobs import memory
from glucoscope.jobs.caching import MemoryCache
from glucoscope.jobs.versions import code_version
from glucoscope.storage.folders import DAY_S, erase, logging_failed_erasure, private
from glucoscope.storage.space import UNLIMITED, Space

Answer = TypeVar("Answer")

KEPT_FOR_S = 30 * DAY_S
DATABASE = "cache.db"

_LARGEST_BYTES = 2**31
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def _always() -> bool:
    return True


@dataclass(frozen=True)
class Disk:
    """A folder for one person's or one file's answers: only removing it erases all that SQLite has written."""

    folder: Path
    is_wanted: Callable[[], bool] = _always  # false once the data behind the answers have been deleted
    space: Space = UNLIMITED
    kept_for_s: int = KEPT_FOR_S
    largest_bytes: int = _LARGEST_BYTES

    def read(self, key: str) -> Any:
        if not (self.folder / DATABASE).exists():
            return None
        try:
            with diskcache.Cache(self.folder) as stored:
                sealed = stored.get(_versioned(key))
            return None if sealed is None else _unseal(key, sealed)
        except (sqlite3.OperationalError, diskcache.Timeout):
            return None
        except Exception:  # a damaged database can raise anything
            self._start_afresh()
            return None

    def write(self, answers: Mapping[str, Any]) -> None:
        sealed = {_versioned(key): _seal(key, answer) for key, answer in answers.items()}
        if not self.space.has_room(sum(map(len, sealed.values()))):
            return
        try:
            with diskcache.Cache(private(self.folder), size_limit=self.largest_bytes) as stored, stored.transact():
                for key, value in sealed.items():
                    stored.set(key, value, expire=self.kept_for_s)
        except diskcache.Timeout:
            return
        except (OSError, sqlite3.Error):  # damaged, or the disk is full; an empty folder is the best hope for both
            self._start_afresh()

    def _start_afresh(self) -> None:
        with logging_failed_erasure():
            erase(self.folder)


@dataclass
class ResultCache:
    """Memory in front of a disk. With no disk, nothing outlives the program."""

    owner: str
    disk: Disk | None = None

    @classmethod
    def on(cls, disk: Disk) -> "ResultCache":
        return cls(str(disk.folder), disk)

    def remember(self, key: str, make: Callable[[], Answer]) -> Answer:
        return memory.remember(self.owner, key, make)

    def keep(self, key: str, make: Callable[[], Answer]) -> Answer:
        def read_or_make() -> Answer:
            answer = self._read(key)
            if answer is None:
                answer = make()
                self._write({key: answer})
            return answer

        answer = self.recall(key)
        if answer is None:
            answer = self.remember(key, read_or_make)
            self._erase_if_unwanted()
        return answer

    def keep_latest(self, key: str, made_from: str, make: Callable[[], Answer]) -> Answer:
        """For a large answer: on disk, it replaces the one that was made from anything else."""

        def read_or_make() -> Answer:
            stored = self._read(key) or {}
            if made_from not in stored:
                stored = {made_from: make()}
                self._write({key: stored})
                self._erase_if_unwanted()
            return stored[made_from]

        return self.remember(made_from, read_or_make)

    def keep_all(self, answers: Mapping[str, Any]) -> None:
        self._write(answers)
        for key, answer in answers.items():
            memory.hold(self.owner, key, answer)
        self._erase_if_unwanted()

    def recall(self, key: str) -> Any:
        answer = memory.recall(self.owner, key)
        if answer is None:
            answer = self._read(key)
            if answer is not None:
                memory.hold(self.owner, key, answer)
        return answer

    def is_wanted(self) -> bool:
        """False once the person, or a file of theirs, has been deleted. Work for them can then stop."""
        return self.disk is None or self.disk.is_wanted()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process, which may be on another machine, gets an empty cache that writes nothing."""
        return MemoryCache, ()

    def _read(self, key: str) -> Any:
        return self.disk.read(key) if self.disk else None

    def _write(self, answers: Mapping[str, Any]) -> None:
        if self.disk and self.disk.is_wanted():
            self.disk.write(answers)

    def _erase_if_unwanted(self) -> None:
        """A deletion erases the cache after the index has changed, so asking after a write leaves no gap."""
        if self.disk and not self.disk.is_wanted():
            erase_cache(self.disk.folder)


def erase_cache(folder: Path) -> None:
    """From disk and from memory, with every cache inside it."""
    memory.forget(str(folder))
    erase(folder)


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
