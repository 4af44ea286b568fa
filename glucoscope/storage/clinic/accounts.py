"""A clinic's accounts, with their passwords and one-time codes. None is ever deleted, so a name means one person."""

import re
import secrets
import sqlite3
import time
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import argon2
import pyotp

from glucoscope.storage.clinic.access_log import AccessLog, Action
from glucoscope.storage.clinic.account_errors import LONGEST_NAME, SHORTEST_PASSWORD, AccountError, Problem
from glucoscope.storage.clinic.acting import Actor
from glucoscope.storage.clinic.database import Database
from glucoscope.storage.clinic.throttle import Throttle

_FEWEST_DIFFERENT_CHARACTERS = 5
_NAME = re.compile(rf"\w[\w.@-]{{0,{LONGEST_NAME - 1}}}")
_CODE_STEP_S = 30
_CLOCK_DRIFT_STEPS = (0, -1, 1)
_TABLE = """CREATE TABLE IF NOT EXISTS accounts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    is_admin INTEGER NOT NULL,
    is_enabled INTEGER NOT NULL DEFAULT 1,
    password_hash TEXT NOT NULL,
    session_stamp TEXT NOT NULL,
    code_secret TEXT NOT NULL DEFAULT '',
    offered_secret TEXT NOT NULL DEFAULT '',
    last_code_step INTEGER NOT NULL DEFAULT 0
)"""

hasher = argon2.PasswordHasher()


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    is_admin: bool
    is_enabled: bool
    password_hash: str = field(repr=False)
    session_stamp: str = field(repr=False)  # a session lasts only while this stays the same
    code_secret: str = field(repr=False)
    offered_secret: str = field(repr=False)  # until a code from it shows that the phone has it
    last_code_step: int

    @property
    def actor(self) -> Actor:
        return Actor(self.name, bool(self.is_admin))

    @property
    def has_code(self) -> bool:
        return bool(self.code_secret)

    @property
    def enrolment_address(self) -> str:
        """What an authenticator app reads from the QR code."""
        return pyotp.TOTP(self.offered_secret).provisioning_uri(self.name, issuer_name="Glucoscope")


