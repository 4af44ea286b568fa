import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import firefox
from tests.servers import TOKEN, launch_chromium, local_server

LAPTOP = {"width": 1366, "height": 900}
PATIENCE_MS = int(os.environ.get("BROWSER_PATIENCE_MS", 90_000))  # the browser shares its cores with the other tests

expect.set_options(timeout=PATIENCE_MS)


def pytest_runtest_setup(item):
    if firefox.IN_USE and "double_click" in item.name:
        pytest.skip("its driver sends a double click as two single ones")


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield firefox.launch(playwright) if firefox.IN_USE else launch_chromium(playwright)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with local_server(tmp_path_factory.mktemp("server") / "home") as server:
        yield server
    assert "Unexpected" not in server.log.read_text()


def signed_in(browser, url, **options):
    settings = {"viewport": LAPTOP, "timezone_id": "America/New_York", "locale": "en-GB"} | options
    context = browser.new_context(base_url=url, **settings)
    context.set_default_timeout(PATIENCE_MS)
    context.request.get(f"{url}/?token={TOKEN}")
    return context


@pytest.fixture(scope="package")
def usual_context(browser, server):
    """Shared, so that the large scripts are fetched and compiled once."""
    context = signed_in(browser, server.url)
    if not firefox.IN_USE:
        context.new_page().goto("/health")  # it stays open, and with it the process that holds the compiled code
    return context


@pytest.fixture
def watched():
    """A script error, or a request to another host, fails the test."""
    faults = []

    def watched(page, url):
        ours = (url, "blob:", "data:")
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: faults.append(line.text) if line.type == "error" else None)
        page.on("request", lambda sent: None if sent.url.startswith(ours) else faults.append(sent.url))
        return page

    yield watched
    assert not faults


@pytest.fixture
def new_page(browser, watched):
    """Each page is a browser of its own."""
    contexts = []

    def new_page(url, **options):
        contexts.append(signed_in(browser, url, **options))
        return watched(contexts[-1].new_page(), url)

    yield new_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(usual_context, server, watched):
    page = usual_context.new_page()
    yield watched(page, server.url)
    page.close()
