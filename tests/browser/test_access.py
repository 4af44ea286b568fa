import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.acting import settle, visit

PATHS = [
    "/",
    "/?day=2025-03-31",
    "/?person=demo-fingersticks",
    "/explore",
    "/forecast",
    "/outliers",
    "/distraction",
    "/report",
    "/data",
]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 390)])
def test_no_page_has_a_serious_violation_or_scrolls_sideways(new_page, server, scheme, width):
    page, faults = new_page(server.url, color_scheme=scheme, viewport={"width": width, "height": 900}), []
    for path in PATHS:
        visit(page, path)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        faults += [
            (path, violation["id"], node["html"][:150])
            for violation in Axe().run(page).response["violations"]
            for node in violation["nodes"]
            if violation["impact"] in ("serious", "critical")
            # AG Grid scrolls by the arrow keys from its cells, which axe cannot know.
            and not (violation["id"] == "scrollable-region-focusable" and 'class="ag-' in node["html"])
        ]
    assert not faults, "\n".join(map(str, faults))


def test_the_keyboard_reaches_a_day_from_the_episode_list(page):
    visit(page, "/")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Skip to the content")).to_be_focused()
    page.locator("#episode-side input").first.focus()
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
        page.wait_for_timeout(200)
    expect(page.locator("#day-title")).to_have_text("Wednesday 2 April 2025")


def test_every_page_fills_when_it_is_reached_by_its_link(page):
    visit(page, "/data")
    for name in ("Overview", "Explore", "Forecast", "Outliers", "Distraction", "Report", "Data"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("h1")).to_have_text(name)
        settle(page)
        assert not {"Loading…", "This view failed"} & set(page.locator("h2:visible").all_inner_texts())
