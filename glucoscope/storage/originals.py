"""The stored copies of files, exactly as they came, each named by its SHA-256."""

import hashlib
import io
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from glucoscope.folders import private, replacing

_DIGEST = "[0-9a-f]" * 64


def digest_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@dataclass(frozen=True)
class Originals:
    """A copy that the index may not name is marked as in doubt, so that only such copies are ever cleared away."""

    folder: Path

    def path(self, digest: str) -> Path:
        return self.folder / digest

    def is_whole(self, digest: str) -> bool:
        return self.path(digest).exists() and digest_of(self.path(digest)) == digest

    def any_beyond_doubt(self) -> bool:
        return any(not path.with_suffix(".doubt").exists() for path in self.folder.glob(_DIGEST))

    def in_doubt(self) -> list[str]:
        return [marker.stem for marker in self.folder.glob(f"{_DIGEST}.doubt")]

    def keep(self, stream: io.BufferedIOBase) -> str:
        """Gives its digest. It also takes the place of a damaged copy."""
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
        if not self.is_whole(digest):
            self.doubt(digest)
            stream.seek(0)
            with replacing(self.path(digest)) as copy:
                shutil.copyfileobj(stream, copy)
        return digest

    def doubt(self, digest: str) -> None:
        (private(self.folder) / f"{digest}.doubt").touch()

    def remove_strays(self, is_wanted: Callable[[str], bool]) -> None:
        for partial in self.folder.glob(f"{_DIGEST}*.partial"):
            partial.unlink()
        for digest in self.in_doubt():
            if not is_wanted(digest):
                self.path(digest).unlink(missing_ok=True)
            self.path(digest).with_suffix(".doubt").unlink()
