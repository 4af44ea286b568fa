import json

import pyotp
import pytest

from glucoscope.storage.clinic.access_log import AccessLog
from glucoscope.storage.clinic.accounts import Accounts
from tests.clinic import PASSWORD, dash_client_of

NEW = " spaces at both ends "


@pytest.fixture
def accounts(own_home):
    return Accounts(own_home)


def submit(http, address, action, **typed):
    """Opens the page, fills in that action's form and gives what the answer says."""
    page = dash_client_of(http)
    path, mark, query = address.partition("?")
    page.open(path, mark + query)
    page.draw_the_rest()
    parts = [props for props in page.find() if props["id"].get("action", "").endswith(f"-{action}")]
    for props in parts:
        props["value"] = typed.get(props["id"].get("field"), props.get("value"))
    page.set(next(props["id"] for props in parts if "button" in props["id"]), "n_clicks", 1)
    return json.dumps(page.side_updates)


def test_changing_ones_password_takes_the_current_one_and_signs_every_browser_out(clinic, accounts):
    here, there = clinic("ben"), clinic("ben")
    assert "not your current" in submit(here, "/account", "change_password", current="guess", new=NEW, again=NEW)
    assert "not the same" in submit(here, "/account", "change_password", current=PASSWORD, new=NEW, again="other")
    assert accounts.with_password("ben", PASSWORD)
    submit(here, "/account", "change_password", current=PASSWORD, new=NEW, again=NEW)
    assert [client.get("/_dash-layout").status_code for client in (here, there)] == [401, 401]
    assert clinic().post("/login", data={"username": "ben", "password": NEW}).status_code == 303


def test_an_open_browser_cannot_be_used_to_guess_the_password(clinic):
    ben = clinic("ben")
    said = [submit(ben, "/account", "change_password", current="guess", new=NEW, again=NEW) for _ in range(6)]
    assert "Too many wrong tries" in said[-1]


def test_setting_up_a_code_and_turning_it_off(clinic, accounts):
    ben = clinic("ben")
    for action in ("offer_code", "withdraw_offer", "offer_code"):
        submit(ben, "/account", action)
    code = pyotp.parse_uri(accounts.named("ben").enrolment_address).now()
    assert "not your current" in submit(ben, "/account", "confirm_code", code=code)
    assert "need a code" in submit(ben, "/account", "confirm_code", code=code, current=PASSWORD)
    assert "not your current" in submit(ben, "/account", "stop_using_code")
    assert accounts.named("ben").has_code
    submit(ben, "/account", "stop_using_code", current=PASSWORD)
    assert not accounts.named("ben").has_code


def test_an_administrator_manages_an_account_and_is_logged(clinic, accounts, own_home):
    ana, cai = clinic("ana"), "/accounts?account=3"
    assert "cai can now" in submit(ana, "/accounts", "add_account", name="Cai", new=NEW, again=NEW)
    assert not accounts.with_password("cai", NEW).is_admin
    assert "only administrator" in submit(ana, "/accounts?account=1", "disable")
    submit(ana, cai, "set_role")
    submit(ana, cai, "disable")
    assert not accounts.with_password("cai", NEW)
    submit(ana, cai, "enable")
    submit(ana, cai, "reset_password", new=PASSWORD, again=PASSWORD)
    accounts.offer_code("cai")
    accounts.confirm_code("cai", pyotp.TOTP(accounts.named("cai").offered_secret).now())
    submit(ana, cai, "remove_code")
    account = accounts.with_password("cai", PASSWORD)
    assert (account.is_admin, account.has_code) == (True, False)
    logged = [row.action for row in reversed(AccessLog(own_home).rows()) if (row.user, row.detail) == ("ana", "cai")]
    assert logged == [f"{verb}_account" for verb in ("add", "change", "disable", "enable", "change", "change")]
