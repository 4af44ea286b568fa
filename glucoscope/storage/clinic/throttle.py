"""Slowed guessing: after a few wrong tries for a name, or from an address, each next one waits twice as long."""

import hashlib
import ipaddress
import sqlite3
import time
from dataclasses import dataclass
from pathlib import Path

from glucoscope.folders import DAY_S, HOUR_S
from glucoscope.storage.clinic.account_errors import AccountError, Problem
from glucoscope.storage.clinic.database import Database

_FIRST_WAIT_S = 30
_LONGEST_WAIT_S = 15 * 60
_IPV6_NETWORK_BITS = 64  # one household has all the addresses of such a network
_TABLE = "CREATE TABLE IF NOT EXISTS tries (name TEXT NOT NULL, address TEXT NOT NULL, at REAL NOT NULL)"


@dataclass(frozen=True)
class _Limit:
    column: str
    free_tries: int
    within_s: int

    def wait_s(self, database: sqlite3.Connection, value: str, now: float) -> float:
        query = f"SELECT count(*), max(at) FROM tries WHERE {self.column} = ? AND at > ?"
        count, last = database.execute(query, (value, now - self.within_s)).fetchone()
        if count < self.free_tries:
            return 0
        return last + min(_FIRST_WAIT_S * 2 ** (count - self.free_tries), _LONGEST_WAIT_S) - now


_FOR_A_NAME = _Limit("name", free_tries=5, within_s=DAY_S)
_FROM_AN_ADDRESS = _Limit("address", free_tries=20, within_s=HOUR_S)  # a whole clinic may share one


class Throttle:
    """It treats all names alike, whether or not they have an account."""

    def __init__(self, home: Path) -> None:
        self._database = Database(home / "secrets" / "tries.sqlite", [_TABLE])

    def count_try(self, name: str, address: str) -> None:
        """Raises if it is too soon. A try counts before it is checked, so that many at once gain nothing."""
        name, address = _hashed(name), _network_of(address)
        with self._database.changing() as database:
            now = time.time()
            wait_s = max(_FOR_A_NAME.wait_s(database, name, now), _FROM_AN_ADDRESS.wait_s(database, address, now))
            if wait_s > 0:
                raise AccountError(Problem.TOO_MANY_TRIES, wait_s)
            database.execute("DELETE FROM tries WHERE at < ?", (now - _FOR_A_NAME.within_s,))
            database.execute("INSERT INTO tries (name, address, at) VALUES (?, ?, ?)", (name, address, now))

    def forget(self, name: str) -> None:
        with self._database.changing() as database:
            database.execute("DELETE FROM tries WHERE name = ?", (_hashed(name),))


def _hashed(name: str) -> str:
    """What is typed as a name may be of any length, or a password."""
    return hashlib.sha256(name.encode()).hexdigest()


def _network_of(address: str) -> str:
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), _IPV6_NETWORK_BITS), strict=False))
