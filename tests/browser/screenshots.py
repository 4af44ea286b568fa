"""Draw the manual's pictures from the simulated demo: python -m tests.browser.screenshots"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.acting import visit
from tests.servers import ROOT, TOKEN, launch_chromium, local_server

WIDTH = 1366
PAGES = {  # each one's address and height
    "welcome": ("/?export-from=libre", 262),
    "overview": ("/", 1196),
    "meals": ("/meals", 860),
    "insulin": ("/insulin", 760),
    "explore": ("/explore?from=2025-03-30&to=2025-04-02", 908),
    "report": ("/report", 1115),
    "people": ("/people", 900),
    "forecast": ("/forecast?at=2025-04-03T13:15", 1095),
    "outliers": ("/outliers", 1120),
    "distraction": ("/distraction", 1130),
}


def save(name, shown):
    """With a palette, it is a third of the size."""
    picture = Image.open(io.BytesIO(shown.screenshot(animations="disabled"))).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    picture.save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)


def draw_pages(page):
    for name, (path, height) in PAGES.items():
        page.set_viewport_size({"width": WIDTH, "height": height})
        visit(page, path)
        page.wait_for_timeout(1000)
        save(name, page)


def draw_a_change(page):
    visit(page, "/trends")
    page.get_by_label("Date of the change").fill("2025-03-22")
    page.get_by_label("What you changed").fill("A walk after dinner")
    page.get_by_role("button", name="Compare before and after").click()
    page.wait_for_url("**changed=*")
    visit(page, page.url)  # without the notice that it is saved
    save("change", page.locator(".card", has_text="I changed something").last)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        local_server(Path(folder) / "home") as server,
        sync_playwright() as playwright,
    ):
        page = launch_chromium(playwright).new_page(base_url=server.url, locale="en-GB")
        page.goto(f"/?token={TOKEN}")
        draw_pages(page)
        draw_a_change(page)
