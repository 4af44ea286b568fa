"""Unpacking zips and gzips, within limits."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Any, cast

from glucoscope.model.errors import UnreadableError
from glucoscope.readers import limits


class ArchiveError(UnreadableError):
    """The archive as a whole is damaged or past a limit, so none of its members can be trusted."""


@dataclass(frozen=True)
class Member:
    path: str  # within the archive; empty for a file that is not in one
    stream: IO[bytes]
    start: bytes
    is_workbook: bool = False


@dataclass
class _Allowance:
    """Unpacked bytes still allowed, shared by everything inside one file."""

    left: int
    members: int = limits.ARCHIVE_MEMBERS

    def check(self, size: int) -> None:
        if size > self.left:
            raise ArchiveError("The archive unpacks to far more than any export does, so it was not opened.")


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, allowance: _Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _unpacking():
            data = self._stream.read(min(len(buffer), limits.MB))
        self._allowance.check(len(data))
        self._allowance.left -= len(data)
        buffer[: len(data)] = data
        return len(data)


def members(stream: IO[bytes], size: int) -> Iterator[Member]:
    """The file itself, or each file inside it. Each is to be read before the next is asked for."""
    allowed = min(limits.FILE_BYTES, limits.HARMLESS_BYTES + limits.PACKING_RATIO * size)
    return _unpack("", stream, _Allowance(allowed), 0)


def read_all(stream: IO[bytes], most: int = limits.TEXT_BYTES) -> bytes:
    data = io.BytesIO()
    while block := stream.read(limits.MB):
        if data.write(block) and data.tell() > most:
            raise ArchiveError(f"The file is larger than the limit of {most // limits.MB} MB for its kind.")
    return data.getvalue()


def _unpack(path: str, stream: Any, allowance: _Allowance, depth: int) -> Iterator[Member]:
    start = stream.peek(4096)[:4096]
    if not start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b")):
        yield Member(path, stream, start)
    elif depth > limits.ARCHIVE_DEPTH:
        raise ArchiveError("The archive is nested too deeply: unpack it first.")
    elif start.startswith(b"PK"):
        yield from _unzip(path, stream if depth == 0 else io.BytesIO(read_all(stream)), allowance, depth)
    else:
        with gzip.open(stream) as packed:
            yield from _unpack(path, io.BufferedReader(_Metered(packed, allowance)), allowance, depth + 1)


def _unzip(path: str, stream: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Member]:
    with _unpacking():
        archive = zipfile.ZipFile(stream)
    entries = [
        entry for entry in archive.infolist() if not entry.filename.endswith("/") and not is_hidden(entry.filename)
    ]
    allowance.members -= len(entries)
    if allowance.members < 0:
        raise ArchiveError(f"The archive holds more than {limits.ARCHIVE_MEMBERS:,} files.")
    # Only these two methods let Python bound how much one read unpacks.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in archive.infolist()):
        raise ArchiveError("The zip uses an unusual compression method: unpack it first.")
    unpacked = sum(entry.file_size for entry in archive.infolist())
    allowance.check(unpacked)
    if "xl/workbook.xml" in archive.namelist():
        if unpacked > limits.WORKBOOK_BYTES:
            raise ArchiveError(f"The workbook unpacks to more than {limits.WORKBOOK_BYTES // limits.MB:,} MB.")
        allowance.left -= unpacked
        yield Member(path, stream, b"PK", is_workbook=True)
        return
    for entry in entries:
        if entry.flag_bits & 1:
            raise ArchiveError("The zip is protected by a password: unpack it first.")
        with _unpacking():
            inner = cast(IO[bytes], io.BufferedReader(_Metered(archive.open(entry), allowance)))
        yield from _unpack(f"{path}/{entry.filename}".lstrip("/"), inner, allowance, depth + 1)


def is_hidden(path: str) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(path).parts)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, OverflowError):
        raise ArchiveError("The archive is damaged or was cut short.") from None
