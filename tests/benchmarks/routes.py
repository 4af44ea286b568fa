"""Seconds for the same work through a page, a command and Python, each timed once in a new home."""

import os
import secrets
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from dashboard.components.forms import Fields
from dashboard.components.view import View
from dashboard.pages.report import save_fhir_id
from glucoscope.storage.workspace import owners_workspace
from tests.benchmarks.commands import seconds
from tests.benchmarks.pages import open_page
from tests.benchmarks.records import record_file
from tests.browser.acting import settle
from tests.servers import GLUCOSCOPE, TOKEN, launch_chromium, local_server

DAYS_AND_PEOPLE = {"Small": (365, 6), "Large": (3650, 60)}
PEOPLES_DAYS = 14
SEED = 13  # not the record that the other benchmarks use
FHIR_ID = "Patient/1"
LOOK_EVERY_MS = 20
HAS_COMPARED = "() => !document.querySelector('.job') && document.querySelector('#map :is(td, .main-svg)')"


def by_command(home, *arguments):
    by_the_clock, _processor = seconds(home, *GLUCOSCOPE, *arguments, repeats=1)
    return by_the_clock


def by_python(home, path, call):
    program = f"import sys, glucoscope; glucoscope.read(sys.argv[1]){call}"
    by_the_clock, _processor = seconds(home, sys.executable, "-c", program, path, repeats=1)
    return by_the_clock


def by_download(browser, home, path, name):
    by_command(home, "import", path)
    save_fhir_id(View(owners_workspace(home), {}), Fields(fhir_id=FHIR_ID))
    with local_server(home) as server, browser.new_context(base_url=server.url) as context:
        context.request.get(f"/?token={TOKEN}")
        start = time.perf_counter()
        assert context.request.get(f"/download/{name}?period=all").ok
        return time.perf_counter() - start


def folds_on_the_page(browser, home, people):
    with local_server(home, people) as server, open_page(browser) as page:
        page.goto(f"{server.url}/models?token={TOKEN}&trained-on=folds&compared=default")
        settle(page)
        start = time.perf_counter()
        page.get_by_role("button", name="Compare").click()
        page.wait_for_function(HAS_COMPARED, polling=LOOK_EVERY_MS)
        waited = time.perf_counter() - start
        expect(page.locator("main")).to_contain_text("Never saw this person")
        return waited


def measure(browser, folder, days, people_count):
    def home():
        return Path(tempfile.mkdtemp(dir=folder)) / "home"

    record = record_file(days, SEED)
    people = folder / "people"
    people.mkdir()
    for number in range(1, people_count + 1):  # each simulated anew, since copies of one record share a fold
        shutil.copy(record_file(PEOPLES_DAYS, SEED + number), people)
    library = home()
    by_command(library, "import", people, record)
    return {
        ("Meals", "page"): by_download(browser, home(), record, "meals"),
        ("Meals", "command"): by_command(home(), "meals", record),
        ("Meals", "Python"): by_python(home(), record, ".meals()"),
        ("PDF", "page"): by_download(browser, home(), record, "visit-report"),
        ("PDF", "command"): by_command(home(), "report", record, "--days", days, "-o", folder / "report.pdf"),
        ("PDF", "Python"): by_python(home(), record, f"[0].pdf(days={days})"),
        ("FHIR", "page"): by_download(browser, home(), record, "fhir"),
        ("FHIR", "command"): by_command(home(), "fhir", record, "--days", days, "--patient", FHIR_ID),
        ("FHIR", "Python"): by_python(home(), record, f"[0].fhir({FHIR_ID!r}, days={days})"),
        ("Folds", "page"): folds_on_the_page(browser, home(), people),
        ("Folds", "command"): by_command(home(), "backtest", people, "--split", "people", "--model", "default"),
        ("Folds", "Python"): by_python(home(), people, ".backtest(['default'], split='people').scores()"),
        ("Backup", "command"): by_command(library, "backup", folder / "backup"),
        ("Restore", "command"): by_command(home(), "restore", folder / "backup"),
    }


def run():
    os.environ["GLUCOSCOPE_PASSWORD"] = secrets.token_hex()
    figures = {}
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for name, size in DAYS_AND_PEOPLE.items():
            with tempfile.TemporaryDirectory() as folder:
                measured = measure(browser, Path(folder), *size)
            figures[name] = {work: f"{taken:.1f}" for work, taken in measured.items()}
    return figures
