import io

import pytest

from glucoscope.storage.clinic import accounts
from tests.clinic import PASSWORD, QUICK_HASHER


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(accounts, "hasher", QUICK_HASHER)
    monkeypatch.setenv("GLUCOSCOPE_PASSWORD", PASSWORD)


def test_managing_accounts(run, own_home, monkeypatch):
    run("users", "add", "Ana", "--role", "admin")
    run("users", "add", "ben")
    assert "only administrator" in run("users", "disable", "ana", status=1).err
    assert "no account" in run("users", "reset-password", "cai", status=1).err
    run("users", "disable", "ben")
    assert run("users", "list").out.splitlines()[1:] == ["ana,admin,True,False", "ben,member,False,False"]
    run("users", "enable", "ben")
    run("users", "set-role", "ben", "admin")
    run("users", "reset-code", "ben")
    monkeypatch.delenv("GLUCOSCOPE_PASSWORD")
    typed = io.StringIO("what was typed in\n" * 2)
    monkeypatch.setattr("click.termui.hidden_prompt_func", lambda _prompt: typed.readline().strip())
    run("users", "reset-password", "ben")
    assert accounts.Accounts(own_home).with_password("ben", "what was typed in").is_admin


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--host", "127.0.0.2"], 2, "--host needs"),
        (["--clinic", "--host", "127.0.0.2"], 2, "--host needs"),
        (["--behind-https"], 2, "goes with --clinic"),
        (["--clinic", "export.csv"], 2, "only its library"),
        (["--clinic"], 1, "users add NAME --role admin"),
    ],
)
def test_a_server_that_is_not_started(run, options, status, cause):
    assert cause in run("serve", *options, status=status).err
