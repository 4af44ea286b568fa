"""The library's SQLite index: who there is, their files and answers, and what was decided about them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from glucoscope.model.errors import GlucoscopeError

_VERSION_1 = (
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
    # Settings, exclusions and notes also serve the demo and files opened in place, which have no row in people.
    """CREATE TABLE settings (
        person_id TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (person_id, name)
    )""",
    """CREATE TABLE exclusions (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL,
        label TEXT NOT NULL,
        note TEXT NOT NULL,
        stretches TEXT NOT NULL  -- JSON: local start, exclusive end, kind of entry or "" for glucose, and any fold
    )""",
)

_VERSION_2 = (
    # Files that were stored before keep the reading that they had.
    "UPDATE files SET answers = json_set(answers, '$.settled', json('true'))",
    # For one person's rows taken out of a file that held others: that file's SHA-256, a colon and their subject.
    "ALTER TABLE files ADD COLUMN taken_from TEXT NOT NULL DEFAULT ''",
    # For records fetched from a connected site: which stretch of its history.
    "ALTER TABLE files ADD COLUMN site_part TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX files_by_original ON files (original, subject)",
    "CREATE INDEX files_by_source ON files (taken_from)",
    # For a file opened in place: what tells its person from another's under the same path.
    "ALTER TABLE settings ADD COLUMN witness TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE exclusions ADD COLUMN witness TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX exclusions_by_person ON exclusions (person_id)",
    """CREATE TABLE notes (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL,
        text TEXT NOT NULL,
        tags TEXT NOT NULL,       -- JSON
        stretches TEXT NOT NULL,  -- as for an exclusion
        witness TEXT NOT NULL DEFAULT ''
    )""",
    "CREATE INDEX notes_by_person ON notes (person_id)",
    """CREATE TABLE layouts (
        layout TEXT NOT NULL,  -- a hash of a table's header
        topic TEXT NOT NULL,
        answer TEXT NOT NULL,
        PRIMARY KEY (layout, topic)
    )""",
    # A site's token is never in the index.
    """CREATE TABLE sites (
        person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
        url TEXT NOT NULL,
        timezone TEXT NOT NULL,
        progress TEXT NOT NULL  -- JSON: how far fetching has come, and how it last ended
    )""",
    """CREATE TABLE watched_folders (
        person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
        path TEXT NOT NULL,
        seen TEXT NOT NULL  -- JSON: the files that have been looked at
    )""",
)

# Each takes the index from one stored version to the next. A released one is never edited.
MIGRATIONS = (_VERSION_1, _VERSION_2)

_WAIT_S = 30
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class StorageError(GlucoscopeError):
    """The library cannot be read or written."""


class LostIndexError(StorageError):
    """The index is missing, empty or damaged."""


def is_blank(path: Path) -> bool:
    return not path.exists() or path.stat().st_size == 0


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """All or nothing. The journal is deleted on commit and freed pages are zeroed, so deleted rows are gone."""
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_S)) as index:
            index.row_factory = sqlite3.Row
            index.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
            _migrate(index)
            with index:
                yield index
    except sqlite3.Error as error:
        is_damage = getattr(error, "sqlite_errorcode", None) in _DAMAGE_CODES
        refusal = LostIndexError if is_damage else StorageError
        raise refusal(f"The library's index cannot be used ({error}). Nothing was changed.") from None


def _migrate(index: sqlite3.Connection) -> None:
    version = _version(index)
    if version > len(MIGRATIONS):
        raise StorageError("This library was written by a newer Glucoscope. Upgrade to open it.")
    if version == len(MIGRATIONS):
        return
    with index:
        index.execute("BEGIN IMMEDIATE")
        for statements in MIGRATIONS[_version(index) :]:  # another process may have got there first
            for statement in statements:
                index.execute(statement)
        index.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(index: sqlite3.Connection) -> int:
    return index.execute("PRAGMA user_version").fetchone()[0]
