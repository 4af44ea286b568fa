"""Without a terminal, a second start is how the page is opened again, and Quit is how the server ends."""

import httpx
from click.testing import CliRunner

from dashboard.server.running import RunningServer
from glucoscope.cli.main import glucoscope
from tests.servers import local_server


def test_a_second_start_opens_the_running_server_and_quit_ends_it(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    with local_server(tmp_path / "served") as server, httpx.Client(trust_env=False, follow_redirects=True) as browser:
        monkeypatch.setenv("GLUCOSCOPE_HOME", str(server.home))
        assert CliRunner().invoke(glucoscope, ["serve"]).exit_code == 0
        assert opened[0].startswith(f"{server.url}/?token=")
        assert browser.post(f"{server.url}/quit").status_code == 401
        assert browser.get(opened[0]).status_code == 200
        assert httpx.get(opened[0], trust_env=False).status_code == 401
        assert browser.post(f"{server.url}/quit", headers={"Origin": "http://other.test"}).status_code == 403
        assert "has stopped" in browser.post(f"{server.url}/quit").text
        assert server.process.wait(40) == 0
        assert RunningServer(server.home).port() is None
