"""Draw the manual's pictures from the simulated demo: python -m tests.browser.screenshots"""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.acting import visit
from tests.servers import ROOT, TOKEN, launch_chromium, local_server

PICTURES = {
    "overview": ("/", 1212),
    "meals": ("/meals", 860),
    "explore": ("/explore?from=2025-03-30&to=2025-04-02", 1130),
    "people": ("/people", 900),
    "forecast": ("/forecast?at=2025-04-03T13:15", 1100),
    "outliers": ("/outliers", 1120),
    "distraction": ("/distraction", 1130),
}

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        local_server(Path(folder) / "home") as server,
        sync_playwright() as playwright,
    ):
        page = launch_chromium(playwright).new_page()
        page.goto(f"{server.url}/?token={TOKEN}")
        for name, (path, height) in PICTURES.items():
            page.set_viewport_size({"width": 1366, "height": height})
            visit(page, server.url + path)
            page.wait_for_timeout(1000)
            page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")
