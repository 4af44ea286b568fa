"""The author and time that are stored with whatever is written now."""

import sqlite3
from datetime import UTC, datetime

from glucoscope.core.authorship import Authorship
from glucoscope.storage.clinic.acting import current_actor


def current_author() -> str:
    actor = current_actor()
    return actor.name if actor else ""


def authorship_now() -> Authorship:
    return Authorship(current_author(), datetime.now(UTC).isoformat(timespec="seconds"))


def authorship_in(row: sqlite3.Row) -> Authorship:
    return Authorship(row["author"], row["written_at"])
