import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from dashboard.pages.menu import PAGES
from tests.browser.acting import settle, visit

FAILURES = {"This view failed", "Not available"}


def serious_violations(page):
    return [
        (page.url, violation["id"], node["html"][:150])
        for violation in Axe().run(page).response["violations"]
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
        # AG Grid scrolls by the arrow keys from its cells, which axe cannot know.
        and not (violation["id"] == "scrollable-region-focusable" and 'class="ag-' in node["html"])
    ]


def follow_link(page, name):
    link = page.locator("#menu a").filter(has_text=name)
    if not link.is_visible():
        page.get_by_label("Menu", exact=True).click()
    link.click()
    expect(page).to_have_title(f"{name} · Glucoscope")
    settle(page)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 390)])
def test_every_page_fills_from_its_link_fits_the_screen_and_has_no_serious_violation(new_page, server, scheme, width):
    page = new_page(server.url, color_scheme=scheme, viewport={"width": width, "height": 900})
    visit(page, "/?day=2025-03-31")
    violations = serious_violations(page)
    page.keyboard.press("Escape")
    for name in (shown.name for shown in PAGES):
        follow_link(page, name)
        assert not FAILURES & set(page.locator("h2:visible").all_inner_texts()), name
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        violations += serious_violations(page)
    assert not violations, "\n".join(map(str, violations))


def test_the_keyboard_reaches_a_day_from_the_episode_list(page):
    visit(page, "/?details=1")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Skip to the content")).to_be_focused()
    expect(page.locator("#episodes .ag-cell").first).to_be_attached()
    page.locator("#episodes input:checked").focus()
    for key, reached in (("Tab", ".ag-header-cell"), ("ArrowDown", ".ag-cell")):
        page.keyboard.press(key)
        expect(page.locator(f"#episodes {reached}").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#one-day h2")).to_have_text("Wednesday, 2 April 2025")
