"""Who is signed in. It is kept among the secrets, so that a restored backup signs nobody in."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from glucoscope.folders import HOUR_S
from glucoscope.storage.clinic.access_log import AccessLog, Action
from glucoscope.storage.clinic.account_errors import AccountError, Problem
from glucoscope.storage.clinic.accounts import Account, Accounts, plain_name
from glucoscope.storage.clinic.database import Database
from glucoscope.storage.clinic.throttle import Throttle

USUAL_IDLE_MINUTES = 15
LONGEST_SESSION_S = 12 * HOUR_S

_NOTE_ACTIVITY_EVERY_S = 5  # a page's requests come in bursts, and each note is a write to disk
_TABLE = """CREATE TABLE IF NOT EXISTS sessions (
    token_hash TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    session_stamp TEXT NOT NULL,
    started_at REAL NOT NULL,
    active_at REAL NOT NULL
)"""


@dataclass(frozen=True)
class Session:
    token: str
    account: Account
    active_at: float


class Sessions:
    def __init__(self, home: Path, idle_minutes: int = USUAL_IDLE_MINUTES) -> None:
        self._accounts = Accounts(home)
        self._throttle = Throttle(home)
        self._log = AccessLog(home)
        self._idle_s = idle_minutes * 60
        self._database = Database(home / "secrets" / "sessions.sqlite", [_TABLE])

    def sign_in(self, name: str, password: str, code: str, address: str) -> Session:
        """The refusal is the same whichever of the three was wrong."""
        name = plain_name(name)
        self._throttle.count_try(name, address)
        account = self._accounts.with_password(name, password)
        if account is None or (account.has_code and not self._accounts.spend_code(account, code)):
            # What has no account may be a password, typed into the wrong field.
            self._log.add(Action.FAILED_SIGN_IN, user=name if self._accounts.find(name) else "")
            raise AccountError(Problem.NOT_SIGNED_IN)
        self._throttle.forget(name)
        self._log.add(Action.SIGN_IN, user=name)
        return self._start(account)

    def require_password(self, name: str, password: str, address: str) -> None:
        """Before a change to one's own account, since an open browser may have been left alone."""
        self._throttle.count_try(name, address)
        if self._accounts.with_password(name, password) is None:
            raise AccountError(Problem.WRONG_PASSWORD)
        self._throttle.forget(name)

    def find(self, token: str) -> Session | None:
        """None once it has ended, for whatever reason."""
        now = time.time()
        with self._database.reading() as database:
            row = database.execute(
                "SELECT name, session_stamp, active_at FROM sessions "
                "WHERE token_hash = ? AND active_at > ? AND started_at > ?",
                (_hashed(token), now - self._idle_s, now - LONGEST_SESSION_S),
            ).fetchone()
        account = self._accounts.find(row["name"]) if row else None
        if account is None or account.session_stamp != row["session_stamp"]:
            return None
        return Session(token, account, row["active_at"])

    def note_activity(self, session: Session) -> None:
        now = time.time()
        if now - session.active_at >= _NOTE_ACTIVITY_EVERY_S:
            with self._database.changing() as database:
                statement = "UPDATE sessions SET active_at = ? WHERE token_hash = ?"
                database.execute(statement, (now, _hashed(session.token)))

    def sign_out(self, session: Session) -> None:
        with self._database.changing() as database:
            database.execute("DELETE FROM sessions WHERE token_hash = ?", (_hashed(session.token),))
        self._log.add(Action.SIGN_OUT, user=session.account.name)

    def _start(self, account: Account) -> Session:
        token, now = secrets.token_urlsafe(32), time.time()
        with self._database.changing() as database:
            database.execute("DELETE FROM sessions WHERE started_at < ?", (now - LONGEST_SESSION_S,))
            database.execute(
                "INSERT INTO sessions (token_hash, name, session_stamp, started_at, active_at) VALUES (?, ?, ?, ?, ?)",
                (_hashed(token), account.name, account.session_stamp, now, now),
            )
        return Session(token, account, now)


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
