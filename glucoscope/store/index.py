"""The library's SQLite index: who there is, their files and answers, their settings and exclusions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from glucoscope.model.errors import GlucoscopeError

# Each list of statements takes the index from one stored version to the next. A released one is never edited.
MIGRATIONS = (
    (
        "CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL, is_study INTEGER NOT NULL)",
        """CREATE TABLE files (
            id TEXT PRIMARY KEY,
            person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
            name TEXT NOT NULL,
            original TEXT NOT NULL,  -- the SHA-256 that names the stored copy
            subject TEXT NOT NULL,   -- which of the people in it
            answers TEXT NOT NULL,   -- JSON
            UNIQUE (person_id, original, subject)
        )""",
        # These two also serve the demo and files opened in place, which have no row in people.
        """CREATE TABLE settings (
            person_id TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (person_id, name)
        )""",
        """CREATE TABLE exclusions (
            id TEXT PRIMARY KEY,
            person_id TEXT NOT NULL,
            label TEXT NOT NULL,
            note TEXT NOT NULL,
            stretches TEXT NOT NULL  -- JSON: local start, exclusive end, and the kind of entry or "" for glucose
        )""",
    ),
)


class StorageError(GlucoscopeError):
    """The library cannot be read or written."""


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """All or nothing. The journal is deleted on commit and freed pages are zeroed, so deleted rows are gone."""
    try:
        with closing(sqlite3.connect(path, timeout=30)) as index:
            index.row_factory = sqlite3.Row
            index.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
            _migrate(index)
            with index:
                yield index
    except sqlite3.Error as error:
        raise StorageError(f"The library's index cannot be used ({error}). Nothing was changed.") from None


def _migrate(index: sqlite3.Connection) -> None:
    if _version(index) > len(MIGRATIONS):
        raise StorageError("This library was written by a newer Glucoscope. Upgrade to open it.")
    while _version(index) < len(MIGRATIONS):
        with index:
            index.execute("BEGIN IMMEDIATE")
            version = _version(index)  # another process may have got there first
            if version < len(MIGRATIONS):
                for statement in (*MIGRATIONS[version], f"PRAGMA user_version = {version + 1}"):
                    index.execute(statement)


def _version(index: sqlite3.Connection) -> int:
    return index.execute("PRAGMA user_version").fetchone()[0]
