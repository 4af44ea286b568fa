from playwright.sync_api import expect

from tests.browser.acting import address, choose, segment, settle, visit


def test_a_mealtime_is_chosen_its_hours_are_set_and_a_row_opens_its_day(page):
    visit(page, "/meals?person=demo-pump")
    title = page.locator("#after-meals h2")
    segment(page, "Which meal", "Lunch")
    expect(title).to_contain_text("After lunch you go from")

    page.get_by_text("Set the hours of meals").click()
    choose(page, "Lunch until", "15:00")
    expect(page.locator("#after-meals")).to_contain_text("lunch 10:30–15:00")
    settle(page)

    page.locator("#meal-list .ag-row[row-index='0'] .ag-cell").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert "day" in address(page)
