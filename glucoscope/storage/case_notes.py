"""The history of notes on a person as a whole. An entry is added or removed, and never overwritten."""

import json
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from glucoscope.core.authorship import Authorship
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.storage.authors import authorship_in, authorship_now, current_author
from glucoscope.storage.clinic.acting import current_actor
from glucoscope.storage.queries import LONGEST_NOTE, Change, Queries, new_id

_SECOND_PRESS_WITHIN = timedelta(minutes=1)
_NOT_IGNORED = "id NOT IN (SELECT value FROM json_each(?))"


class CaseNote(NamedTuple):
    id: str
    text: str
    authorship: Authorship

    @property
    def is_removable(self) -> bool:
        """By its author, or by an administrator."""
        actor = current_actor()
        return self.authorship.author == current_author() or bool(actor and actor.is_admin)


def case_notes(index: Queries, person_id: str, ignored_ids: Collection[str] = ()) -> list[CaseNote]:
    """The newest first."""
    rows = index.select(
        f"""SELECT id, text, author, written_at FROM case_notes
        WHERE person_id = ? AND {_NOT_IGNORED} ORDER BY rowid DESC""",
        person_id,
        json.dumps(list(ignored_ids)),
    )
    return [CaseNote(row["id"], row["text"], authorship_in(row)) for row in rows]


def case_notes_in_brief(
    index: Queries, person_ids: Collection[str], ignored_ids: Collection[str]
) -> dict[str, tuple[CaseNote, str]]:
    """Each person's latest entry, and all their entries as one text. A list of thousands cannot afford more."""
    rows = index.select(  # beside max(), SQLite takes the bare columns from the row that has the maximum
        f"""SELECT person_id, max(rowid), id, text, author, written_at, group_concat(text, char(10, 10)) AS texts
        FROM case_notes WHERE person_id IN (SELECT value FROM json_each(?)) AND {_NOT_IGNORED} GROUP BY person_id""",
        json.dumps(list(person_ids)),
        json.dumps(list(ignored_ids)),
    )
    return {row["person_id"]: (CaseNote(row["id"], row["text"], authorship_in(row)), row["texts"]) for row in rows}


def add_case_note(change: Change, person_id: str, text: str) -> None:
    text = text.strip().replace("\r\n", "\n")
    if len(text) > LONGEST_NOTE:
        raise GlucoscopeError(Message("A note can have up to {most} characters.", most=LONGEST_NOTE))
    if not text or _is_just_added(change, person_id, text):
        return
    change.space.claim(len(text))
    change.index.execute(
        "INSERT INTO case_notes (id, person_id, text, author, written_at) VALUES (?, ?, ?, ?, ?)",
        (new_id(), person_id, text, *authorship_now()),
    )


def remove_case_note(change: Change, person_id: str, note_id: str) -> None:
    """For one that was written on the wrong person."""
    note = next((note for note in case_notes(change, person_id) if note.id == note_id), None)
    if note is None:
        return
    if not note.is_removable:
        raise GlucoscopeError(Message("Only its author or an administrator can remove a note."))
    change.index.execute("DELETE FROM case_notes WHERE id = ?", (note_id,))


def _is_just_added(change: Change, person_id: str, text: str) -> bool:
    """A second button that is pressed before the first is answered sends the same text again."""
    query = "SELECT 1 FROM case_notes WHERE person_id = ? AND author = ? AND text = ? AND written_at > ?"
    since = (datetime.now(UTC) - _SECOND_PRESS_WITHIN).isoformat(timespec="seconds")
    return bool(change.select(query, person_id, current_author(), text, since))
