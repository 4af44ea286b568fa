"""The pages in a real browser: milliseconds until every card in view is drawn, and the ratio to the baseline's."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import sync_playwright

from tests.benchmarks.records import SIZES, record_file
from tests.browser.acting import settle, visit
from tests.servers import GLUCOSCOPE, TOKEN, free_port, launch_chromium, local_server, running

HERE = Path(__file__).parent
REPEATS = 7
LOADS = 5
PAUSE_MS = 300
LOADED_PAGES = {"Overview": "/", "Explore, whole record": "/explore?period=all"}
ZOOM = """
    const plot = document.querySelector('#trace .js-plotly-plot');
    const axis = plot._fullLayout.xaxis;
    const [from, to] = axis.range.map(axis.r2l);
    Plotly.relayout(plot, {'xaxis.range': [axis.l2r(from + (to - from) * 0.3), axis.l2r(to)]})
"""


def open_page(browser):
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    page.set_default_timeout(300_000)
    page.add_init_script(path=HERE / "stopwatch.js")
    return page


@contextmanager
def baseline(kind, path, folder):
    port = free_port()
    with running([sys.executable, HERE / "baseline.py", kind, path, str(port)], folder / kind, port) as server:
        yield server.url


def page_load(page, url):
    """The first visits fill the browser's caches, and are not counted."""
    times = []
    for _ in range(2 + LOADS):
        page.goto(url)
        times.append(page.evaluate("stopwatch.loaded"))
        if page.locator(".cards").count():  # a baseline has nothing more to draw
            settle(page)
        page.wait_for_timeout(3 * PAUSE_MS)
    return median(times[2:])


def timed(page, actions, card, watch="newView"):
    times = []
    for action in actions:
        times.append(page.evaluate(f"card => stopwatch.{watch}(() => {{ {action} }}, card)", card))
        if watch != "newLine":
            settle(page)
        page.wait_for_timeout(PAUSE_MS)
    return median(times)


def click(selector):
    return f"document.querySelector({selector!r}).click()"


def pick(control, *values):
    return [click(f"[aria-label='{control}'] input[value='{value}']") for value in values]


def go(**changes):
    return f"dash_clientside.address.go({changes})"


def reviewing(page, url):
    # Each differs from the last, also on a short record, or nothing new would be drawn.
    periods = pick("Period", "7", "all", "7", "30", "7", "90")
    visit(page, url)
    times = {
        "Period, on the Overview": timed(page, periods, "#ranges"),
        "Unit": timed(page, pick("Unit", *["mmol", "mgdl"] * 3), "#content"),
        "Person": timed(page, [go(person="demo-pump"), go(person="")] * 3, "#who"),
    }
    visit(page, f"{url}/explore?period=all")
    times["Zoom"] = timed(page, [ZOOM] * REPEATS, "#trace .lead")
    times["Pan"] = timed(page, [click("[aria-label='Previous period']")] * REPEATS, "#trace .lead")
    times["Period, on Explore"] = timed(page, periods, "#trace .lead")
    times["The same, until the last card"] = timed(page, periods, "#pairs")
    page.locator("#pairs").scroll_into_view_if_needed()
    times["Lag slider"] = timed(page, [go(lag=20 + 30 * step) for step in range(REPEATS)], "#pairs h2")
    return times


def forecasting(page, url):
    visit(page, f"{url}/forecast")
    return {
        "Replay": timed(page, [click("#replay [aria-label^='Previous']")] * REPEATS, "#replay"),
        "Horizon": timed(page, pick("Minutes ahead", *["60", "30"] * 3), "#content"),
    }


def against(ours_ms, theirs_ms):
    return f"{ours_ms:.0f} = {ours_ms / theirs_ms:.2f}×"


def measure(browser, days, folder):
    path = record_file(days)
    page = open_page(browser)
    with baseline("plain", path, folder) as url:
        plain_ms = page_load(page, url)
    with baseline("floor", path, folder) as url:
        page.goto(url)
        page.evaluate("stopwatch.loaded")
        floor_ms = timed(page, [click("#draw")] * 2 * REPEATS, None, "newLine")
    figures = {"Load of the plain baseline": f"{plain_ms:.0f}", "The floor": f"{floor_ms:.0f}"}

    page = open_page(browser)
    home = folder / "home"
    environment = os.environ | {"GLUCOSCOPE_HOME": str(home)}
    subprocess.run([*GLUCOSCOPE, "import", path], env=environment, check=True, capture_output=True)
    with local_server(home) as server:
        page.goto(f"{server.url}/?token={TOKEN}")
        page.evaluate("stopwatch.loaded")
        for name, address in LOADED_PAGES.items():
            figures[f"Load: {name}"] = against(page_load(page, server.url + address), plain_ms)
        times = reviewing(page, server.url)
        times |= forecasting(page, server.url)
        figures |= {name: against(ms, floor_ms) for name, ms in times.items()}
        figures["Server memory (MB)"] = f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f}"
        page.close()
    return figures


def run(sizes=SIZES):
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright)
        return {name: measure(browser, days, Path(folder) / str(days)) for name, days in sizes.items()}
