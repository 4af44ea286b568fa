"""All the SQL: what can be asked of the library's index, and what can be written to it.

Whatever needs pandas is imported on use, so that refreshing a site does not have to wait for it.
"""

from __future__ import annotations

import hashlib
import json
import secrets
import sqlite3
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Mapping, MutableSet, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from glucoscope.core.authorship import UNKNOWN_AUTHORSHIP, Authorship
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.storage.authors import authorship_in, authorship_now
from glucoscope.storage.originals import Originals
from glucoscope.storage.space import Space

if TYPE_CHECKING:
    from glucoscope.core.period import Period, Stretch
    from glucoscope.core.person import Exclusion, Note
    from glucoscope.readers.answers import Answers

LONGEST_NAME = 80
LONGEST_FILE_NAME = 200
LONGEST_NOTE = 500

# These have no foreign key, because they also serve people who are not in the library.
_DECISION_TABLES = ("settings", "exclusions", "notes", "case_notes", "reviews", "patients")
_HISTORY_TABLES = ("case_notes", "reviews")  # long, and what is written anew gets a new id
_ONE_A_PERSON = {
    "sites": Message("Both have a connected site, and a person can have only one. Remove one first."),
    "watched_folders": Message("Both have a watched folder, and a person can have only one. Remove one first."),
}
_FILE_COLUMNS = "id, person_id, name, original, subject, answers, taken_from, site_part"


