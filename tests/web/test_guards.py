import gzip
import logging
from http.client import HTTPConnection

import psutil
import pytest

from dashboard.web.guards import message_for
from tests.servers import local_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with local_server(tmp_path_factory.mktemp("guards") / "home") as server:
        yield server


def ask(server, method, path, **headers):
    connection = HTTPConnection(server.url.removeprefix("http://"))
    connection.request(
        method, path, b"x" if method == "POST" else None, {k.replace("_", "-"): v for k, v in headers.items()}
    )
    return connection.getresponse()


def test_it_listens_on_loopback_only(server):
    listening = [
        each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]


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


def test_answers_are_guarded_compressed_and_not_cached(server):
    answer = ask(server, "GET", "/_dash-layout", Accept_Encoding="gzip")
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'self'; script-src 'self' 'sha256-")
    assert (answer.headers["Cache-Control"], answer.headers["X-Content-Type-Options"]) == ("no-store", "nosniff")
    assert b"Glucoscope" in gzip.decompress(answer.read())


def test_an_unexpected_error_is_logged_without_its_message(caplog):
    with caplog.at_level(logging.ERROR):
        shown = message_for(ValueError("reading of 123"))
    assert "ValueError" in caplog.text
    assert "123" not in caplog.text + shown
