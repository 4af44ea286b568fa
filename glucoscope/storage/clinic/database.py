"""A small SQLite file that every process of a server, and the commands, use at once."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from glucoscope.folders import private

_WAIT_S = 30


@dataclass(frozen=True)
class Database:
    path: Path
    tables: Sequence[str]  # each a CREATE ... IF NOT EXISTS

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Until something is stored it is empty, and no file or folder is made."""
        path = self.path if self.path.exists() else ":memory:"
        with closing(sqlite3.connect(path, timeout=_WAIT_S, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            for table in self.tables:
                connection.execute(table)
            yield connection

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and nobody else writes between what it reads and what it writes."""
        if not self.path.exists():
            private(self.path.parent)
            self.path.touch(mode=0o600)
        with self.reading() as connection, connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