@dataclass(frozen=True)
class StoredPerson:
    id: str
    name: str
    is_study: bool
    has_files: bool
    patient_name: str = ""  # where their details give one
    record_number: str = ""

    @property
    def label(self) -> str:
        """For a picker. It tells patients of one name apart."""
        shown = self.patient_name or self.name
        mark = self.record_number or self.name
        return shown if mark == shown else f"{shown} ({mark})"

    def is_called(self, name: str) -> bool:
        names = {self.name, self.patient_name, self.record_number, self.label}
        return any(is_same_name(own, name) for own in names if own)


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
        rows = self.select(
            """SELECT id, people.name, is_study, id IN (SELECT person_id FROM files) AS has_files,
                coalesce(patients.name, '') AS patient_name, coalesce(record_number, '') AS record_number
            FROM people LEFT JOIN patients ON person_id = id ORDER BY people.rowid"""
        )
        return [
            StoredPerson(person_id, name, bool(is_study), bool(has_files), patient_name, record_number)
            for person_id, name, is_study, has_files, patient_name, record_number in rows
        ]

    def named(self, name: str) -> StoredPerson | None:
        """By name or record number. Of several, none is guessed at."""
        fitting = [person for person in self.people() if person.is_called(name)]
        if len(fitting) > 1:
            raise GlucoscopeError(
                Message(
                    "“{name}” fits several patients: {people}. Give the name with its record number.",
                    name=name,
                    people=[person.label for person in fitting],
                )
            )
        return next(iter(fitting), None)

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

    def site_parts(self, person_id: str, site: str) -> dict[str, str]:
        """The digest of each, by its name within the site."""
        query = "SELECT site_part, original FROM files WHERE person_id = ? AND site_part LIKE ?"
        rows = self.select(query, person_id, f"{site}:%")
        return {row["site_part"].removeprefix(f"{site}:"): row["original"] for row in rows}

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

    def setting_authorship(self, person_id: str, name: str) -> Authorship:
        rows = self.select("SELECT author, written_at FROM settings WHERE person_id = ? AND name = ?", person_id, name)
        return authorship_in(rows[0]) if rows else UNKNOWN_AUTHORSHIP

    def settings_by_person(self, prefix: str) -> dict[str, dict[str, str]]:
        """Those whose names start so."""
        settings: dict[str, dict[str, str]] = defaultdict(dict)
        for row in self.select("SELECT person_id, name, value FROM settings WHERE name LIKE ?", f"{prefix}%"):
            settings[row["person_id"]][row["name"]] = row["value"]
        return settings

    def states_by_person(self, ignored_prefix: str) -> dict[str, list[tuple[Any, ...]]]:
        """The rows that each person's figures depend on. Settings whose names have the prefix change none."""
        rows = [
            *self.select(f"SELECT {_FILE_COLUMNS} FROM files ORDER BY rowid"),
            *self.select("SELECT person_id, id, label, note, stretches FROM exclusions ORDER BY rowid"),
            *self.select(
                "SELECT person_id, name, value FROM settings WHERE name NOT LIKE ? ORDER BY name", f"{ignored_prefix}%"
            ),
        ]
        states = defaultdict(list)
        for row in rows:
            states[row["person_id"]].append(tuple(row))
        return states

    def decisions(self, person_id: str) -> list[sqlite3.Row]:
        """Their exclusions, notes, details and settings alike. A setting's id is its name, and the details' theirs."""
        return self.select(
            """SELECT 'exclusions' AS source, rowid, id, stretches, readings_hash FROM exclusions WHERE person_id = ?1
            UNION ALL SELECT 'notes', rowid, id, stretches, readings_hash FROM notes WHERE person_id = ?1
            UNION ALL SELECT 'patients', rowid, person_id, '[]', readings_hash FROM patients WHERE person_id = ?1
            UNION ALL SELECT 'case_notes', rowid, id, '[]', readings_hash FROM case_notes WHERE person_id = ?1
            UNION ALL SELECT 'reviews', rowid, id, '[]', readings_hash FROM reviews WHERE person_id = ?1
            UNION ALL SELECT 'settings', rowid, name, '[]', readings_hash FROM settings WHERE person_id = ?1""",
            person_id,
        )

    def exclusions(self, person_id: str) -> list[Exclusion]:
        from glucoscope.core.person import Exclusion

        rows = self.select(
            "SELECT id, label, note, stretches, author, written_at FROM exclusions WHERE person_id = ? ORDER BY rowid",
            person_id,
        )
        return [
            Exclusion(row["id"], row["label"], row["note"], stretches_from(row["stretches"]), authorship_in(row))
            for row in rows
        ]

    def notes(self, person_id: str) -> list[Note]:
        from glucoscope.core.period import Period
        from glucoscope.core.person import Note, NoteKind

        notes = []
        query = """SELECT id, text, tags, stretches, kind, value, hours, author, written_at
            FROM notes WHERE person_id = ? ORDER BY stretches"""
        for row in self.select(query, person_id):
            (stretch,) = stretches_from(row["stretches"])
            tag = next(iter(json.loads(row["tags"])), "")
            period = Period(stretch.start, stretch.end)
            kind = NoteKind(row["kind"])
            notes.append(
                Note(row["id"], period, tag, row["text"], kind, row["value"], row["hours"], authorship_in(row))
            )
        return notes

    def digest_of_records(self) -> str:
        """Without how far fetching and watching have come, which changes also when they find nothing."""
        tables = [table for table in ("people", "files", *_DECISION_TABLES) if table not in _HISTORY_TABLES]
        columns = {table: self._columns_of(table) for table in tables}
        return self._digest_of(columns | {"sites": "person_id, url", "watched_folders": "person_id, path"})

    def digest_of_history(self) -> str:
        return self._digest_of(dict.fromkeys(_HISTORY_TABLES, "id"))

    def layout_answer(self, layout: str, topic: str) -> str:
        rows = self.select("SELECT answer FROM layouts WHERE layout = ? AND topic = ?", layout, topic)
        return rows[0]["answer"] if rows else ""

    def salt(self) -> bytes:
        return b"".join(row["salt"] for row in self.select("SELECT salt FROM salt"))

    def fingerprints(self) -> list[sqlite3.Row]:
        return self.select(
            """SELECT person_id, first_minute, last_minute, readings, entries, labels
            FROM fingerprints JOIN files ON files.id = file_id ORDER BY files.rowid"""
        )

    def sites(self) -> list[sqlite3.Row]:
        return self.select("SELECT person_id, url, timezone, progress FROM sites ORDER BY person_id")

    def watched_folders(self) -> list[sqlite3.Row]:
        return self.select("SELECT person_id, path, seen FROM watched_folders")

    def _columns_of(self, table: str) -> str:
        return ", ".join(row["name"] for row in self.select("SELECT name FROM pragma_table_info(?)", table))

    def _digest_of(self, columns_by_table: Mapping[str, str]) -> str:
        """Each table comes as one text, since Python is slow for each row."""
        digest = hashlib.sha256()
        for table, columns in columns_by_table.items():
            for (rows,) in self.select(f"SELECT json_group_array(json_array({columns})) FROM {table}"):
                digest.update(rows.encode())
        return digest.hexdigest()

    def _files(self, condition: str, *values: str) -> list[StoredFile]:
        rows = self.select(f"SELECT {_FILE_COLUMNS} FROM files WHERE {condition} ORDER BY rowid", *values)
        return [_stored_file(dict(row)) for row in rows]


