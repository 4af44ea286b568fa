"""Seconds that a user waits for a new server's first page and first forecasts, in a browser with an empty cache."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

from tests.benchmarks.pages import click, open_page
from tests.benchmarks.records import record_file
from tests.browser.acting import settle
from tests.servers import GLUCOSCOPE, TOKEN, launch_chromium, local_server

DAYS_AND_ROUNDS = {"90 days": (90, 5), "10 years": (3650, 1)}
READING_MS = 10_000  # on the Overview, during which the server starts its workers
LOOK_EVERY_MS = 20  # Playwright's own waits for an element look only twice a second
SHOWS_THE_DEFAULT = """() =>
    document.querySelector('#replay .main-svg') && /default/i.test(document.querySelector('#replay h2').textContent)
"""
HAS_ALL_MODELS = "() => !document.querySelector('.job')"


def measure(browser, path, home):
    environment = os.environ | {"GLUCOSCOPE_HOME": str(home)}
    subprocess.run([*GLUCOSCOPE, "import", path], env=environment, check=True, capture_output=True)
    page = open_page(browser)
    start = time.perf_counter()
    with local_server(home) as server:
        page.goto(f"{server.url}/?token={TOKEN}")
        page.evaluate("stopwatch.loaded")
        seconds = {"Command to the first page of a stored record": time.perf_counter() - start}
        settle(page)
        page.wait_for_timeout(READING_MS)

        start = time.perf_counter()
        page.evaluate(click("#menu a[href^='/forecast']"))
        page.wait_for_function(SHOWS_THE_DEFAULT, polling=LOOK_EVERY_MS)
        seconds["The default, on the page"] = time.perf_counter() - start
        page.wait_for_function(HAS_ALL_MODELS, polling=LOOK_EVERY_MS)
        settle(page)
        seconds["All ten models, on the page"] = time.perf_counter() - start
        page.context.close()
    return seconds


def medians(browser, days, rounds):
    with tempfile.TemporaryDirectory() as folder:
        seconds = [measure(browser, record_file(days), Path(folder) / str(number)) for number in range(rounds)]
    return pd.DataFrame(seconds).median().round(1)


def run():
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        return {name: medians(browser, *size) for name, size in DAYS_AND_ROUNDS.items()}
