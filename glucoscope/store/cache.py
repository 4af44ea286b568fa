"""One person's cached results. Nothing in here is more than a shortcut, so any fault is just a miss."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import diskcache
import numpy as np
import pandas as pd

import glucoscope
from glucoscope.forecast.population import model_path
from glucoscope.store.folders import erase, private
from glucoscope.store.memo import MEMO

T = TypeVar("T")

KEPT_FOR_S = 30 * 86_400

_CODE_FOLDERS = ("model", "readers", "analysis", "quality", "forecast")


@dataclass(frozen=True)
class ResultCache:
    """Its own folder, because removing the folder is the only way to erase what SQLite has written."""

    folder: Path

    def get(self, key: str) -> Any:
        if not (self.folder / "cache.db").exists():
            return None
        try:
            with diskcache.Cache(self.folder) as stored:
                return stored.get(self._versioned(key))
        except (sqlite3.OperationalError, diskcache.Timeout):
            return None
        except Exception:  # a damaged pickle can raise anything
            erase(self.folder)
            return None

    def put(self, key: str, value: Any) -> bool:
        for _ in range(2):
            try:
                with diskcache.Cache(private(self.folder), size_limit=2**31) as stored:
                    return stored.set(self._versioned(key), value, expire=KEPT_FOR_S)
            except (OSError, sqlite3.Error, diskcache.Timeout):
                erase(self.folder)  # damaged, or the disk is full; either way an empty folder may work
        return False

    def recall(self, key: str) -> Any:
        """From memory, else from disk, else None."""
        return self.remember(key, lambda: self.get(key))

    def remember(self, key: str, make: Callable[[], T]) -> T:
        """In memory only: for what is quick to make."""
        return MEMO.get((str(self.folder), key), make)

    def keep(self, key: str, make: Callable[[], T]) -> T:
        """In memory and on disk."""

        def load_or_make() -> T:
            if (value := self.get(key)) is None:
                self.put(key, value := make())
            return value

        return self.remember(key, load_or_make)

    def erase(self) -> None:
        MEMO.forget(str(self.folder))
        erase(self.folder)

    def _versioned(self, key: str) -> str:
        return f"{code_version()}:{key}"


@cache
def code_version() -> str:
    digest = hashlib.sha256(f"{np.__version__} {pd.__version__}".encode())
    root = Path(glucoscope.__file__).parent
    for path in sorted(path for folder in _CODE_FOLDERS for path in (root / folder).rglob("*.py")):
        digest.update(path.read_bytes())
    with suppress(OSError):  # a missing model is reported by the model that needs it
        digest.update(model_path().read_bytes())
    return digest.hexdigest()[:16]


def erase_stale(root: Path) -> None:
    """Remove the folders under `root` that have not been used for a month."""
    with suppress(OSError):
        for entry in os.scandir(root):
            if entry.stat().st_mtime < time.time() - KEPT_FOR_S:
                erase(Path(entry.path))
