"""The library's SQLite index: who there is, their files and answers, and what was decided about them.

SQLite does not notice a changed byte inside a row. So each commit puts a checksum of the whole file in its header, and
queries are answered from a copy in memory that has passed it.
"""

import sqlite3
import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cachetools

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.storage.migrations.tables import MIGRATIONS

VERSION = len(MIGRATIONS)

_FIRST_VERSION_WITH_CHECKSUM = 3
_WAIT_S = 30
_COPIES_IN_MEMORY = 16
_NOT_DAMAGE_CODES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_NOMEM)

# Fields of the file's header: https://www.sqlite.org/fileformat.html#the_database_header
_CHANGE_COUNTER = slice(24, 28)
_USER_VERSION = slice(60, 64)
_APPLICATION_ID = slice(68, 72)  # holds our checksum
_WRITTEN_BY = slice(92, 100)
_SET_AT_COMMIT = (_CHANGE_COUNTER, _APPLICATION_ID, _WRITTEN_BY)
_LARGEST_CHECKSUM = 2**31 - 1


class StorageError(GlucoscopeError):
    """The library cannot be read or written."""


class LostIndexError(StorageError):
    """The index is missing, empty, damaged or of another version."""


@dataclass(frozen=True)
class Image:
    """The bytes of an index between two changes."""

    data: bytes

    @classmethod
    def at(cls, path: Path) -> "Image":
        """Read through SQLite, which waits for a commit and undoes one that was killed. Empty if there is none."""
        if is_blank(path):
            return cls(b"")
        try:
            with _connected(path) as index:
                index.execute("BEGIN")
                index.execute("SELECT 1 FROM sqlite_master").fetchall()
                return cls(index.serialize())
        except (LostIndexError, UnicodeDecodeError):  # SQLite's message can quote the damaged bytes
            return cls(b"")

    @property
    def version(self) -> int:
        return int.from_bytes(self.data[_USER_VERSION])

    @property
    def commits(self) -> int:
        return int.from_bytes(self.data[_CHANGE_COUNTER])

    @property
    def has_checksum(self) -> bool:
        return any(self.data[_APPLICATION_ID]) or self.version >= _FIRST_VERSION_WITH_CHECKSUM

    @cached_property
    def is_whole(self) -> bool:
        if self.has_checksum:
            return int.from_bytes(self.data[_APPLICATION_ID]) == _checksum(self.data)
        return self.version > 0 and self._first_value("PRAGMA integrity_check") == "ok"

    @property
    def names_files(self) -> bool:
        return self._first_value("SELECT 1 FROM files") is not None

    def holds_the_same(self, other: "Image") -> bool:
        """Unused bytes may differ."""
        try:
            with closing(self.open()) as first, closing(other.open()) as second:
                return self == other or list(first.iterdump()) == list(second.iterdump())
        except (sqlite3.Error, UnicodeDecodeError):
            return False

    def open(self) -> sqlite3.Connection:
        copy = sqlite3.connect(":memory:", check_same_thread=False)
        copy.row_factory = sqlite3.Row
        copy.deserialize(self.data)
        return copy

    def _first_value(self, query: str) -> object:
        try:
            with closing(self.open()) as copy:
                row = copy.execute(query).fetchone()
        except (sqlite3.Error, UnicodeDecodeError):
            return None
        return row[0] if row else None


@dataclass(frozen=True)
class _CheckedCopy:
    state: tuple[int, ...]  # of the file that it was made from
    index: sqlite3.Connection

    def __del__(self) -> None:
        self.index.close()


_copies: cachetools.LRUCache[Path, _CheckedCopy] = cachetools.LRUCache(_COPIES_IN_MEMORY)
_copies_guard = threading.Lock()


def is_blank(path: Path) -> bool:
    return not path.exists() or path.stat().st_size == 0


def select(path: Path, query: str, values: Sequence[object]) -> list[sqlite3.Row]:
    """Raises LostIndexError unless the index is whole and of this version."""
    state = _state_of(path)
    with _copies_guard:
        copy = _copies.get(path)
        if copy is None or copy.state != state:
            image = Image.at(path)
            if image.version != VERSION or not image.is_whole:
                raise LostIndexError(Message("The library's index is damaged."))
            copy = _copies[path] = _CheckedCopy(state, image.open())
        return copy.index.execute(query, values).fetchall()


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """All or nothing. The journal is deleted on commit and freed pages are zeroed, so deleted rows are gone.

    Only for an index that is new or was just found whole, since it ends with a new checksum.
    """
    with _connected(path) as index:
        # Without spilling, nothing reaches the file before the commit, and readers go on meanwhile.
        index.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA cache_spill = OFF;")
        with index:
            index.execute("BEGIN IMMEDIATE")
            is_migrated = _migrate(index)
            yield index
            if is_migrated or index.total_changes:
                _write_checksum(index)


def sealed(index: sqlite3.Connection) -> Image:
    """What a transaction that is under way would commit."""
    _write_checksum(index)
    return Image(index.serialize())


def _write_checksum(index: sqlite3.Connection) -> None:
    index.execute(f"PRAGMA application_id = {_checksum(index.serialize())}")


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_S)) as index:
            index.row_factory = sqlite3.Row
            yield index
    except sqlite3.Error as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        refusal = StorageError if primary_code in _NOT_DAMAGE_CODES else LostIndexError
        raise refusal(
            Message("The library's index cannot be used ({cause}). Nothing was changed.", cause=str(error))
        ) from None


def _state_of(path: Path) -> tuple[int, ...]:
    """Two commits can fall in one tick of the file's clock, so the checksum is part of it."""
    status = path.stat()
    with _connected(path) as index:
        checksum = index.execute("PRAGMA application_id").fetchone()[0]
    return checksum, status.st_mtime_ns, status.st_size


def _checksum(data: bytes) -> int:
    """Never 0, which an index without one has."""
    checksum = 0
    start = 0
    for field in _SET_AT_COMMIT:
        checksum = zlib.crc32(data[start : field.start], checksum)
        start = field.stop
    return zlib.crc32(memoryview(data)[start:], checksum) % _LARGEST_CHECKSUM + 1


def _migrate(index: sqlite3.Connection) -> bool:
    """Whether there was anything to do."""
    version = index.execute("PRAGMA user_version").fetchone()[0]
    if version == VERSION:
        return False
    for statements in MIGRATIONS[version:]:
        for statement in statements:
            index.execute(statement)
    index.execute(f"PRAGMA user_version = {VERSION}")
    return True
