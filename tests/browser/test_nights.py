from playwright.sync_api import expect

from tests.browser.acting import choose, settle, visit


def test_the_calendar_marks_and_unmarks_by_one_click_and_stays_on_its_month(page):
    visit(page, "/trends?person=demo-automated-pump")
    choose(page, "Nights after which tag", "travel")
    calendar = page.locator("#mark-days")
    expect(calendar.locator("h2")).to_have_text("Choose the days to tag “travel”")
    settle(page)
    calendar.get_by_role("button", name="Previous month").click()
    day = calendar.get_by_role("button", name="27 March 2025")
    day.click()
    expect(page.locator("#nights-after h2")).to_contain_text("of 1 after “travel”,")
    expect(page.locator("#nights-after")).to_contain_text("4 more nights after days tagged “travel”")
    settle(page)
    day.click()
    expect(calendar.locator("h2")).to_have_text("Choose the days to tag “travel”")
    page.get_by_role("button", name="Undo").click()
    expect(calendar.locator("h2")).to_have_text("1 day tagged “travel”")
    settle(page)
    day.click()
    expect(calendar.locator("h2")).to_have_text("Choose the days to tag “travel”")
