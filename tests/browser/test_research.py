import re

from playwright.sync_api import expect

from tests.browser.acting import address, choose, click_plot, downloaded, drag, segment, settle, visit


def test_the_flag_table_and_the_trace_are_linked_both_ways(page):
    visit(page, "/outliers")
    page.locator("#flags-grid").get_by_text("Stuck").click()
    expect(page.locator("#point-body")).to_contain_text("Flat for")
    expect(page.locator("#point-text")).to_have_text(re.compile(r"From simulated-pens.csv.gz, line [\d,]+\."))
    choose(page, "flag-kind", "Spike")
    settle(page)
    click_plot(page, "#flagged .scatterlayer .trace:last-child .point >> nth=-1")
    expect(page.locator("#point-body")).to_contain_text("Spike")
    when = page.inner_text("#point-title").split(" on ")[1]
    expect(page.locator("#flags-grid .ag-row-selected").first).to_contain_text(when)


def test_excluding_lows_asks_first_is_disclosed_and_can_be_undone(page):
    visit(page, "/outliers")
    page.locator("#flags-grid").get_by_text("Compression low").click()
    expect(page.locator("#point-body")).to_contain_text("sudden dip")
    page.get_by_role("button", name="Exclude all of this kind").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("low readings")
    page.get_by_label("Note (optional)").fill("<i>Slept on it</i>")
    page.get_by_role("button", name="Exclude, lows included").click()
    expect(page.locator("#exclusions")).to_contain_text("<i>Slept on it</i>")
    low = [float(page.inner_text(f"#exclusions tbody tr >> nth={row} >> td >> nth=3")[:-1]) for row in (0, 1)]
    assert low[1] < low[0]
    visit(page, "/report")
    expect(page.locator(".report")).to_contain_text("Excluded from these figures")
    page.get_by_role("button", name="Review").click()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#exclusions-title")).to_have_text("Nothing is excluded")


def test_a_brushed_stretch_can_be_excluded(page):
    visit(page, "/outliers?person=demo-15-minute")
    drag(page, "flagged", 0.4, 0.45)
    page.get_by_role("button", name="Exclude the stretch shown").click()
    page.locator("#exclude-confirm").click()
    expect(page.locator("#notices")).to_contain_text(re.compile(r"Excluded from these figures: [5-7]\d readings"))
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#notices")).to_be_empty()


def test_a_cohort_row_opens_its_person(page):
    visit(page, "/outliers")
    page.locator("#cohort-grid").get_by_text("Pump user").click()
    expect(page.locator("#isig-title")).to_contain_text("ISIG ran from")
    assert address(page)["person"] == "demo-pump"


def test_the_rule_changes_the_counts_and_points_and_rows_open_their_participant(page):
    visit(page, "/distraction")
    counts = [page.inner_text("#rule-title")]
    for act in (
        lambda: page.get_by_role("slider").press("ArrowRight"),
        lambda: segment(page, "rule-spread", "Own test"),
        page.get_by_role("switch").click,
    ):
        act()
        expect(page.locator("#rule-title")).not_to_have_text(counts[-1])
        counts.append(page.inner_text("#rule-title"))
    assert b"2.25" in downloaded(page, "#participants-csv").splitlines()[1]
    page.locator("#rates-grid").get_by_text("P03").click()
    expect(page.locator("#tests-title")).to_contain_text("P03")
    settle(page)
    click_plot(page, "#against .scatterlayer .point >> nth=0")
    expect(page.locator("#tests-title")).not_to_contain_text("P03")
    choose(page, "participant", "Everyone")
    expect(page.locator("#tests-title")).to_contain_text("in 184 tests")
