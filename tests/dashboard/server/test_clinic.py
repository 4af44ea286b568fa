"""Signing in and out of a clinic, and how long a session lasts."""

import time
from types import SimpleNamespace

import pytest
from filelock import FileLock

from dashboard.server import site as site_module
from dashboard.server.site import Mode, Site, site_for_procfile
from glucoscope.core.errors import GlucoscopeError
from glucoscope.folders import private
from glucoscope.storage.clinic.access_log import AccessLog
from glucoscope.storage.clinic.accounts import Accounts
from glucoscope.storage.clinic.acting import current_actor
from glucoscope.storage.clinic.throttle import Throttle
from tests.clinic import PASSWORD, add_accounts, dash_client_of
from tests.dashboard.server.serving import server_for

BEN = {"username": "ben", "password": PASSWORD}
PROXIED = {"Host": "clinic.example", "X-Forwarded-Proto": "https"}


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.time())
    monkeypatch.setattr(time, "time", lambda: clock.now)
    return clock


def is_in(client):
    """Asking does not count as activity."""
    return client.get("/login").status_code == 303


def test_signing_in_leads_back_to_what_was_asked_for_and_never_to_another_site(clinic):
    asked = clinic().get("/explore?person=p1&token=old&from=2025-03-01T00:00").location
    assert clinic().post(asked, data=BEN).location == "/explore?person=p1&from=2025-03-01T00%3A00"
    for elsewhere in ("//example.org", "/\\example.org", "https://example.org", "/\t/example.org", "/?\nx"):
        assert clinic().post("/login", data=BEN, query_string={"next": elsewhere}).location == "/people"


def test_the_owners_token_opens_nothing(clinic, monkeypatch):
    monkeypatch.setenv("GLUCOSCOPE_TOKEN", "chosen")
    assert clinic().get("/_dash-layout?token=chosen", headers={"Authorization": "token chosen"}).status_code == 401


def test_a_refusal_reads_the_same_for_any_name_which_stays_text(clinic):
    def answers(name):
        tries = [clinic().post("/login", data={"username": name, "password": "guess"}) for _ in range(6)]
        return [(answer.status_code, answer.text.replace(f'"{name}"', "")) for answer in tries]

    known = answers("ben")
    assert known == answers("bob")
    assert (known[-1][0], "Wait 1 minute," in known[-1][1]) == (429, True)
    assert "<b>" not in clinic().post("/login", data={"username": '"><b>'}).text


def test_another_site_can_sign_nobody_in_or_out(clinic):
    ben, foreign = clinic("ben"), {"Origin": "https://example.org"}
    assert [ben.post(path, data=BEN, headers=foreign).status_code for path in ("/login", "/logout")] == [403, 403]
    assert is_in(ben)


def test_a_copy_of_the_cookie_is_no_use_after_signing_out(clinic, own_home):
    ben, copy = clinic("ben"), clinic()
    name = ben.application.config["SESSION_COOKIE_NAME"]
    cookie = ben.get_cookie(name)
    assert (cookie.http_only, cookie.same_site, cookie.expires) == (True, "Lax", None)
    copy.set_cookie(name, cookie.value)
    assert copy.get("/_dash-layout").status_code == 200
    assert current_actor() is None
    ben.post("/logout")
    assert copy.get("/_dash-layout").status_code == 401
    assert [(row.user, row.action) for row in AccessLog(own_home).rows()][:2] == [
        ("ben", "sign_out"),
        ("ben", "sign_in"),
    ]


def test_a_new_role_counts_from_the_next_request(clinic, own_home):
    ben = clinic("ben")
    assert ben.get("/download/access-log").status_code == 403
    Accounts(own_home).set_role("ben", True)
    assert ben.get("/download/access-log").status_code == 200


