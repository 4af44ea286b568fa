"""The original files, exactly as they came, and the index that says whose they are."""

import hashlib
import json
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd
from filelock import FileLock

from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.period import Stretch
from glucoscope.model.person import Exclusion
from glucoscope.readers.answers import Answers
from glucoscope.store.folders import private
from glucoscope.store.index import StorageError, transaction

LONGEST_NAME, LONGEST_NOTE = 80, 500


@dataclass(frozen=True)
class StoredFile:
    id: str
    person_id: str
    name: str
    original: str
    subject: str
    answers: Answers


@dataclass(frozen=True)
class Library:
    """Reading an empty library creates nothing on disk."""

    folder: Path

    def people(self) -> list[sqlite3.Row]:
        return self._select("SELECT * FROM people ORDER BY rowid")

    def files(self, person_id: str | None = None) -> list[StoredFile]:
        rows = self._select("SELECT * FROM files WHERE ?1 IS NULL OR person_id = ?1 ORDER BY rowid", person_id)
        return [StoredFile(**{**row, "answers": Answers(**json.loads(row["answers"]))}) for row in map(dict, rows)]

    def original(self, digest: str) -> Path:
        return self.folder / "originals" / digest

    def settings(self, person_id: str) -> dict[str, str]:
        return dict(map(tuple, self._select("SELECT name, value FROM settings WHERE person_id = ?", person_id)))

    def exclusions(self, person_id: str) -> list[Exclusion]:
        def stretches(text: str) -> tuple[Stretch, ...]:
            return tuple(Stretch(pd.Timestamp(start), pd.Timestamp(end), kind) for start, end, kind in json.loads(text))

        rows = self._select("SELECT * FROM exclusions WHERE person_id = ? ORDER BY rowid", person_id)
        return [Exclusion(row["id"], row["label"], row["note"], stretches(row["stretches"])) for row in rows]

    @contextmanager
    def changing(self) -> Iterator["Change"]:
        """One change at a time, whole or not at all.

        An original is safely on disk before the index names it, and is removed only after the index has let go of it.
        So a kill at any point leaves at worst a stray copy, marked as in doubt, which the next change clears away.
        """
        self.people()  # refuses to start a new index beside originals that have lost theirs
        try:
            with FileLock(private(self.folder) / "lock"):
                try:
                    with transaction(self.folder / "index.sqlite") as index:
                        yield Change(self, index)
                finally:
                    self._remove_strays()
        except OSError as error:
            raise StorageError(f"The library cannot be written: {error.strerror}. Nothing stored was lost.") from None

    def recover(self) -> None:
        """Clear away what a killed change left behind."""
        if any((self.folder / "originals").glob("*.doubt")):
            with self.changing():
                pass

    def _remove_strays(self) -> None:
        wanted = {file.original for file in self.files()}
        for marker in (self.folder / "originals").glob("*.doubt"):
            marker.with_suffix(".partial").unlink(missing_ok=True)
            if marker.stem not in wanted:
                marker.with_suffix("").unlink(missing_ok=True)
            marker.unlink()

    def _select(self, query: str, *values: object) -> list[sqlite3.Row]:
        if not (self.folder / "index.sqlite").exists():
            if any((self.folder / "originals").glob("*")):
                raise StorageError(
                    "The library's index is missing. Its original files are still in the folder “originals”."
                )
            return []
        with transaction(self.folder / "index.sqlite") as index:
            return index.execute(query, values).fetchall()


@dataclass(frozen=True)
class Change:
    library: Library
    index: sqlite3.Connection

    def keep_original(self, path: Path) -> str:
        with path.open("rb") as source:
            digest = hashlib.file_digest(source, "sha256").hexdigest()
            target = self.library.original(digest)
            if not target.exists():
                self._doubt(digest)
                partial = target.with_suffix(".partial")
                with partial.open("wb") as copy:
                    source.seek(0)
                    shutil.copyfileobj(source, copy)
                    copy.flush()
                    os.fsync(copy.fileno())
                partial.chmod(0o600)
                partial.replace(target)
        return digest

    def add_person(self, name: str, is_study: bool) -> str:
        """A name that is taken gets a number: two people are never one because they are called alike."""
        taken = self._names()
        name = clean_name(name)
        numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
        free = next(each for each in (name, *numbered) if each.casefold() not in taken)
        self.index.execute("INSERT INTO people VALUES (?, ?, ?)", (person_id := _new_id(), free, is_study))
        return person_id

    def add_file(self, person_id: str, name: str, original: str, subject: str, answers: Answers) -> StoredFile:
        file = StoredFile(_new_id(), person_id, clean_name(name, 200), original, subject, answers)
        given = json.dumps({topic: answer for topic, answer in asdict(answers).items() if answer})
        self.index.execute(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)", (file.id, person_id, file.name, original, subject, given)
        )
        return file

    def rename_person(self, person_id: str, name: str) -> None:
        name = clean_name(name)
        if self._names().get(name.casefold(), person_id) != person_id:
            raise GlucoscopeError(f"Someone is already called “{name}”.")
        self.index.execute("UPDATE people SET name = ? WHERE id = ?", (name, person_id))

    def rename_file(self, file_id: str, name: str) -> None:
        self.index.execute("UPDATE files SET name = ? WHERE id = ?", (clean_name(name, 200), file_id))

    def delete_file(self, file: StoredFile) -> None:
        self._doubt(file.original)
        self.index.execute("DELETE FROM files WHERE id = ?", (file.id,))

    def delete_person(self, person_id: str) -> None:
        for (original,) in self.index.execute("SELECT original FROM files WHERE person_id = ?", (person_id,)):
            self._doubt(original)
        self.index.execute("DELETE FROM people WHERE id = ?", (person_id,))
        self.index.execute("DELETE FROM settings WHERE person_id = ?", (person_id,))
        self.index.execute("DELETE FROM exclusions WHERE person_id = ?", (person_id,))

    def set(self, person_id: str, name: str, value: str) -> None:
        self.index.execute("INSERT OR REPLACE INTO settings VALUES (?, ?, ?)", (person_id, name, value))

    def exclude(self, person_id: str, label: str, note: str, stretches: Sequence[Stretch]) -> None:
        stored = json.dumps(
            [(stretch.start.isoformat(), stretch.end.isoformat(), stretch.kind) for stretch in stretches]
        )
        self.index.execute(
            "INSERT INTO exclusions VALUES (?, ?, ?, ?, ?)", (_new_id(), person_id, label, note[:LONGEST_NOTE], stored)
        )

    def undo_exclusion(self, person_id: str, exclusion_id: str) -> None:
        self.index.execute("DELETE FROM exclusions WHERE id = ? AND person_id = ?", (exclusion_id, person_id))

    def _doubt(self, digest: str) -> None:
        private(self.library.original(digest).parent)
        self.library.original(digest).with_suffix(".doubt").touch()

    def _names(self) -> dict[str, str]:
        return {name.casefold(): person_id for person_id, name in self.index.execute("SELECT id, name FROM people")}


def clean_name(name: str, longest: int = LONGEST_NAME) -> str:
    cleaned = " ".join("".join(filter(str.isprintable, name)).split())[:longest]
    if not cleaned:
        raise GlucoscopeError("A name cannot be empty.")
    return cleaned


def _new_id() -> str:
    # A leading letter, so that nothing takes an id for a number.
    return f"p{secrets.token_hex(6)}"
