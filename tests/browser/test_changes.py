from playwright.sync_api import expect

from tests.browser.acting import address, settle, visit


def test_a_change_is_entered_edited_and_removed(page):
    visit(page, "/trends?person=demo-automated-pump")
    card = page.locator("#change")
    card.get_by_label("Date of the change").fill("10 Mar 2025")
    card.get_by_label("What you changed").fill("A walk after dinner")
    card.get_by_label("From this time").fill("18:00")
    card.get_by_label("Until this time").fill("23:00")
    card.get_by_role("button", name="Compare before and after").click()
    expect(card).to_contain_text("This compares 11 Mar – 24 Mar 2025 with 24 Feb – 9 Mar 2025.")
    assert address(page)["changed"] == "2025-03-10_1080_1380"
    settle(page)

    card.get_by_role("button", name="Edit the change").click()
    dialog = page.get_by_role("dialog", name="Edit the change")
    dialog.get_by_label("What you changed").fill("Two walks")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_have_count(0)
    expect(card.get_by_role("listitem").first).to_contain_text("Two walks")
    settle(page)

    card.get_by_role("button", name="Remove the change").click()
    expect(card.get_by_label("What to compare").first).to_have_value("This period and the one before")
