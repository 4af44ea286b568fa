"""Links by which a patient can send files, and how much each was used. Only a hash of a link's secret is kept."""

import hashlib
import secrets
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.folders import DAY_S
from glucoscope.readers.limits import MB
from glucoscope.storage.clinic.access_log import AccessLog, Action
from glucoscope.storage.clinic.database import Database

LONGEST_DAYS = 90
LARGEST_SEND_BYTES = 200 * MB
MOST_SENDS_A_DAY = 10
MOST_BYTES_A_LINK = 1_000 * MB

_SECRET_BYTES = 24
_TABLES = (
    """CREATE TABLE IF NOT EXISTS invitations (
        id TEXT PRIMARY KEY,
        secret_hash TEXT NOT NULL UNIQUE,
        person_id TEXT NOT NULL,
        created_at REAL NOT NULL,  -- in seconds since 1970, as all times here
        expires_at REAL NOT NULL
    )""",
    "CREATE TABLE IF NOT EXISTS sends (invitation_id TEXT NOT NULL, sent_at REAL NOT NULL, bytes INTEGER NOT NULL)",
)
_OPEN = "SELECT id, person_id, created_at, expires_at FROM invitations WHERE expires_at > ?"


class ClosedLinkError(GlucoscopeError):
    """The same for a link that is unknown, expired or revoked."""

    def __init__(self) -> None:
        super().__init__(Message("This link does not work. Ask your clinic for a new one."))


class TooLargeError(GlucoscopeError):
    def __init__(self) -> None:
        message = Message(
            "This is more than {megabytes} MB. Send fewer files at a time, or export fewer days.",
            megabytes=LARGEST_SEND_BYTES // MB,
        )
        super().__init__(message)


class TooOftenError(GlucoscopeError):
    """The link has been used too much."""


@dataclass(frozen=True)
class Invitation:
    id: str
    person_id: str
    created_at: float
    expires_at: float


@dataclass(frozen=True)
class Invitations:
    home: Path

    def invite(self, person_id: str, days: int) -> tuple[Invitation, str]:
        """With the secret, which cannot be had again. It ends the person's earlier link."""
        if not 1 <= days <= LONGEST_DAYS:
            raise GlucoscopeError(Message("A link can work for 1 to {days} days.", days=LONGEST_DAYS))
        secret = secrets.token_urlsafe(_SECRET_BYTES)
        now = time.time()
        invitation = Invitation(f"i{secrets.token_hex(6)}", person_id, now, now + days * DAY_S)
        with self._database.changing() as database:
            database.execute("DELETE FROM invitations WHERE person_id = ? OR expires_at <= ?", (person_id, now))
            database.execute("DELETE FROM sends WHERE invitation_id NOT IN (SELECT id FROM invitations)")
            database.execute(
                "INSERT INTO invitations (id, secret_hash, person_id, created_at, expires_at) "
                "VALUES (:id, :secret_hash, :person_id, :created_at, :expires_at)",
                asdict(invitation) | {"secret_hash": _hash_of(secret)},
            )
            AccessLog(self.home).add(Action.INVITE, person_id, invitation.id)
        return invitation, secret

    def open_links(self) -> list[Invitation]:
        """The newest first."""
        return self._select(f"{_OPEN} ORDER BY created_at DESC", time.time())

    def with_secret(self, secret: str) -> Invitation:
        for invitation in self._select(f"{_OPEN} AND secret_hash = ?", time.time(), _hash_of(secret)):
            return invitation
        raise ClosedLinkError

    def admit(self, secret: str, size: int) -> None:
        """Counts a send of so many bytes, or refuses it. One that then breaks off has counted too."""
        invitation = self.with_secret(secret)
        if size > LARGEST_SEND_BYTES:
            raise TooLargeError
        now = time.time()
        with self._database.changing() as database:
            sends_today, bytes_ever = database.execute(
                "SELECT total(sent_at > ?), total(bytes) FROM sends WHERE invitation_id = ?",
                (now - DAY_S, invitation.id),
            ).fetchone()
            if bytes_ever + size > MOST_BYTES_A_LINK:
                raise TooOftenError(Message("This link has no room for these files. Ask your clinic for a new one."))
            if sends_today >= MOST_SENDS_A_DAY:
                raise TooOftenError(Message("This link has been used many times today. Try again tomorrow."))
            database.execute(
                "INSERT INTO sends (invitation_id, sent_at, bytes) VALUES (?, ?, ?)", (invitation.id, now, size)
            )

    def revoke(self, invitation_id: str) -> None:
        for invitation in self._select(f"{_OPEN} AND id = ?", time.time(), invitation_id):
            AccessLog(self.home).add(Action.REVOKE_INVITATION, invitation.person_id, invitation.id)
            with self._database.changing() as database:
                database.execute("DELETE FROM invitations WHERE id = ?", (invitation.id,))

    def end_all_of(self, person_id: str) -> None:
        if self._database.path.exists():
            with self._database.changing() as database:
                database.execute("DELETE FROM invitations WHERE person_id = ?", (person_id,))

    def hand_over(self, source_id: str, target_id: str) -> None:
        """After a merge, the links of both go on working."""
        if self._database.path.exists():
            with self._database.changing() as database:
                database.execute("UPDATE invitations SET person_id = ? WHERE person_id = ?", (target_id, source_id))

    @property
    def _database(self) -> Database:
        return Database(self.home / "clinic" / "invitations.sqlite", _TABLES)

    def _select(self, query: str, *values: object) -> list[Invitation]:
        with self._database.reading() as database:
            return [Invitation(**row) for row in database.execute(query, values)]


def _hash_of(secret: str) -> str:
    """A quick hash is enough, since the secret is random and far too long to guess."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
