import sqlite3
import stat
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest

from glucoscope.storage.clinic import accounts as module
from glucoscope.storage.clinic.access_log import AccessLog
from glucoscope.storage.clinic.account_errors import AccountError, Problem
from glucoscope.storage.clinic.accounts import Accounts
from glucoscope.storage.clinic.sessions import Sessions
from tests.clinic import PASSWORD, QUICK_HASHER, add_accounts

# RFC 6238, appendix B: the key, and the last six digits of its codes for two half minutes in a row.
RFC_KEY = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
RFC_TIME, RFC_CODE, RFC_NEXT_CODE = 1_111_111_109, "081804", "050471"
HERE = "192.0.2.1"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=RFC_TIME)
    monkeypatch.setattr(time, "time", lambda: clock.now)
    return clock


@pytest.fixture
def accounts(own_home, monkeypatch):
    monkeypatch.setattr(module, "hasher", QUICK_HASHER)
    add_accounts(own_home)
    return Accounts(own_home)


@pytest.fixture
def sessions(own_home, accounts):
    return Sessions(own_home, idle_minutes=10)


@pytest.fixture
def tried(own_home, accounts):
    """Each try is made as by a process of its own. Gives the problem and the wait, or None."""

    def tried(name="ben", password=PASSWORD, code="", address=HERE):
        try:
            Sessions(own_home).sign_in(name, password, code, address)
        except AccountError as error:
            return error.problem, error.wait_s
        return None

    return tried


WRONG = (Problem.NOT_SIGNED_IN, 0)


def problem_of(call, *arguments):
    with pytest.raises(AccountError) as refusal:
        call(*arguments)
    return refusal.value.problem


def test_a_password_is_stored_only_as_an_argon2_hash_in_a_private_file(own_home):
    Accounts(own_home).add("ana", PASSWORD)
    token = Sessions(own_home).sign_in("ana", PASSWORD, "", HERE).token
    stored = b"".join(path.read_bytes() for path in own_home.rglob("*.sqlite"))
    assert (PASSWORD.encode() in stored, token.encode() in stored) == (False, False)
    assert b"$argon2id$v=19$m=65536,t=3" in stored
    if sys.platform != "win32":
        assert {stat.S_IMODE(path.stat().st_mode) for path in own_home.rglob("*.sqlite")} == {0o600}


@pytest.mark.parametrize(
    ("name", "password", "problem"),
    [
        *((name, PASSWORD, Problem.BAD_NAME) for name in ("", "a b", "local:root", "=1+1", "x" * 41)),
        (" BEN ", PASSWORD, Problem.NAME_TAKEN),
        *(("carmen", weak, Problem.WEAK_PASSWORD) for weak in ("eleven char", "121212121212", "CarmenCarmen")),
    ],
)
def test_an_account_that_is_refused(accounts, name, password, problem):
    assert problem_of(accounts.add, name, password) is problem
    assert [account.name for account in accounts.all()] == ["ana", "ben"]


def test_looking_or_mistyping_does_not_make_a_home_a_clinics(own_home):
    assert Accounts(own_home).all() == []
    assert problem_of(Accounts(own_home).disable, "ben") is Problem.NO_SUCH_ACCOUNT
    assert not (own_home / "clinic").exists()


def test_case_and_the_spelling_of_an_accent_make_no_difference_to_a_name(accounts, tried):
    accounts.add("José", "mañana es otro día")
    assert tried(" JOSE\u0301", "man\u0303ana es otro di\u0301a") is None
    assert tried("josé", "Mañana es otro día") == WRONG


def test_the_last_administrator_stays(accounts):
    assert problem_of(accounts.disable, "ana") is problem_of(accounts.set_role, "ana", False) is Problem.LAST_ADMIN
    accounts.set_role("ben", True)

    def disable(name):
        with suppress(AccountError):
            accounts.disable(name)

    with ThreadPoolExecutor() as pool:
        list(pool.map(disable, ["ana", "ben"]))
    assert sorted(account.is_enabled for account in accounts.all()) == [False, True]


@pytest.mark.parametrize("ending", ["disable", "disable and enable", "password", "code", "sign out"])
def test_what_ends_a_session_and_leaves_a_colleagues(accounts, sessions, ending):
    ana, ben = (sessions.sign_in(name, PASSWORD, "", HERE) for name in ("ana", "ben"))
    assert sessions.find(ben.token).account.name == "ben"
    {
        "disable": lambda: accounts.disable("ben"),
        "disable and enable": lambda: (accounts.disable("ben"), accounts.enable("ben")),
        "password": lambda: accounts.set_password("ben", "another long password"),
        "code": lambda: accounts.remove_code("ben"),
        "sign out": lambda: sessions.sign_out(ben),
    }[ending]()
    assert (sessions.find(ben.token), sessions.find(ana.token).account.name) == (None, "ana")


