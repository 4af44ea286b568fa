"""What the index says, as plain values.

Whatever needs pandas is imported on use, so that refreshing a site does not have to wait for it.
"""

from __future__ import annotations

import json
import sqlite3
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glucoscope.core.period import Stretch
    from glucoscope.core.person import Exclusion, Note
    from glucoscope.readers.answers import Answers


@dataclass(frozen=True)
class StoredPerson:
    id: str
    name: str
    is_study: bool
    has_files: bool


@dataclass(frozen=True)
class StoredFile:
    """One person's part in one original."""

    id: str
    person_id: str
    name: str
    original: str
    subject: str
    answers: Answers
    taken_from: str = ""
    site_part: str = ""  # for what was fetched from a site: the site's key, a colon and which part this is

    @property
    def site(self) -> str:
        return self.site_part.partition(":")[0]

    @property
    def source_name(self) -> str:
        """A site's parts are shown as one, under the site's host, with which their names begin."""
        return self.name.partition(" ")[0] if self.site else self.name


class Queries(ABC):
    """Asked of the library as it stands, or of a change that is under way."""

    @abstractmethod
    def select(self, query: str, *values: object) -> list[sqlite3.Row]: ...

    def people(self) -> list[StoredPerson]:
        rows = self.select("SELECT *, id IN (SELECT person_id FROM files) AS has_files FROM people ORDER BY rowid")
        return [StoredPerson(row["id"], row["name"], bool(row["is_study"]), bool(row["has_files"])) for row in rows]

    def named(self, name: str) -> StoredPerson | None:
        return next((person for person in self.people() if is_same_name(person.name, name)), None)

    def files(self, person_id: str) -> list[StoredFile]:
        return self._files("person_id = ?", person_id)

    def file(self, file_id: str) -> StoredFile | None:
        return next(iter(self._files("id = ?", file_id)), None)

    def files_of_original(self, digest: str) -> list[StoredFile]:
        return self._files("original = ?", digest)

    def files_of_subject(self, digest: str, subject: str) -> list[StoredFile]:
        """With those that were taken out of the original."""
        return self._files("original = ?1 AND subject = ?2 OR taken_from = ?1 || ':' || ?2", digest, subject)

    def files_with_zone(self) -> list[StoredFile]:
        return self._files("json_extract(answers, '$.timezone') IS NOT NULL")

    def files_without_fingerprint(self) -> list[StoredFile]:
        return self._files("id NOT IN (SELECT file_id FROM fingerprints)")

    def has_person(self, person_id: str) -> bool:
        return bool(self.select("SELECT 1 FROM people WHERE id = ?", person_id))

    def file_ids_by_person(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for row in self.select("SELECT person_id, id FROM files"):
            ids[row["person_id"]].append(row["id"])
        return ids

    def digests(self) -> set[str]:
        return {row["original"] for row in self.select("SELECT DISTINCT original FROM files")}

    def has_original(self, digest: str) -> bool:
        return bool(self.select("SELECT 1 FROM files WHERE original = ? LIMIT 1", digest))

    def still_has(self, person_id: str, file_ids: Collection[str]) -> bool:
        rows = self.select("SELECT id FROM files WHERE person_id = ?", person_id)
        return bool(rows) and {row["id"] for row in rows} >= set(file_ids)

    def settings(self, person_id: str) -> dict[str, str]:
        rows = self.select("SELECT name, value FROM settings WHERE person_id = ?", person_id)
        return {row["name"]: row["value"] for row in rows}

    def exclusions(self, person_id: str) -> list[Exclusion]:
        from glucoscope.core.person import Exclusion

        rows = self.select("SELECT * FROM exclusions WHERE person_id = ? ORDER BY rowid", person_id)
        return [Exclusion(row["id"], row["label"], row["note"], stretches_from(row["stretches"])) for row in rows]

    def notes(self, person_id: str) -> list[Note]:
        from glucoscope.core.period import Period
        from glucoscope.core.person import Note

        notes = []
        for row in self.select("SELECT * FROM notes WHERE person_id = ? ORDER BY stretches", person_id):
            (stretch,) = stretches_from(row["stretches"])
            tag = next(iter(json.loads(row["tags"])), "")
            notes.append(Note(row["id"], Period(stretch.start, stretch.end), tag, row["text"]))
        return notes

    def layout_answer(self, layout: str, topic: str) -> str:
        rows = self.select("SELECT answer FROM layouts WHERE layout = ? AND topic = ?", layout, topic)
        return rows[0]["answer"] if rows else ""

    def _files(self, condition: str, *values: str) -> list[StoredFile]:
        rows = self.select(f"SELECT * FROM files WHERE {condition} ORDER BY rowid", *values)
        return [_stored_file(dict(row)) for row in rows]


def _stored_file(columns: dict[str, Any]) -> StoredFile:
    from glucoscope.readers.answers import Answers

    answers = Answers(**json.loads(columns.pop("answers")))
    return StoredFile(**columns, answers=answers)


def earlier_zone(files: Sequence[StoredFile]) -> str:
    zones = [file.answers.timezone for file in files if file.answers.timezone]
    return zones[-1] if zones else ""


def is_same_name(first: str, second: str) -> bool:
    return first.casefold().split() == second.casefold().split()


def given(answers: Answers) -> dict[str, Any]:
    return {topic: answer for topic, answer in asdict(answers).items() if answer}


def answered(answers: Answers) -> dict[str, Any]:
    """What the user said, without the switches that say how it applies."""
    return {topic: answer for topic, answer in given(answers).items() if isinstance(answer, str)}


def stretches_to_text(stretches: Sequence[Stretch]) -> str:
    stored = []
    for stretch in stretches:
        fold = None if stretch.fold is None else int(stretch.fold)
        stored.append((stretch.start.isoformat(), stretch.end.isoformat(), stretch.kind, fold))
    return json.dumps(stored)


def stretches_from(text: str) -> tuple[Stretch, ...]:
    import pandas as pd

    from glucoscope.core.period import Stretch

    stored = json.loads(text)
    return tuple(Stretch(pd.Timestamp(start), pd.Timestamp(end), *rest) for start, end, *rest in stored)
