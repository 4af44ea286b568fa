"""A clinic's access log: who signed in, and who viewed, exported, changed or deleted whom.

It holds account names, ids and codes, and nothing about a patient. Rows are only ever added.
"""

import getpass
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.storage.clinic.acting import current_actor
from glucoscope.storage.clinic.database import Database

if TYPE_CHECKING:
    import pandas as pd

VISIT = timedelta(minutes=30)
LOCAL_USER = "local:"  # before the login name of whoever runs a command on the server

_NO_LIMIT = -1
_REFUSE = "BEGIN SELECT RAISE(ABORT, 'The access log is append-only.'); END"
_TABLES = (
    """CREATE TABLE IF NOT EXISTS log (
        id INTEGER PRIMARY KEY,
        time TEXT NOT NULL,  -- ISO 8601, in UTC
        user TEXT NOT NULL,
        action TEXT NOT NULL,
        person TEXT NOT NULL,
        detail TEXT NOT NULL
    )""",
    "CREATE INDEX IF NOT EXISTS log_by_person ON log (person, user, action, time)",
    f"CREATE TRIGGER IF NOT EXISTS no_update BEFORE UPDATE ON log {_REFUSE}",
    f"CREATE TRIGGER IF NOT EXISTS no_delete BEFORE DELETE ON log {_REFUSE}",
    f"CREATE TRIGGER IF NOT EXISTS no_replace BEFORE INSERT ON log WHEN NEW.id IN (SELECT id FROM log) {_REFUSE}",
)


class Action(StrEnum):
    SIGN_IN = "sign_in"
    FAILED_SIGN_IN = "failed_sign_in"
    SIGN_OUT = "sign_out"
    LIST = "list"
    VIEW = "view"
    EXPORT = "export"
    CHANGE = "change"
    REFRESH = "refresh"  # from a connected site
    MERGE = "merge"  # the detail is the id of the person who remains
    DELETE = "delete"
    ADD_ACCOUNT = "add_account"  # for these four, the detail is the account's name
    CHANGE_ACCOUNT = "change_account"
    DISABLE_ACCOUNT = "disable_account"
    ENABLE_ACCOUNT = "enable_account"
    INVITE = "invite"
    REVOKE_INVITATION = "revoke_invitation"
    UPLOAD = "upload"  # from home, by an invitation
    ACCEPT_UPLOAD = "accept_upload"
    REJECT_UPLOAD = "reject_upload"
    BACKUP = "backup"
    RESTORE = "restore"


# Each card, and each poll of a site, would repeat these.
_ONCE_A_VISIT = (Action.LIST, Action.VIEW, Action.REFRESH)


class Event(NamedTuple):
    action: Action
    person: str = ""  # an id
    detail: str = ""  # a code, an id or an account's name; never a user's text or a file's name


class LogRow(NamedTuple):
    time: str
    user: str
    action: str
    person: str
    detail: str


@dataclass(frozen=True)
class LogFilter:
    """What is left empty lets every row pass."""

    user: str = ""
    actions: Sequence[str] = ()
    people: Sequence[str] = ()
    since: datetime | None = None
    before: datetime | None = None

    def as_sql(self) -> tuple[str, list[str]]:
        conditions = ["TRUE"]
        values: list[str] = []
        users = [self.user] if self.user else []
        for column, allowed in (("user", users), ("action", self.actions), ("person", self.people)):
            if allowed:
                conditions.append(f"{column} IN ({', '.join('?' * len(allowed))})")
                values += allowed
        for condition, time in (("time >= ?", self.since), ("time < ?", self.before)):
            if time:
                conditions.append(condition)
                values.append(_as_text(time))
        return " AND ".join(conditions), values


EVERY_ROW = LogFilter()


