import logging
import mimetypes
from http.client import HTTPConnection

import psutil
import pytest

from dashboard.server.guards import message_for
from dashboard.server.site import Site
from tests.dashboard.server.serving import server_for
from tests.servers import TOKEN, local_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with local_server(tmp_path_factory.mktemp("guards") / "home") as server:
        yield server


def ask(server, method, path, **headers):
    sent = {name.replace("_", "-"): value for name, value in headers.items()} | {"Authorization": f"token {TOKEN}"}
    connection = HTTPConnection(server.url.removeprefix("http://"))
    connection.request(method, path, b"x" if method == "POST" else None, sent)
    return connection.getresponse()


def test_it_listens_on_loopback_only(server):
    connections = psutil.Process(server.process.pid).net_connections()
    assert [connection.laddr.ip for connection in connections if connection.status == "LISTEN"] == ["127.0.0.1"]


def test_the_printed_address_has_the_token_and_nothing_else_gets_in(server):
    assert f"{server.url}/?token={TOKEN} " in server.log.read_text()
    for path in ("/", "/_dash-layout", "/assets/upload.js"):
        connection = HTTPConnection(server.url.removeprefix("http://"))
        connection.request("GET", path)
        assert connection.getresponse().status == 401


def test_scripts_are_scripts_whatever_the_registry_says(own_home):
    mimetypes.add_type("text/plain", ".js")
    server_for(Site(own_home))
    assert mimetypes.guess_type("upload.js")[0] == "text/javascript"


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:1", 200), ("example.test", 403), ("localhost.example.test", 403)]
)
def test_a_foreign_host_header_is_refused(server, host, status):
    assert ask(server, "GET", "/", Host=host).status == status


def test_a_cross_site_post_is_refused(server):
    assert ask(server, "POST", "/upload/0123abcd", Origin=server.url).status == 204
    for headers in ({"Origin": "http://example.test"}, {"Origin": "null"}, {"Sec_Fetch_Site": "same-site"}):
        assert ask(server, "POST", "/upload/0123abcd", **headers).status == 403


def test_an_upload_cannot_name_a_folder(server):
    assert ask(server, "POST", "/upload/..").status in (400, 404)
    assert ask(server, "POST", "/upload/library").status == 400


def test_answers_are_guarded_and_not_cached(server):
    answer = ask(server, "GET", "/_dash-layout")
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'self'; script-src 'self' 'sha256-")
    assert (answer.headers["Cache-Control"], answer.headers["X-Content-Type-Options"]) == ("no-store", "nosniff")
    assert b"MantineProvider" in answer.read()


def test_an_unexpected_error_is_logged_without_its_message(caplog):
    with caplog.at_level(logging.ERROR):
        shown = message_for(ValueError("reading of 123"))
    assert "ValueError" in caplog.text
    assert "123" not in caplog.text + shown
