"""Everything that can be written to the library."""

from __future__ import annotations

import json
import secrets
import sqlite3
from collections.abc import MutableSet, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from glucoscope.core.errors import GlucoscopeError
from glucoscope.storage.originals import Originals
from glucoscope.storage.queries import Queries, StoredFile, given, stretches_to_text
from glucoscope.storage.space import Space

if TYPE_CHECKING:
    from glucoscope.core.period import Period, Stretch

LONGEST_NAME = 80
LONGEST_FILE_NAME = 200
LONGEST_NOTE = 500

# These have no foreign key, because they also serve people who are not in the library.
DECISION_TABLES = ("settings", "exclusions", "notes")


@dataclass(frozen=True)
class Change(Queries):
    index: sqlite3.Connection
    originals: Originals
    space: Space
    deleted_ids: list[str] = field(default_factory=list)  # of people and files

    def select(self, query: str, *values: object) -> list[sqlite3.Row]:
        return self.index.execute(query, values).fetchall()

    def execute(self, statement: str, *values: object) -> None:
        self.index.execute(statement, values)

    def add_person(self, name: str, is_study: bool = False) -> str:
        """A name that is taken gets a number: two people are never one because they are called alike."""
        free_name = name = clean_name(name)
        number = 1
        while free_name.casefold() in self._taken_names:
            number += 1
            free_name = f"{name} ({number})"
        person_id = new_id()
        self.execute("INSERT INTO people VALUES (?, ?, ?)", person_id, free_name, is_study)
        self._taken_names.add(free_name.casefold())
        return person_id

    def rename_person(self, person_id: str, name: str) -> None:
        name = clean_name(name)
        namesake = self.named(name)
        if namesake and namesake.id != person_id:
            raise GlucoscopeError(f"Someone is already called “{name}”.")
        self.execute("UPDATE people SET name = ? WHERE id = ?", name, person_id)

    def delete_person(self, person_id: str) -> None:
        for file in self.files(person_id):
            self.delete_file(file)
        self.execute("DELETE FROM people WHERE id = ?", person_id)
        self.deleted_ids.append(person_id)
        for table in DECISION_TABLES:
            self.execute(f"DELETE FROM {table} WHERE person_id = ?", person_id)

    def save_file(self, file: StoredFile) -> None:
        """Add it, or change the file with its id, which keeps its place in the order."""
        earlier = self.file(file.id)
        if earlier and earlier.original != file.original:
            self.originals.doubt(earlier.original)
        self.execute("DELETE FROM fingerprints WHERE file_id = ?", file.id)
        self.execute(
            """INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (id) DO UPDATE SET
            person_id = ?2, name = ?3, original = ?4, subject = ?5, answers = ?6, taken_from = ?7, site_part = ?8""",
            file.id,
            file.person_id,
            clean_file_name(file.name),
            file.original,
            file.subject,
            json.dumps(given(file.answers)),
            file.taken_from,
            file.site_part,
        )

    def delete_file(self, file: StoredFile) -> None:
        """A remembered answer that it was read with goes too, since that answer may be why it is deleted."""
        self.originals.doubt(file.original)
        self.execute("DELETE FROM layouts WHERE instr(?, layout)", file.answers.layouts)
        self.execute("DELETE FROM files WHERE id = ?", file.id)
        self.deleted_ids.append(file.id)

    def set(self, person_id: str, name: str, value: str) -> None:
        self.space.claim(len(value))
        self.execute("INSERT OR REPLACE INTO settings VALUES (?, ?, ?, '')", person_id, name, value)

    def exclude(self, person_id: str, label: str, note: str, stretches: Sequence[Stretch]) -> None:
        stored = stretches_to_text(stretches)
        self.space.claim(len(stored))
        # The same stretches again, as from a double click, take the place of the earlier exclusion.
        self.execute("DELETE FROM exclusions WHERE person_id = ? AND stretches = ?", person_id, stored)
        values = (new_id(), person_id, label, note[:LONGEST_NOTE], stored)
        self.execute("INSERT INTO exclusions VALUES (?, ?, ?, ?, ?, '')", *values)

    def move_exclusion(self, exclusion_id: str, stretches: Sequence[Stretch]) -> None:
        self.execute("UPDATE exclusions SET stretches = ? WHERE id = ?", stretches_to_text(stretches), exclusion_id)

    def undo_exclusion(self, person_id: str, exclusion_id: str) -> None:
        self.execute("DELETE FROM exclusions WHERE id = ? AND person_id = ?", exclusion_id, person_id)

    def add_note(self, person_id: str, period: Period, tag: str, text: str) -> None:
        from glucoscope.core.period import Stretch  # on use, as in queries.py

        tags = json.dumps([clean_name(tag)] if tag.strip() else [])
        stretches = stretches_to_text([Stretch(period.start, period.end)])
        self.space.claim(len(text))
        values = (new_id(), person_id, text[:LONGEST_NOTE], tags, stretches)
        self.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?, '')", *values)

    def remove_note(self, person_id: str, note_id: str) -> None:
        self.execute("DELETE FROM notes WHERE id = ? AND person_id = ?", note_id, person_id)

    def remember_layout(self, layout: str, topic: str, answer: str) -> None:
        self.execute("INSERT OR REPLACE INTO layouts VALUES (?, ?, ?)", layout, topic, answer)

    @cached_property
    def _taken_names(self) -> MutableSet[str]:
        return {person.name.casefold() for person in self.people()}


def clean_name(name: str, longest: int = LONGEST_NAME) -> str:
    printable = "".join(filter(str.isprintable, name))
    cleaned = " ".join(printable.split())[:longest]
    if not cleaned:
        raise GlucoscopeError("A name cannot be empty.")
    return cleaned


def clean_file_name(name: str) -> str:
    return clean_name(name, LONGEST_FILE_NAME)


def new_id() -> str:
    # A leading letter, so that nothing takes an id for a number.
    return f"p{secrets.token_hex(6)}"