class Accounts:
    def __init__(self, home: Path) -> None:
        self._database = Database(home / "clinic" / "accounts.sqlite", [_TABLE])
        self._log = AccessLog(home)
        self._throttle = Throttle(home)

    def all(self) -> list[Account]:
        with self._database.reading() as database:
            return [Account(**row) for row in database.execute("SELECT * FROM accounts ORDER BY name")]

    def find(self, name: str) -> Account | None:
        with self._database.reading() as database:
            return _find(database, name)

    def named(self, name: str) -> Account:
        with self._database.reading() as database:
            return _named(database, name)

    def add(self, name: str, password: str, is_admin: bool = False) -> Account:
        name = plain_name(name)
        if not _NAME.fullmatch(name):
            raise AccountError(Problem.BAD_NAME)
        password_hash = _hash_of_new(password, name)
        with self._database.changing() as database:
            if _find(database, name):
                raise AccountError(Problem.NAME_TAKEN)
            database.execute(
                "INSERT INTO accounts (name, is_admin, password_hash, session_stamp) VALUES (?, ?, ?, ?)",
                (name, is_admin, password_hash, _new_stamp()),
            )
            self._log.add(Action.ADD_ACCOUNT, detail=name)
            return _named(database, name)

    def disable(self, name: str) -> None:
        self._update(name, Action.DISABLE_ACCOUNT, is_enabled=False, session_stamp=_new_stamp())

    def enable(self, name: str) -> None:
        self._update(name, Action.ENABLE_ACCOUNT, is_enabled=True)
        self._throttle.forget(plain_name(name))

    def set_role(self, name: str, is_admin: bool) -> None:
        self._update(name, Action.CHANGE_ACCOUNT, is_admin=is_admin)

    def set_password(self, name: str, password: str) -> None:
        password_hash = _hash_of_new(password, plain_name(name))
        self._update(name, Action.CHANGE_ACCOUNT, password_hash=password_hash, session_stamp=_new_stamp())
        self._throttle.forget(plain_name(name))

    def offer_code(self, name: str) -> None:
        self._update(name, None, offered_secret=pyotp.random_base32())

    def withdraw_offer(self, name: str) -> None:
        self._update(name, None, offered_secret="")

    def confirm_code(self, name: str, code: str) -> None:
        secret = self.named(name).offered_secret
        step = _step_of(code, secret) if secret else None
        if step is None:
            raise AccountError(Problem.WRONG_CODE)
        self._update(name, Action.CHANGE_ACCOUNT, code_secret=secret, offered_secret="", last_code_step=step)

    def remove_code(self, name: str) -> None:
        """It also ends their sessions, since one may be on the phone that was lost."""
        self._update(name, Action.CHANGE_ACCOUNT, code_secret="", offered_secret="", session_stamp=_new_stamp())

    def with_password(self, name: str, password: str) -> Account | None:
        """It takes as long for a name that has no account, so that timing does not tell which names exist."""
        account = self.find(name)
        unmatched = _unmatched_hash()
        try:
            hasher.verify(account.password_hash if account else unmatched, _plain_password(password))
        except argon2.exceptions.VerificationError:
            return None
        return account if account and account.is_enabled else None

    def spend_code(self, account: Account, code: str) -> bool:
        """A code works once, and no earlier one works after it."""
        step = _step_of(code, account.code_secret)
        if step is None:
            return False
        with self._database.changing() as database:
            statement = "UPDATE accounts SET last_code_step = :step WHERE id = :id AND last_code_step < :step"
            return database.execute(statement, {"step": step, "id": account.id}).rowcount == 1

    def _update(self, name: str, logged_as: Action | None, **columns: object) -> None:
        self.named(name)  # or a mistyped command would make the folder, and so turn an owner's home into a clinic's
        with self._database.changing() as database:
            account = _named(database, name)
            assignments = ", ".join(f"{column} = :{column}" for column in columns)
            database.execute(f"UPDATE accounts SET {assignments} WHERE id = :id", {**columns, "id": account.id})
            has_admin = database.execute("SELECT 1 FROM accounts WHERE is_admin AND is_enabled").fetchone()
            if account.is_admin and account.is_enabled and not has_admin:
                raise AccountError(Problem.LAST_ADMIN)
            if logged_as:
                self._log.add(logged_as, detail=account.name)


def plain_name(name: str) -> str:
    """Case, spaces around it and the keyboard's way of writing an accent make no other name."""
    return unicodedata.normalize("NFKC", name).strip().lower()


def _find(database: sqlite3.Connection, name: str) -> Account | None:
    row = database.execute("SELECT * FROM accounts WHERE name = ?", (plain_name(name),)).fetchone()
    return Account(**row) if row else None


def _named(database: sqlite3.Connection, name: str) -> Account:
    account = _find(database, name)
    if account is None:
        raise AccountError(Problem.NO_SUCH_ACCOUNT)
    return account


def _plain_password(password: str) -> str:
    return unicodedata.normalize("NFKC", password)


def _hash_of_new(password: str, name: str) -> str:
    password = _plain_password(password)
    is_repetitive = len(set(password)) < _FEWEST_DIFFERENT_CHARACTERS
    if len(password) < SHORTEST_PASSWORD or is_repetitive or not password.lower().replace(name, ""):
        raise AccountError(Problem.WEAK_PASSWORD)
    return hasher.hash(password)


@cache
def _unmatched_hash() -> str:
    return hasher.hash(secrets.token_hex())


def _new_stamp() -> str:
    return secrets.token_hex(16)


def _step_of(code: str, secret: str) -> int | None:
    """The half minute to which the code belongs, if that is now or next to now."""
    now = int(time.time()) // _CODE_STEP_S
    # Counted steps, because TOTP's own go through local time, in which an hour can repeat.
    codes = pyotp.HOTP(secret)
    digits = "".join(code.split())
    steps = (now + drift for drift in _CLOCK_DRIFT_STEPS)
    return next((step for step in steps if codes.verify(digits, counter=step)), None)
