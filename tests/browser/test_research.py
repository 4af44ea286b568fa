import re

from playwright.sync_api import expect

from tests.browser.acting import address, click_plot, reload, segment, settle, visit


def test_the_rule_and_the_participant_survive_a_reload(page):
    visit(page, "/distraction")
    page.get_by_role("slider").press("ArrowRight")
    segment(page, "Whose SD", "Own test")
    expect(page.locator("#rule .lead")).to_contain_text("2.25 × SD of own test")
    page.locator("#against").scroll_into_view_if_needed()
    settle(page)
    click_plot(page, "#against .scatterlayer .point >> nth=2")
    expect(page).to_have_url(re.compile("participant="))
    reload(page)
    expect(page.locator("#rule .lead")).to_contain_text("2.25 × SD of own test")
    expect(page.locator("#tests h2")).to_contain_text(f"P{int(address(page)['participant']):02}")
