import re

from playwright.sync_api import expect

from tests.browser.acting import downloaded, visit


def test_a_clinician_reviews_one_person_and_goes_on_to_the_next(page):
    visit(page, "/people?cohort=clinic")
    first, second = page.locator(".people .name").all_inner_texts()[:2]
    page.get_by_role("button", name=first).click()
    page.get_by_label("Note").fill("<i>Ring</i> on Friday")
    page.get_by_role("button", name="Reviewed, next").click()
    expect(page.locator("#member-details h2")).to_have_text(second)
    page.keyboard.press("Escape")

    page.get_by_role("searchbox").fill("friday")
    page.keyboard.press("Enter")
    expect(page.locator(".people > li")).to_have_count(1)
    expect(page.locator(".people")).to_contain_text("<i>Ring</i> on Friday")
    assert "friday" not in page.url.lower()

    page.get_by_role("button", name=first).click()
    page.get_by_role("dialog").get_by_role("button", name="Overview").click()
    expect(page).to_have_url(re.compile(r"/\?.*person=clinic-"))


def test_a_windows_file_gives_a_comparison_and_its_manifest(page):
    lines = [
        f"Patient {number:02} (simulated),only,2025-01-06,2025-01-19,{arm}" for number, arm in enumerate("AABB", 1)
    ]
    content = "\n".join(["person,visit,start,end,arm", *lines]).encode()
    visit(page, "/trial?cohort=clinic&windows=1")
    page.get_by_label("Windows file").set_input_files({"name": "w.csv", "mimeType": "text/csv", "buffer": content})
    page.get_by_role("button", name="Use this file").click()
    expect(page.locator("#result-text")).to_contain_text("not adjusted, with 2 in A and 2 in B")
    assert b"Patient 04" in downloaded(page, "[data-download=trial-manifest]")
