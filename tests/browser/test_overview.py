import re

import pytest
from playwright.sync_api import expect

from tests.browser.acting import choose, downloaded, plotted, settle, visit


def test_a_finding_leads_to_its_days_and_a_day_opens(page):
    visit(page, "/")
    nights = int(re.search(r"On (\d+) of 14 nights", page.inner_text("#findings-text"))[1])
    page.locator("#findings-text button").click()
    expect(page.locator(".day.marked")).to_have_count(nights)
    page.get_by_role("button", name=re.compile("^31 Mar")).click()
    expect(page.locator("#day-title")).to_have_text("Monday 31 March 2025")
    expect(page.locator("#on-board")).to_contain_text("Long-acting")
    page.reload()
    page.get_by_label("Next day").click()
    expect(page.locator("#day-title")).to_have_text("Tuesday 1 April 2025")
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("day=2"))
    expect(page.locator("#day-title")).to_be_hidden()


def test_an_episode_leads_to_its_day_and_the_day_to_the_trace(page):
    visit(page, "/")
    page.locator("#episodes-grid").get_by_text("Sun 30 Mar").click()
    expect(page.locator("#day-title")).to_have_text("Sunday 30 March 2025")
    page.get_by_role("button", name="Explore this day").click()
    expect(page.locator("#trace-text")).to_contain_text("Sun 30 Mar 2025")


def test_a_target_is_kept_and_reaches_the_report(page):
    visit(page, "/?person=demo-pump")
    page.locator("#target-name").click()
    page.get_by_role("button", name="Pregnancy").click()
    expect(page.locator("#target-name")).to_contain_text("3.5–7.8")
    page.get_by_label("To", exact=True).fill("9")
    page.get_by_role("button", name="Use this range").click()
    expect(page.locator("#target-name")).to_contain_text("Custom, 3.5–9.0")
    share = page.inner_text("#ranges-title").split()[0]
    visit(page, "/report?person=demo-pump")
    expect(page.locator(".report tr", has_text="In range")).to_contain_text(re.compile(f"3.5–9.0\\s*{share}"))


def test_two_periods_share_their_axes(page):
    visit(page, "/")
    choose(page, "profile-beside", "Beside the period before")
    expect(page.locator("#profile .annotation")).to_have_count(2)
    layout = plotted(page, "profile")["layout"]
    assert layout["yaxis"]["range"] == layout["yaxis2"]["range"]


def test_a_log_gets_a_logbook_and_no_sensor_metric(page):
    visit(page, "/?person=demo-fingersticks")
    expect(page.locator("#logbook tbody tr")).to_have_count(14)
    expect(page.locator("#ranges-title")).to_contain_text("of readings")
    assert not re.search("GMI|wear|GRI", page.inner_text("#content"))


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_report_prints_on_one_page(page, paper):
    visit(page, "/report?period=90")
    saved = downloaded(page, "#save-report").decode()
    settle(page)
    for _ in ("the page", "the saved file"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
        expect(page.locator(".report")).to_contain_text("Lows keep coming")
        page.set_content(saved)
