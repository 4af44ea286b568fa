import pytest

from dashboard.app import create_app
from dashboard.server.site import Site
from tests.dash_client import DashClient


@pytest.fixture
def http(own_home, monkeypatch):
    """The whole app in this process, signed in."""
    monkeypatch.setenv("GLUCOSCOPE_TOKEN", "test-token")
    monkeypatch.setattr(Site, "keep_tidy", lambda site: None)
    client = create_app(Site(own_home)).server.test_client()
    client.get("/?token=test-token")
    return client


@pytest.fixture
def dash_client(http):
    return DashClient(lambda path, body: (http.post(path, json=body) if body else http.get(path)).json)
