"""A roster file, kept while its plan is looked at. It lies in the cache that goes whenever anyone is deleted."""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from glucoscope.cohort.reasons import BadDetails
from glucoscope.core.errors import Unavailable
from glucoscope.folders import idle_s, private, replacing
from glucoscope.storage.space import Space

_KEPT_S = 3600


@dataclass(frozen=True)
class WaitingRosters:
    caches: Path
    space: Space

    def hold(self, content: bytes) -> str:
        """Gives its key."""
        self.expire()
        self.space.claim(len(content))
        key = secrets.token_hex(8)
        private(self._folder)
        with replacing(self._path(key)) as copy:
            copy.write(content)
        return key

    def read(self, key: str) -> bytes:
        try:
            return self._path(key).read_bytes()
        except FileNotFoundError:
            raise Unavailable(BadDetails.ROSTER_GONE) from None

    def drop(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def expire(self) -> None:
        for path in self._folder.glob("roster-*"):
            with suppress(FileNotFoundError):  # another request was first
                if idle_s(path) > _KEPT_S:
                    path.unlink()

    @property
    def _folder(self) -> Path:
        return self.caches / "people"

    def _path(self, key: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{16}", key):
            raise Unavailable(BadDetails.ROSTER_GONE)
        return self._folder / f"roster-{key}"
