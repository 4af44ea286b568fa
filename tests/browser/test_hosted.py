import json
import sys
from functools import partial

import psutil
import pytest
from playwright.sync_api import expect

from glucoscope.storage.workspace import owners_workspace
from tests.browser import firefox
from tests.browser.acting import CALLBACKS, add_files, address, visit
from tests.making import table_text, wander
from tests.servers import hosted_server
from tests.storage.shelving import Shelf

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="gunicorn does not run on Windows")


@pytest.fixture
def server(tmp_path):
    home = tmp_path / "served"
    Shelf(owners_workspace(home), tmp_path / "files").add(table_text([100, 110]), to="Owner")
    with hosted_server(home) as server:
        yield server
    assert "Secret" not in server.log.read_text()


@pytest.mark.skipif(firefox.IN_USE, reason="its driver does not show what a request sent")
def test_two_browsers_on_two_workers_never_see_each_other_or_the_owner(new_page, server):
    ours = new_page(server.url)
    visit(ours, "/data")
    expect(ours.locator("#adding")).to_contain_text("erased after 24 hours without a visit")
    (cookie,) = (cookie for cookie in ours.context.cookies() if cookie["name"] != "glucoscope-browser")
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")
    add_files(ours, Secretname=table_text(wander(2, 1)))
    expect(ours.locator("#library h2")).to_have_text("Secretname")
    person = address(ours)["person"]
    sent = []
    ours.on("request", lambda request: sent.append(request))
    for path in ("/", "/data"):
        visit(ours, f"{path}?person={person}")
    ours.goto("about:blank")

    def asked_again(browser):
        callbacks = [request for request in sent if CALLBACKS.search(request.url)]
        # A connection that was kept open to a worker is reset when that worker is killed.
        post = partial(browser.request.post, max_retries=2)
        answers = [post(request.url, data=json.loads(request.post_data)) for request in callbacks]
        return "".join(answer.text() for answer in [*answers, browser.request.get(f"/export/{person}.csv")])

    theirs = new_page(server.url)
    theirs.request.get("/")
    seen = asked_again(theirs)
    assert [word for word in ("Secret", "Owner", "Mar 2024", "2024-03") if word in seen] == []
    assert "This person is not here" in seen

    assert ours.request.get("/_dash-layout", headers={"Accept-Encoding": "gzip"}).headers["content-encoding"] == "gzip"

    # The workspace is on disk, so whichever worker is left can serve it.
    workers = psutil.Process(server.process.pid).children()
    assert len(workers) == 2
    workers[0].kill()
    assert "Secretname" in asked_again(ours)
