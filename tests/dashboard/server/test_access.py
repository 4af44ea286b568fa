import stat
import sys

import pytest

from dashboard.server.site import Site
from tests.dashboard.server.serving import server_for


@pytest.fixture
def site(own_home, monkeypatch):
    monkeypatch.delenv("GLUCOSCOPE_TOKEN", raising=False)
    return Site(own_home)


@pytest.mark.parametrize("path", ["/", "/export/demo-pens.csv", "/nowhere", "/?token=", "/?token=guess", "/?token=ł"])
def test_without_the_token_only_health_answers(site, path):
    client = server_for(site).test_client()
    refused = client.get(path)
    assert (refused.status_code, refused.headers.get("Set-Cookie")) == (401, None)
    assert client.post("/upload/0123abcd", data="x").status_code == 401
    assert client.get("/health").status_code == 200


def test_the_token_becomes_a_cookie_and_leaves_the_address(site):
    client = server_for(site).test_client()
    answer = client.get(f"/?person=p1&token={site.guard.token}&unit=mmol")
    assert answer.location == "http://localhost/?person=p1&unit=mmol"
    assert "HttpOnly" in answer.headers["Set-Cookie"]
    assert site.guard.token not in answer.headers["Set-Cookie"]
    assert client.get("/").status_code == 200


def test_a_bookmark_survives_a_restart_and_opens_no_other_library(site, own_home, tmp_path):
    cookie = server_for(site).test_client().get(f"/?token={site.guard.token}").headers["Set-Cookie"].split(";")[0]
    clients = [server_for(Site(home)).test_client(use_cookies=False) for home in (own_home, tmp_path / "other")]
    assert [client.get("/", headers={"Cookie": cookie}).status_code for client in clients] == [200, 401]


def test_the_token_that_starts_the_browser_works_once(site):
    server = server_for(site)
    address = f"/?token={site.guard.single_use_token()}"
    assert [server.test_client().get(address).status_code for _ in range(2)] == [302, 401]


def test_the_environment_sets_the_token(site, monkeypatch):
    monkeypatch.setenv("GLUCOSCOPE_TOKEN", "chosen")
    assert server_for(site).test_client().get("/", headers={"Authorization": "token chosen"}).status_code == 200


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_only_the_owner_can_read_the_stored_token_and_an_emptied_one_is_replaced(site, own_home):
    token = site.guard.token
    path = own_home / "secrets" / "serve-token"
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == (token, 0o600)
    path.write_text("")
    assert len(Site(own_home).guard.token) == len(token)
