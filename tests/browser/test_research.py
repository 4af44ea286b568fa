import re

from playwright.sync_api import expect

from tests.browser.acting import address, choose, click_plot, drag, segment, settle, visit


def test_the_flag_table_and_the_trace_are_linked_both_ways(page):
    visit(page, "/outliers?period=all")
    choose(page, "flag-kind", "Stuck")
    settle(page)
    page.locator("#flags .ag-row").get_by_text("Stuck").last.click()
    expect(page).to_have_url(re.compile("point="))
    expect(page.locator("#point-body")).to_contain_text("Flat for")
    choose(page, "flag-kind", "Spike")
    settle(page)
    click_plot(page, "#flagged .scatterlayer .trace:last-child .point >> nth=-1")
    expect(page).to_have_url(re.compile("point="))
    settle(page)
    when = page.inner_text("#point-title").split(" on ")[1]
    expect(page.locator("#flags .ag-row.chosen").first).to_contain_text(when)


def test_a_brushed_stretch_is_excluded_after_a_question_and_can_be_undone(page):
    visit(page, "/outliers?person=demo-15-minute")
    drag(page, "flagged", 0.4, 0.45)
    page.locator("#exclusions").scroll_into_view_if_needed()
    page.get_by_role("button", name="Exclude the stretch shown").click()
    page.get_by_label("Note (optional)").fill("<i>Slept on it</i>")
    page.locator("#exclude-confirm").click()
    expect(page.locator("#notices")).to_contain_text(re.compile(r"Excluded from these figures: [5-7]\d readings"))
    expect(page.locator("#exclusions")).to_contain_text("<i>Slept on it</i>")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#exclusions-title")).to_have_text("Nothing is excluded")


def test_the_rule_and_the_participant_survive_a_reload(page):
    visit(page, "/distraction")
    page.get_by_role("slider").press("ArrowRight")
    segment(page, "rule-spread", "Own test")
    expect(page.locator("#rule-text")).to_contain_text("2.25 × the SD of own test")
    page.locator("#against").scroll_into_view_if_needed()
    settle(page)
    click_plot(page, "#against .scatterlayer .point >> nth=2")
    expect(page).to_have_url(re.compile("participant="))
    page.reload()
    expect(page.locator("#rule-text")).to_contain_text("2.25 × the SD of own test")
    expect(page.locator("#tests-title")).to_contain_text(f"P{int(address(page)['participant']):02}")
