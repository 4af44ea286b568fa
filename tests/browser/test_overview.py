import io
import re

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser import firefox
from tests.browser.acting import choose, click_plot, downloaded, plotted, segment, settle, visit


def pages_printed(page, paper):
    printed = firefox.pdf(page, paper) if firefox.IN_USE else page.pdf(format=paper)
    return len(PdfReader(io.BytesIO(printed)).pages)


def test_a_finding_leads_to_its_days_and_a_day_opens_takes_a_tag_and_leads_to_the_trace(page):
    visit(page, "/")
    nights = int(re.search(r"On (\d+) of 14 nights", page.inner_text("#findings-text"))[1])
    page.locator("#findings-text button").click()
    expect(page.locator(".day.marked")).to_have_count(nights)
    page.get_by_role("button", name=re.compile("^31 Mar")).click()
    expect(page.locator("#one-day-title")).to_have_text("Monday 31 March 2025")
    page.get_by_label("Next day").click()
    expect(page.locator("#one-day-title")).to_have_text("Tuesday 1 April 2025")
    settle(page)

    page.get_by_label("Tag", exact=True).fill("sport")
    page.get_by_role("button", name="Add note").click()
    expect(page.locator("#one-day .annotation")).to_have_text("sport")
    expect(page.get_by_label("Tag", exact=True)).to_have_value("")
    page.get_by_role("button", name=re.compile("^Remove the note")).click()
    expect(page.locator("#one-day .annotation")).to_have_count(0)
    page.get_by_role("button", name="Explore this day").click()
    expect(page.locator("#trace-text")).to_contain_text("1 Apr")


def test_the_comparison_period_survives_a_reload_and_shares_its_axes(page):
    visit(page, "/")
    choose(page, "beside", "Beside other dates")
    page.locator("#beside-from").fill("2025-02-01")
    page.locator("#beside-to").fill("2025-02-10")
    expect(page.locator("#profile .annotation")).to_have_count(2)
    page.reload()
    expect(page.locator("#profile .annotation").last).to_contain_text("1 Feb – 10 Feb 2025")
    layout = plotted(page, "profile")["layout"]
    assert layout["yaxis"]["range"] == layout["yaxis2"]["range"]


def test_a_week_of_the_long_view_becomes_the_period_and_an_hour_opens_its_day(page):
    visit(page, "/trends")
    click_plot(page, "#long-view .trace.bars >> nth=4 >> .point >> nth=1")
    expect(page.locator("#hours-text")).to_contain_text("13 Jan – 19 Jan 2025")
    settle(page)
    click_plot(page, "#hours .nsewdrag")
    expect(page.locator("#one-day-title")).to_have_text("Thursday 16 January 2025")


def test_the_report_prints_on_one_page_until_more_is_added(page):
    visit(page, "/report?person=demo-automated-pump&period=30")
    assert [pages_printed(page, paper) for paper in ("A4", "Letter")] == [1, 1]
    segment(page, "with", "Insulin")
    expect(page.locator("#report-insulin")).to_contain_text("In automation")
    page.set_content(downloaded(page, "[data-download=report]").decode())
    assert [pages_printed(page, paper) for paper in ("A4", "Letter")] == [2, 2]