@dataclass(frozen=True)
class AccessLog:
    home: Path

    @property
    def path(self) -> Path:
        return self.home / "clinic" / "access-log.sqlite"

    @property
    def is_kept(self) -> bool:
        """Only a clinic's home has the folder, which comes with its first account."""
        return self.path.parent.is_dir()

    def add(self, action: Action, person: str = "", detail: str = "", *, user: str | None = None) -> None:
        self.add_all([Event(action, person, detail)], user=user)

    def add_command_export(self, person_ids: Iterable[str]) -> None:
        """What a command or a Python program reads has left the library."""
        self.add_all(Event(Action.EXPORT, person_id, "command") for person_id in person_ids)

    def add_all(self, events: Iterable[Event], *, user: str | None = None) -> None:
        """By whoever is acting, unless `user` is given. Raises if it cannot: what is not logged must not be done."""
        events = list(events)
        if not events or not self.is_kept:
            return
        user = _current_user() if user is None else user
        with self._database() as database, database.reading() as log:
            if all(_is_repeat(log, user, event) for event in events):  # most requests need not wait for the lock
                return
        with self._database() as database, database.changing() as log:
            time = _as_text(now())
            rows = [(time, user, *event) for event in events if not _is_repeat(log, user, event)]
            log.executemany("INSERT INTO log (time, user, action, person, detail) VALUES (?, ?, ?, ?, ?)", rows)

    def rows(self, wanted: LogFilter = EVERY_ROW, latest: int = _NO_LIMIT) -> list[LogRow]:
        """The newest first."""
        condition, values = wanted.as_sql()
        query = f"SELECT time, user, action, person, detail FROM log WHERE {condition} ORDER BY id DESC LIMIT ?"
        return list(map(LogRow._make, self._select(query, *values, latest)))

    def table(self, wanted: LogFilter = EVERY_ROW) -> "pd.DataFrame":
        """The oldest first."""
        import pandas as pd

        return pd.DataFrame(self.rows(wanted)[::-1], columns=LogRow._fields)

    def count(self, wanted: LogFilter = EVERY_ROW) -> int:
        condition, values = wanted.as_sql()
        return sum(count for (count,) in self._select(f"SELECT count(*) FROM log WHERE {condition}", *values))

    def users(self) -> list[str]:
        return [user for (user,) in self._select("SELECT DISTINCT user FROM log WHERE user != '' ORDER BY user")]

    def ids_of(self, person_id: str) -> list[str]:
        """Theirs, and those of the records that were merged into theirs."""
        query = """
            WITH RECURSIVE
                merges AS MATERIALIZED (SELECT person, detail FROM log WHERE action = 'merge'),
                ids (id) AS (VALUES (?) UNION SELECT person FROM merges JOIN ids ON detail = ids.id)
            SELECT id FROM ids"""
        return [each for (each,) in self._select(query, person_id)] or [person_id]

    def _select(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._database() as database, database.reading() as log:
            return log.execute(query, values).fetchall()

    @contextmanager
    def _database(self) -> Iterator[Database]:
        """Its faults become a refusal."""
        try:
            yield Database(self.path, _TABLES)
        except (sqlite3.Error, OSError) as error:
            message = Message("The access log cannot be used ({cause}). Tell your administrator.", cause=str(error))
            raise GlucoscopeError(message) from None


def between(first: date | None, last: date | None, zone: tzinfo | None = None) -> tuple[datetime | None, ...]:
    """A filter's `since` and `before`. Both days count, by default on this computer's clock."""
    if first and last and last < first:
        raise GlucoscopeError(Message("The end is before the start."))
    edges = (first, last and last + timedelta(days=1))
    return tuple(datetime(day.year, day.month, day.day, tzinfo=zone) if day else None for day in edges)


def now() -> datetime:
    return datetime.now(UTC)


def _current_user() -> str:
    actor = current_actor()
    return actor.name if actor else f"{LOCAL_USER}{getpass.getuser()}"


def _is_repeat(log: sqlite3.Connection, user: str, event: Event) -> bool:
    if event.action not in _ONCE_A_VISIT:
        return False
    query = "SELECT 1 FROM log WHERE person = ? AND user = ? AND action = ? AND time > ?"
    return log.execute(query, (event.person, user, event.action, _as_text(now() - VISIT))).fetchone() is not None


def _as_text(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds")
