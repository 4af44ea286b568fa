"""Unpacking zips and gzips, within limits."""

import gzip
import io
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import IO, Any, cast

from glucoscope.core.language.message import Message
from glucoscope.readers import limits
from glucoscope.readers.refusals import WholeFileError

# What `share` writes beside its tables. They hold no data, so a folder or a zip is read without them.
DICTIONARY_NAME = "glucoscope-dictionary.md"
REMOVED_NAME = "glucoscope-removed.md"

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_HIDDEN_STARTS = (".", "__MACOSX", "~$", DICTIONARY_NAME, REMOVED_NAME)
_GZIP_START = b"\x1f\x8b"
OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"
BEFORE_CONTENT = b"\xef\xbb\xbf \t\r\n"
_START_BYTES = 4096
_ENCRYPTED = 1  # a bit of a zip entry's flags
# Only these two methods let Python bound how much one read unpacks.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True)
class Member:
    path: str  # within the archive; empty for a file that is not in one
    stream: IO[bytes]
    start: bytes
    is_workbook: bool = False
    stated_bytes: int = 0  # where a zip says how large it is

    @property
    def content_start(self) -> bytes:
        return self.start.lstrip(BEFORE_CONTENT)

    def source_in(self, file_name: str) -> str:
        """What the `file` column of its rows says, or starts with where it has several sheets."""
        return f"{file_name} › {self.path}" if self.path else file_name


@dataclass
class Allowance:
    """What may still be unpacked and read, shared by everything inside one file."""

    bytes_left: int = limits.FILE_BYTES
    most_members: int = limits.ARCHIVE_MEMBERS
    most_inner_tables: float = math.inf
    members: int = 0
    inner_tables: int = 0

    @classmethod
    def for_size(cls, size: int) -> "Allowance":
        return cls(
            min(limits.FILE_BYTES, limits.HARMLESS_BYTES + limits.PACKING_RATIO * size),
            min(limits.ARCHIVE_MEMBERS, limits.FREE_MEMBERS + size // limits.BYTES_A_MEMBER),
            limits.FREE_INNER_TABLES + size // limits.BYTES_AN_INNER_TABLE,
        )

    def check(self, size: int) -> None:
        if size > self.bytes_left:
            raise WholeFileError(
                Message(
                    "The archive was not opened, because its contents are far larger than any export: unpack it first."
                )
            )

    def spend(self, size: int) -> None:
        self.check(size)
        self.bytes_left -= size

    def admit_members(self, count: int) -> None:
        self.members += count
        if self.members > self.most_members:
            raise WholeFileError(
                Message(
                    "The archive holds more than {files:,} files, the limit for its size: unpack it first.",
                    files=self.most_members,
                )
            )

    def admit_inner_tables(self, count: int) -> None:
        self.inner_tables += count
        if self.inner_tables > self.most_inner_tables:
            raise WholeFileError(
                Message(
                    "The file holds more than {parts:,} inner files, sheets or tables, the limit for its size: unpack"
                    " it or split it first.",
                    parts=self.most_inner_tables,
                )
            )


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, allowance: Allowance) -> None:
        self._stream = stream
        self._allowance = allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _unpacking():
            data = self._stream.read(min(len(buffer), limits.MB))
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


def members(stream: IO[bytes], allowance: Allowance) -> Iterator[Member]:
    """The file itself, or each file inside it. Each is to be read before the next is asked for."""
    # A first walk only counts, so that an archive past a limit is refused before any of its tables is read.
    counting = replace(allowance)
    for member in _unpack("", stream, counting, depth=0):
        counting.spend(max(0, member.stated_bytes - io.DEFAULT_BUFFER_SIZE))  # the start is counted already
    stream.seek(0)
    return _unpack("", stream, allowance, depth=0)


def read_all(stream: IO[bytes], most: int = limits.TEXT_BYTES) -> bytes:
    data = io.BytesIO()
    while block := stream.read(limits.MB):
        data.write(block)
        if data.tell() > most:
            raise WholeFileError(
                Message(
                    "The file is larger than the limit of {megabytes:,} MB for its kind.", megabytes=most // limits.MB
                )
            )
    return data.getvalue()


def is_hidden(path: str) -> bool:
    return any(part.startswith(_HIDDEN_STARTS) for part in PurePosixPath(path).parts)


def _unpack(path: str, stream: Any, allowance: Allowance, depth: int, stated_bytes: int = 0) -> Iterator[Member]:
    start = stream.peek(_START_BYTES)[:_START_BYTES]
    if not start.startswith((*_ZIP_STARTS, _GZIP_START)):
        yield Member(path, stream, start, start.startswith(OLD_EXCEL_START), stated_bytes)
    elif depth > limits.ARCHIVE_DEPTH:
        raise WholeFileError(Message("The archive has too many archives inside each other: unpack it first."))
    elif start.startswith(_ZIP_STARTS):
        seekable = stream if depth == 0 else io.BytesIO(read_all(stream))
        yield from _unzip(path, seekable, allowance, depth)
    else:
        with gzip.open(stream) as packed:
            yield from _unpack(path, _metered(packed, allowance), allowance, depth + 1)


def _unzip(path: str, stream: IO[bytes], allowance: Allowance, depth: int) -> Iterator[Member]:
    with _unpacking():
        archive = zipfile.ZipFile(stream)
    entries = archive.infolist()
    files = [entry for entry in entries if not entry.filename.endswith("/") and not is_hidden(entry.filename)]
    if any(entry.compress_type not in _BOUNDED_METHODS for entry in entries):
        raise WholeFileError(Message("The zip uses an unusual compression method: unpack it first."))
    unpacked_bytes = sum(entry.file_size for entry in entries)
    allowance.check(unpacked_bytes)
    if len(entries) > 2 * limits.ARCHIVE_MEMBERS:  # with folders, hidden files and the parts of a workbook
        allowance.admit_members(len(entries))

    if "xl/workbook.xml" in archive.namelist():
        if unpacked_bytes > limits.WORKBOOK_BYTES:
            raise WholeFileError(
                Message(
                    "The workbook unpacks to more than {megabytes:,} MB.", megabytes=limits.WORKBOOK_BYTES // limits.MB
                )
            )
        allowance.spend(unpacked_bytes)
        stream.seek(0)
        yield Member(path, stream, _ZIP_STARTS[0], is_workbook=True)
        return

    allowance.admit_members(len(files))
    if path:
        allowance.admit_inner_tables(len(files))
    for entry in files:
        if entry.flag_bits & _ENCRYPTED:
            raise WholeFileError(Message("The zip is protected by a password: unpack it first."))
        with _unpacking():
            inner = _metered(archive.open(entry), allowance)
        yield from _unpack(f"{path}/{entry.filename}".lstrip("/"), inner, allowance, depth + 1, entry.file_size)


def _metered(stream: Any, allowance: Allowance) -> IO[bytes]:
    return cast(IO[bytes], io.BufferedReader(_Metered(stream, allowance)))


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, OverflowError):
        raise WholeFileError(Message("The archive is damaged or was cut short.")) from None
