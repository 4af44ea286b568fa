import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import TOKEN, launch_chromium, local_server

PATIENCE_MS = 90_000  # the browser shares its cores with the other tests

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with local_server(tmp_path_factory.mktemp("server") / "home") as server:
        yield server
    assert "Unexpected" not in server.log.read_text()


@pytest.fixture
def new_page(browser):
    """Each page is a browser of its own. A script error, or a request to another host, fails the test."""
    contexts, faults = [], []

    def new_page(url, **options):
        settings = {"viewport": {"width": 1366, "height": 900}, "timezone_id": "America/New_York"} | options
        contexts.append(browser.new_context(base_url=url, **settings))
        contexts[-1].request.get(f"{url}/?token={TOKEN}")
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: faults.append(line.text) if line.type == "error" else None)
        page.on(
            "request", lambda sent: None if sent.url.startswith((url, "blob:", "data:")) else faults.append(sent.url)
        )
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page, server):
    return new_page(server.url)