def test_a_session_ends_when_idle_and_after_twelve_hours_however_busy(sessions, clock):
    idle, busy = (sessions.sign_in("ben", PASSWORD, "", HERE).token for _ in range(2))
    clock.now += 599
    assert sessions.find(idle)
    sessions.note_activity(sessions.find(busy))
    clock.now += 1
    assert sessions.find(idle) is None
    while session := sessions.find(busy):
        sessions.note_activity(session)
        clock.now += 540
        assert clock.now < RFC_TIME + 13 * 3600
    assert 0 <= clock.now - (RFC_TIME + 12 * 3600) < 540


@pytest.mark.parametrize("name", ["ben", "nobody", "disabled"])
def test_guessing_slows_alike_for_every_name_from_wherever_it_comes(accounts, tried, clock, name):
    accounts.disable(accounts.add("disabled", "not what is tried").name)
    assert [tried(name, "guess", address=f"192.0.2.{host}") for host in range(5)] == [WRONG] * 5
    for wait_s in (30, 60, 120, 240, 480, 900, 900):
        assert tried(name.upper()) == (Problem.TOO_MANY_TRIES, wait_s)
        clock.now += wait_s
        assert tried(name, "guess") == WRONG
    assert tried("ana") is None


def test_an_unknown_name_costs_a_hash_too_and_is_not_logged(accounts, tried, own_home, monkeypatch):
    checked = []
    monkeypatch.setattr(type(QUICK_HASHER), "verify", lambda _self, stored, _password: checked.append(stored))
    accounts.disable("ben")
    assert [tried("my secret"), tried("ben")] == [WRONG, WRONG]
    assert [stored.startswith("$argon2id$") for stored in checked] == [True, True]
    assert [row.user for row in AccessLog(own_home).rows() if row.action == "failed_sign_in"] == ["ben", ""]


def test_guesses_sent_at_once_are_all_counted(tried):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: tried(password="guess"), range(8))).count(WRONG) == 5


@pytest.mark.parametrize(
    ("address", "elsewhere"),
    [("192.0.2.1", "192.0.2.2"), ("::ffff:192.0.2.1", "::ffff:192.0.2.2"), ("2001:db8::{}", "2001:db8:0:1::1")],
)
def test_guessing_many_names_slows_that_address_alone(tried, clock, address, elsewhere):
    assert [tried(f"name{n}", address=address.format(n)) for n in range(19)] == [WRONG] * 19
    assert tried(address=address.format(1)) is None  # which does not wipe the others' count
    assert tried("last", address=address.format(1)) == WRONG
    assert tried(address=address.format(99)) == (Problem.TOO_MANY_TRIES, 30)
    assert tried(address=elsewhere) is None


def test_an_administrator_can_end_the_wait(accounts, tried):
    for remedy in (lambda: accounts.enable("Ben"), lambda: accounts.set_password("Ben", PASSWORD)):
        assert [tried(password="guess")[0] for _ in range(6)][-1] is Problem.TOO_MANY_TRIES
        remedy()
        assert tried() is None


def test_a_code_counts_from_its_confirmation_and_works_once(accounts, tried, clock, monkeypatch):
    monkeypatch.setattr(module.pyotp, "random_base32", lambda: RFC_KEY)
    assert problem_of(accounts.confirm_code, "ben", RFC_CODE) is Problem.WRONG_CODE
    accounts.offer_code("ben")
    assert (
        accounts.named("ben").enrolment_address == f"otpauth://totp/Glucoscope:ben?secret={RFC_KEY}&issuer=Glucoscope"
    )
    assert problem_of(accounts.confirm_code, "ben", "000000") is Problem.WRONG_CODE
    assert tried() is None
    accounts.confirm_code("ben", "081 804")
    assert [tried(), tried(code=RFC_CODE), tried(password="guess", code=RFC_NEXT_CODE)] == [WRONG] * 3
    clock.now += 61  # the next code is now two half minutes old
    assert tried(code=RFC_NEXT_CODE) == WRONG
    clock.now -= 1
    assert [tried(code=RFC_NEXT_CODE), tried(code=RFC_NEXT_CODE)] == [None, WRONG]
    accounts.remove_code("ben")
    assert tried() is None


def test_nothing_in_the_folder_that_is_backed_up_signs_anyone_in(sessions, own_home):
    sessions.sign_in("ben", PASSWORD, "", HERE)
    with closing(sqlite3.connect(own_home / "clinic" / "accounts.sqlite")) as database:
        assert database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall() == [("accounts",)]
    assert (own_home / "secrets" / "sessions.sqlite").exists()