def test_a_page_that_keeps_itself_current_times_out_and_is_emptied(clinic, clock):
    http = clinic("ben")
    page = dash_client_of(http)
    page.open("/account", "?unit=mmol")
    clock.now += 14 * 60
    page.set("may-look", "data", 1)
    page.set("look-timer", "n_intervals", 1)
    assert page.set("refresh", "data", 1)  # as when a colleague has saved something
    page.draw_the_rest()
    assert (is_in(http), page.props("sign-in").get("href")) == (True, None)
    clock.now += 60
    page.set("look-timer", "n_intervals", 2)
    assert (is_in(http), page.props("sign-in")["href"]) == (False, "/login?next=%2Faccount%3Funit%3Dmmol")
    assert not page.find(field="new")


@pytest.mark.parametrize("doing", ["choosing", "typing", "opening"])
def test_what_a_person_does_keeps_them_signed_in_for_one_more_idle_time(clinic, clock, doing):
    http = clinic("ben")
    page = dash_client_of(http)
    page.open("/account")
    clock.now += 14 * 60
    if doing == "choosing":
        page.set("url", "search", "?unit=mmol")
    elif doing == "opening":
        page.open("/account")
    else:
        page.find(field="new")[0]["value"] = "half a wo"
    for minutes, expected in ((0, True), (14, True), (1, False)):
        clock.now += minutes * 60
        page.set("look-timer", "n_intervals", minutes)
        assert is_in(http) == expected


def test_a_page_left_open_by_one_person_is_not_carried_on_by_the_next(clinic):
    http = clinic("ana")
    page = dash_client_of(http)
    page.open("/accounts")
    http.post("/login", data=BEN)
    page.set("look-timer", "n_intervals", 1)
    assert page.props("sign-in")["href"].startswith("/login")


def test_on_its_own_it_answers_only_at_localhost_and_believes_no_proxy(clinic):
    assert clinic().get("/login", headers=PROXIED).status_code == 403
    tries = [
        clinic().post("/login", data={"username": f"name{n}"}, headers={"X-Forwarded-For": f"192.0.2.{n}"})
        for n in range(21)
    ]
    assert tries[-1].status_code == 429


def test_behind_a_proxy_it_needs_https_and_counts_tries_by_the_address_that_the_proxy_saw(own_home):
    add_accounts(own_home)
    client = server_for(Site(own_home, Mode.CLINIC, behind_https=True)).test_client()
    assert [client.get(path).status_code for path in ("/login", "/health")] == [403, 200]

    def tried(data, forwarded_for):
        return client.post("/login", data=data, headers=PROXIED | {"X-Forwarded-For": forwarded_for})

    for n in range(20):
        Throttle(own_home).count_try(f"name{n}", "192.0.2.1")
    assert tried(BEN, "192.0.2.2, 192.0.2.1").status_code == 429
    answer = tried(BEN, "192.0.2.1, 192.0.2.2")
    cookie = answer.headers["Set-Cookie"]
    assert (cookie.startswith("__Host-"), "; Secure" in cookie) == (True, True)
    assert answer.headers["Strict-Transport-Security"] == "max-age=31536000"


def test_the_procfiles_settings(own_home):
    assert site_for_procfile(own_home, {}).mode is Mode.VISITORS
    setting = {"GLUCOSCOPE_CLINIC": "behind-https"}
    assert site_for_procfile(own_home, setting) == Site(own_home, Mode.CLINIC, behind_https=True, idle_minutes=15)
    assert site_for_procfile(own_home, setting | {"GLUCOSCOPE_IDLE_MINUTES": "5"}).idle_minutes == 5
    for wrong in ({"GLUCOSCOPE_CLINIC": "1"}, setting | {"GLUCOSCOPE_IDLE_MINUTES": "0"}):
        with pytest.raises(GlucoscopeError, match=list(wrong)[-1]):
            site_for_procfile(own_home, wrong)


def test_one_process_at_a_time_looks_into_watched_folders(own_home, monkeypatch):
    looks = []
    monkeypatch.setattr(site_module, "add_new_exports", looks.append)
    site = Site(own_home, Mode.CLINIC)
    with FileLock(private(own_home / "runs") / "watching.lock"):
        site.look_into_folders()
    assert not looks
    site.look_into_folders()
    assert len(looks) == 1
