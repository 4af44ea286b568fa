import json
import os
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.acting import add_files, address, settle, visit
from tests.making import table_text, wander
from tests.servers import GLUCOSCOPE, ROOT, hosted_server

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="gunicorn does not run on Windows")


def test_two_browsers_on_two_workers_never_see_each_other_or_the_owner(new_page, tmp_path):
    (tmp_path / "Owner.csv").write_text(table_text([100, 110]))
    environment = os.environ | {"GLUCOSCOPE_HOME": str(tmp_path / "home")}
    subprocess.run([*GLUCOSCOPE, "import", tmp_path / "Owner.csv"], env=environment, cwd=ROOT, check=True)
    with hosted_server(tmp_path / "home") as server:
        ours, theirs, sent = new_page(server.url), new_page(server.url), []
        visit(ours, "/data")
        expect(ours.locator("#adding")).to_contain_text("erased after 24 idle hours")
        (cookie,) = ours.context.cookies()
        assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")
        add_files(ours, Secretname=table_text(wander(4, 1)))
        expect(ours.locator("#library-title")).to_have_text("Secretname")
        person = address(ours)["person"]
        ours.on("request", lambda request: sent.append(request) if request.post_data else None)
        for path in ("/data", "/forecast"):
            visit(ours, f"{path}?person={person}")
        expect(ours.locator("#verdict-title")).to_contain_text("is best")
        assert any("job=" in request.url for request in sent)

        # Everything that the first browser asked, asked again by the second.
        visit(theirs, f"/?person={person}")
        expect(theirs.locator("#notices")).to_contain_text("This person is not here")
        answers = [theirs.request.post(request.url, data=json.loads(request.post_data)) for request in sent]
        answers.append(theirs.request.get(f"/export/{person}.csv"))
        assert all(answer.status < 500 for answer in answers)
        texts = "".join(answer.text() for answer in answers)
        assert [word for word in ("Secret", "Owner", "is best", "Mar 2024", "2024-03") if word in texts] == []
        assert sum("not here" in answer.text() for answer in answers) >= 3

        # The workspace is on disk, so whichever worker is left can serve it.
        ours.goto("about:blank")
        theirs.close()
        workers = psutil.Process(server.process.pid).children()
        assert len(workers) == 2
        for worker in workers:
            worker.kill()
            ours.goto(f"/data?person={person}")
            settle(ours)
            expect(ours.locator("#library-title")).to_have_text("Secretname")
        ours.close()
    assert "Secret" not in server.log.read_text()
