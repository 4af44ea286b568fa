"""A stream that is encrypted with a passphrase, in the age format.

pyrage takes a passphrase only for data that is wholly in memory. So a stream longer than VOLUME_BYTES becomes several
age files, one after another. The gzip inside notices a volume that is missing or out of place.
"""

import io
from collections.abc import Iterator
from functools import lru_cache
from typing import IO

from pyrage import DecryptError
from pyrage import passphrase as age

from glucoscope.core.errors import GlucoscopeError

AGE_HEADER = b"age-encryption.org/v1\n"
VOLUME_BYTES = 128 * 2**20

_MOST_OVERHEAD_BYTES = 2**16  # age adds a header, and 16 bytes to every 64 KiB


class BackupError(GlucoscopeError):
    """A backup cannot be made or restored."""


class EncryptingWriter:
    def __init__(self, target: IO[bytes], passphrase: str) -> None:
        self._target = target
        self._passphrase = passphrase
        self._pending = io.BytesIO()

    def write(self, data: bytes) -> int:
        if self._pending.tell() + len(data) > VOLUME_BYTES:
            self.flush()
        return self._pending.write(data)

    def flush(self) -> None:
        """Ends a volume."""
        volume = self._pending.getvalue()
        self._pending = io.BytesIO()
        try:
            self._target.write(age.encrypt(volume, self._passphrase))
        except OSError as error:  # or the library, whose lock may be held, would report it as its own
            raise BackupError(f"The backup cannot be written: {error.strerror}.") from None


class DecryptingReader:
    """`rewind` starts again. A backup of one volume is decrypted only once, since that is slow by design."""

    def __init__(self, source: IO[bytes], passphrase: str) -> None:
        self._source = source
        self._passphrase = passphrase
        self._volume_at = lru_cache(maxsize=1)(self._decrypt_at)
        self.rewind()

    def rewind(self) -> None:
        self._later_volumes = self._volumes()
        self._current = io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        while not (data := self._current.read(size)):
            self._current = io.BytesIO()
            volume = next(self._later_volumes, None)
            if volume is None:
                break
            self._current = io.BytesIO(volume)
        return data

    def _volumes(self) -> Iterator[bytes]:
        start = 0
        while start < self._source.seek(0, io.SEEK_END):
            volume, start = self._volume_at(start)
            yield volume

    def _decrypt_at(self, start: int) -> tuple[bytes, int]:
        """The volume, and where the next one starts."""
        self._source.seek(start)
        encrypted = self._source.read(VOLUME_BYTES + _MOST_OVERHEAD_BYTES)
        if (end := encrypted.find(AGE_HEADER, 1)) > 0:
            encrypted = encrypted[:end]
        try:
            return age.decrypt(encrypted, self._passphrase), start + len(encrypted)
        except DecryptError as error:
            cause = str(error).splitlines()[0].rstrip(".")
            raise BackupError(
                f"The passphrase is wrong, or the backup is cut short or damaged ({cause}). Nothing was changed."
            ) from None