@dataclass(frozen=True)
class Change(Queries):
    index: sqlite3.Connection
    originals: Originals
    space: Space
    deleted_ids: list[str] = field(default_factory=list)  # of people and files
    merged_into: dict[str, str] = field(default_factory=dict)  # by the id that is given up

    def select(self, query: str, *values: object) -> list[sqlite3.Row]:
        return self.index.execute(query, values).fetchall()

    def add_person(self, name: str, is_study: bool = False) -> str:
        """A name that is taken gets a number: two people are never one because they are called alike."""
        free_name = name = clean_name(name)
        number = 1
        while free_name.casefold() in self._taken_names:
            number += 1
            free_name = f"{name} ({number})"
        person_id = new_id()
        self._put("people", id=person_id, name=free_name, is_study=is_study)
        self._taken_names.add(free_name.casefold())
        return person_id

    def rename_person(self, person_id: str, name: str) -> None:
        name = clean_name(name)
        namesake = self.named(name)
        if namesake and namesake.id != person_id:
            raise GlucoscopeError(Message("Someone is already called “{name}”.", name=name))
        self._execute(  # details that only repeat the old name follow it
            "UPDATE patients SET name = '' WHERE person_id = ?1 AND name = (SELECT name FROM people WHERE id = ?1)",
            person_id,
        )
        self._execute("UPDATE people SET name = ? WHERE id = ?", name, person_id)

    def delete_person(self, person_id: str) -> None:
        for file in self.files(person_id):
            self.delete_file(file)
        self._execute("DELETE FROM people WHERE id = ?", person_id)
        self.deleted_ids.append(person_id)
        for table in _DECISION_TABLES:
            self._execute(f"DELETE FROM {table} WHERE person_id = ?", person_id)

    def hand_over_decisions(self, source_id: str, target_id: str) -> None:
        """With a connected site and a watched folder. Where both have a setting, the target's stands."""
        for table, refusal in _ONE_A_PERSON.items():
            if len(self.select(f"SELECT 1 FROM {table} WHERE person_id IN (?, ?)", source_id, target_id)) > 1:
                raise GlucoscopeError(refusal)
        for table in (*_DECISION_TABLES, *_ONE_A_PERSON):
            self._execute(f"UPDATE OR IGNORE {table} SET person_id = ? WHERE person_id = ?", target_id, source_id)
        self.merged_into[source_id] = target_id

    def save_file(self, file: StoredFile) -> None:
        """Add it, or change the file with its id, which keeps its place in the order."""
        earlier = self.file(file.id)
        if earlier and earlier.original != file.original:
            self.originals.doubt(earlier.original)
        self._execute("DELETE FROM fingerprints WHERE file_id = ?", file.id)
        self.index.execute(
            f"""INSERT INTO files ({_FILE_COLUMNS})
            VALUES (:id, :person_id, :name, :original, :subject, :answers, :taken_from, :site_part)
            ON CONFLICT (id) DO UPDATE SET
                person_id = :person_id, name = :name, original = :original, subject = :subject,
                answers = :answers, taken_from = :taken_from, site_part = :site_part""",
            vars(file) | {"name": clean_file_name(file.name), "answers": json.dumps(given(file.answers))},
        )

    def save_fingerprint(self, file_id: str, columns: Mapping[str, object]) -> None:
        self._put("fingerprints", file_id=file_id, **columns)

    def delete_file(self, file: StoredFile) -> None:
        """A remembered answer that it was read with goes too, since that answer may be why it is deleted."""
        self.originals.doubt(file.original)
        self._execute("DELETE FROM layouts WHERE instr(?, layout)", file.answers.layouts)
        self._execute("DELETE FROM files WHERE id = ?", file.id)
        self.deleted_ids.append(file.id)

    def set(self, person_id: str, name: str, value: str) -> None:
        self.space.claim(len(value))
        self._put("settings", person_id=person_id, name=name, value=value, **authorship_now()._asdict())

    def exclude(
        self, person_id: str, label: str, note: str, stretches: Sequence[Stretch], authorship: Authorship | None = None
    ) -> None:
        """`authorship` is for one that is only moved."""
        stored = stretches_to_text(stretches)
        self.space.claim(len(stored))
        # The same stretches again, as from a double click, take the place of the earlier exclusion.
        self._execute("DELETE FROM exclusions WHERE person_id = ? AND stretches = ?", person_id, stored)
        self._put(
            "exclusions",
            id=new_id(),
            person_id=person_id,
            label=label,
            note=note[:LONGEST_NOTE],
            stretches=stored,
            **(authorship or authorship_now())._asdict(),
        )

    def move_exclusion(self, exclusion_id: str, stretches: Sequence[Stretch]) -> None:
        self._execute("UPDATE exclusions SET stretches = ? WHERE id = ?", stretches_to_text(stretches), exclusion_id)

    def undo_exclusion(self, person_id: str, exclusion_id: str) -> None:
        self._execute("DELETE FROM exclusions WHERE id = ? AND person_id = ?", exclusion_id, person_id)

    def add_note(
        self,
        person_id: str,
        period: Period,
        tag: str,
        text: str,
        kind: str = "note",
        value: float | None = None,
        hours: str = "",
        authorship: Authorship | None = None,
    ) -> None:
        """`authorship` is for one that is only moved."""
        from glucoscope.core.period import Stretch

        tags = json.dumps([clean_name(tag)] if tag.strip() else [])
        stretches = stretches_to_text([Stretch(period.start, period.end)])
        self.space.claim(len(text))
        self._put(
            "notes",
            id=new_id(),
            person_id=person_id,
            text=text[:LONGEST_NOTE],
            tags=tags,
            stretches=stretches,
            kind=kind,
            value=value,
            hours=hours,
            **(authorship or authorship_now())._asdict(),
        )

    def remove_note(self, person_id: str, note_id: str) -> None:
        self._execute("DELETE FROM notes WHERE id = ? AND person_id = ?", note_id, person_id)

    def remember_layout(self, layout: str, topic: str, answer: str) -> None:
        self._put("layouts", layout=layout, topic=topic, answer=answer)

    def set_readings_hash(self, decision: sqlite3.Row, readings_hash: str) -> None:
        statement = f"UPDATE {decision['source']} SET readings_hash = ? WHERE rowid = ?"
        self._execute(statement, readings_hash, decision["rowid"])

    def save_site(self, person_id: str, url: str, timezone: str, progress: Mapping[str, Any]) -> None:
        self._put("sites", person_id=person_id, url=url, timezone=timezone, progress=json.dumps(progress))

    def delete_site(self, person_id: str) -> None:
        self._execute("DELETE FROM sites WHERE person_id = ?", person_id)

    def watch_folder(self, person_id: str, path: str, seen: Mapping[str, Any]) -> None:
        self._put("watched_folders", person_id=person_id, path=path, seen=json.dumps(seen))

    def mark_seen(self, person_id: str, seen: Mapping[str, Any]) -> None:
        self._execute("UPDATE watched_folders SET seen = ? WHERE person_id = ?", json.dumps(seen), person_id)

    def stop_watching(self, person_id: str) -> None:
        self._execute("DELETE FROM watched_folders WHERE person_id = ?", person_id)

    def _execute(self, statement: str, *values: object) -> None:
        self.index.execute(statement, values)

    def _put(self, table: str, **columns: object) -> None:
        """A new row, in place of any with the same key."""
        placeholders = ", ".join(f":{name}" for name in columns)
        self.index.execute(f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({placeholders})", columns)

    @cached_property
    def _taken_names(self) -> MutableSet[str]:
        return {person.name.casefold() for person in self.people()}


def clean_name(name: str, longest: int = LONGEST_NAME) -> str:
    printable = "".join(filter(str.isprintable, name))
    cleaned = " ".join(printable.split())[:longest]
    if not cleaned:
        raise GlucoscopeError(Message("A name cannot be empty."))
    return cleaned


def clean_file_name(name: str) -> str:
    return clean_name(name, LONGEST_FILE_NAME)


def new_id() -> str:
    # A leading letter, so that nothing takes an id for a number.
    return f"p{secrets.token_hex(6)}"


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
