import pytest

from dashboard.app import create_app
from dashboard.server.site import Mode, Site
from glucoscope.storage.clinic import accounts
from tests.clinic import PASSWORD, QUICK_HASHER, add_accounts, dash_client_of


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
    return dash_client_of(http)


@pytest.fixture
def clinic(own_home, monkeypatch):
    """A clinic's whole app in this process. `clinic("ben")` is a signed-in client, and `clinic()` a stranger."""
    monkeypatch.setattr(Site, "keep_tidy", lambda site: None)
    monkeypatch.setattr(accounts, "hasher", QUICK_HASHER)
    add_accounts(own_home)
    server = create_app(Site(own_home, Mode.CLINIC)).server

    def client_of(name=None):
        client = server.test_client()
        if name:
            assert client.post("/login", data={"username": name, "password": PASSWORD}).status_code == 303
        return client

    return client_of
