"""The pages in a real browser, at each size, beside the baseline."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from glucoscope.simulator.wearer import START
from tests.benchmarks.records import SIZES, record_file
from tests.browser.acting import visit
from tests.servers import free_port, launch_chromium, local_server, running

HERE = Path(__file__).parent
REPEATS = 7
TRACE = "#trace"


def open_page(browser):
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    page.set_default_timeout(300_000)
    page.add_init_script(path=HERE / "stopwatch.js")
    return page


def page_load(page, url):
    """From the start of navigation to the first frame with the line. The first visit fills the browser's cache."""
    times = []
    for _ in range(4):
        page.goto(url)
        times.append(page.evaluate("stopwatch.loaded"))
        page.wait_for_timeout(1200)
    return median(times[1:])


def first_paint(page, clear, draw):
    """With plotly.js loaded: from asking for the whole record to the first frame that shows it."""
    times = []
    for number in range(5):
        page.evaluate(f"stopwatch.time(() => {{ {clear} }}, {TRACE!r})")
        times.append(page.evaluate(f"stopwatch.time(() => {{ {draw(number)} }}, {TRACE!r})")[0])
    return median(times)


def timed(page, actions, watched):
    pairs = [page.evaluate(f"stopwatch.time(() => {{ {action} }}, {watched!r})") for action in actions]
    return " / ".join(f"{median(times):.0f}" for times in zip(*pairs, strict=True))


def click(selector):
    return f"document.querySelector({selector!r}).click()"


def explore(page, url):
    visit(page, f"{url}/explore?period=all")
    zoom = """const plot = document.querySelector('#trace .js-plotly-plot');
        const [from, to] = plot.layout.xaxis.range.map(Date.parse);
        const range = [from + (to - from) * 0.3, to].map(ms => new Date(ms).toISOString().slice(0, 19));
        Plotly.relayout(plot, {'xaxis.range': range})"""
    found = {"Zoom": timed(page, [zoom] * REPEATS, TRACE)}
    found["Pan"] = timed(page, [click("[data-shift='-1']")] * REPEATS, TRACE)
    presets = [click(f".toolbar input[value='{days}']") for days in ("7", "all", "30", "90", "14", "all", "90")]
    found["Period, on Explore"] = timed(page, presets, TRACE)
    visit(page, f"{url}/explore?period=all")
    page.locator("#pairs").scroll_into_view_if_needed()
    page.wait_for_timeout(1500)
    lags = [f"dash_clientside.set_props('lag', {{value: {20 + 30 * step}}})" for step in range(REPEATS)]
    found["Lag slider"] = timed(page, lags, "#pairs")
    largest = page.evaluate("stopwatch.calls.largest")
    visit(page, url)
    found["Period, on Overview"] = timed(page, presets, "#ranges")
    return found, max(largest, page.evaluate("stopwatch.calls.largest"))


def forecast(page, url):
    started = time.perf_counter()
    page.goto(f"{url}/forecast")
    page.wait_for_selector("#leaderboard tbody tr:nth-child(10)")
    found = {"The whole ladder, on the page (s)": f"{time.perf_counter() - started:.1f}"}
    visit(page, f"{url}/forecast")
    found["Replay a moment"] = timed(page, [click("#replay-previous")] * REPEATS, "#replay")
    horizons = [click(f"#horizon input[value='{minutes}']") for minutes in (60, 30) * 4]
    found["A cached forecast, at another horizon"] = timed(page, horizons, "#verdict-title")
    return found


def largest_answer(page, url):
    sizes = []
    for path in ("/", "/explore", "/forecast", "/outliers", "/distraction", "/report", "/data"):
        visit(page, f"{url}{path}?period=all")
        sizes.append(page.evaluate("stopwatch.calls.largest"))
    return max(sizes)


def whole_record(days, number):
    """A little different each time, so that the server has remembered nothing about it."""
    period = {"from": f"{START + number}", "to": f"{START + np.timedelta64(days, 'D')}"}
    return f"dash_clientside.glucoscope.go({period})"


def measure(browser, days, folder):
    path, page, port = record_file(days), open_page(browser), free_port()
    with running([sys.executable, HERE / "baseline.py", path, str(port)], folder / "baseline", port) as plain:
        plain_load = page_load(page, plain.url)
        plain_paint = first_paint(page, click("#draw"), lambda _: click("#draw"))
    page, started = open_page(browser), time.perf_counter()
    with local_server(folder / "home", path) as server:
        page.goto(server.url)
        page.wait_for_selector("#ranges:not(.loading)")
        found = {"Command to first page (s)": f"{time.perf_counter() - started:.1f}"}
        load = page_load(page, f"{server.url}/explore?period=all")
        paint = first_paint(page, click(".toolbar input[value='7']"), lambda number: whole_record(days, number))
        found["First paint, ours / baseline"] = f"{paint:.0f} / {plain_paint:.0f} = {plain_paint / paint:.1f}×"
        found["The same from a page load"] = f"{load:.0f} / {plain_load:.0f} = {plain_load / load:.1f}×"
        interactions, largest = explore(page, server.url)
        found |= interactions | forecast(page, server.url)
        found["Largest callback (kB)"] = f"{max(largest, largest_answer(page, server.url)) / 1000:.0f}"
        found["Server memory (MB)"] = f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f}"
        page.close()
    return found


def run(sizes=SIZES):
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright)
        return {name: measure(browser, days, Path(folder) / str(days)) for name, days in sizes.items()}
