"""How far a site's fetch has come, in files, so that a server's other process can show it and cancel it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from glucoscope.folders import home, private, replacing
from glucoscope.storage.sites.fetching import BusyError, Fetching

_SHOWN = ("collection", "documents", "reached_s", "is_rechecking")
_LONGEST_LOOK_S = 0.2  # for which another process holds the lock, to see whether it is free


@dataclass(frozen=True)
class SharedFetching:
    person_id: str

    @contextmanager
    def held(self) -> Iterator[None]:
        """It is under way exactly while a process holds the lock, which the system frees if that process dies."""
        private(self._path("lock").parent)
        try:
            lock = FileLock(self._path("lock")).acquire(timeout=_LONGEST_LOOK_S)
        except Timeout:
            raise BusyError from None
        with lock:
            self._path("stop").unlink(missing_ok=True)
            try:
                yield
            finally:
                self._path("state").write_text("")

    def publish(self, fetching: Fetching, is_shown: bool) -> None:
        """It also hears of a Cancel."""
        state = {name: getattr(fetching, name) for name in _SHOWN}
        with replacing(self._path("state")) as file:
            file.write(json.dumps(state).encode() if is_shown else b"")
        fetching.is_cancelled |= self._path("stop").exists()

    def read(self) -> Fetching | None:
        with suppress(FileNotFoundError, ValueError):
            state = json.loads(self._path("state").read_text())
            try:
                with FileLock(self._path("lock"), blocking=False):
                    return None  # its process has died
            except Timeout:
                return Fetching(**state, is_cancelled=self._path("stop").exists())
        return None

    def cancel(self) -> None:
        if self.read():
            self._path("stop").touch()

    def _path(self, kind: str) -> Path:
        return home() / "runs" / f"fetch-{hashlib.sha256(self.person_id.encode()).hexdigest()}.{kind}"
