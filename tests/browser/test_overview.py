import re

import pytest
from playwright.sync_api import expect

from tests.browser.acting import choose, click_plot, plotted, reload, segment, settle, visit


def test_a_finding_leads_to_its_days_and_a_day_opens_takes_a_tag_and_leads_to_the_trace(page):
    visit(page, "/")
    days = int(re.search(r"On (\d+) of 14 days", page.inner_text("#findings .lead"))[1])
    page.locator("#findings .lead button").click()
    expect(page.locator(".day.marked")).to_have_count(days)
    page.get_by_role("button", name=re.compile("^31 Mar")).click()
    expect(page.locator("#one-day h2")).to_have_text("Monday, 31 March 2025")
    page.get_by_label("Next day").click()
    expect(page.locator("#one-day h2")).to_have_text("Tuesday, 1 April 2025")
    settle(page)

    page.get_by_label("Tag", exact=True).first.fill("sport")
    page.get_by_role("button", name="Add note").click()
    expect(page.locator("#one-day .annotation")).to_have_text("sport")
    expect(page.get_by_label("Tag", exact=True).first).to_have_value("")
    page.get_by_role("button", name=re.compile("^Remove the note")).click()
    expect(page.locator("#one-day .annotation")).to_have_count(0)
    page.get_by_role("button", name="Explore this day").click()
    expect(page.locator("#trace .lead")).to_contain_text("1 Apr")


def test_the_comparison_period_survives_a_reload_and_shares_its_axes(page):
    visit(page, "/")
    outer, inner = page.locator("#profile .legendfill .js-fill").all()
    expect(outer).to_have_css("fill-opacity", "0.25")
    expect(inner).to_have_css("fill-opacity", "0.5")
    choose(page, "Compare with", "Beside other dates")
    for label, date in (("First date to compare with", "1 Feb 2025"), ("Last date to compare with", "10 Feb 2025")):
        page.get_by_label(label).fill(date)
        page.get_by_label(label).press("Enter")
        settle(page)
    expect(page.locator("#profile .legendtext")).to_have_count(2)
    reload(page)
    expect(page.locator("#profile .legendtext").first).to_contain_text("1 Feb – 10 Feb 2025")
    expect(page.locator("#profile .verdicts")).to_contain_text("Lows a week")
    assert "yaxis2" not in plotted(page, "profile")["layout"]


def test_a_week_of_the_long_view_becomes_the_period_and_an_hour_opens_its_day(page):
    visit(page, "/trends")
    click_plot(page, "#long-view .trace.bars >> nth=4 >> .point >> nth=1")
    expect(page.locator("#hours .lead")).to_contain_text("13 Jan – 19 Jan 2025")
    settle(page)
    click_plot(page, "#hours .nsewdrag")
    expect(page.locator("#one-day h2")).to_have_text("Thursday, 16 January 2025")


def test_a_day_opens_by_keyboard_and_gives_the_focus_back(page):
    visit(page, "/?period=90")
    expect(page.locator(".day")).to_have_count(90)
    page.get_by_role("button", name=re.compile("^30 Mar")).focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#one-day h2")).to_have_text("Monday, 31 March 2025")
    settle(page)
    page.keyboard.press("Escape")
    expect(page.locator("#one-day")).to_have_count(0)
    expect(page.get_by_role("button", name=re.compile("^31 Mar"))).to_be_focused()
    page.keyboard.press("Space")
    expect(page.locator("#one-day h2")).to_have_text("Monday, 31 March 2025")


def test_a_range_typed_in_one_unit_is_not_kept_for_another_and_a_refusal_keeps_what_was_typed(page):
    visit(page, "/?person=demo-pump&unit=mgdl")
    card = page.locator("#ranges")
    card.locator("summary").click()
    card.get_by_label("To", exact=True).fill("900")
    card.get_by_role("button", name="Use this range").click()
    expect(card.get_by_role("alert")).to_contain_text("A custom range runs from low to high")
    expect(card.get_by_label("To", exact=True)).to_have_value("900")
    segment(page, "Unit", "mmol/L")
    expect(card.get_by_label("To", exact=True)).to_have_value("10")
    settle(page)
    card.get_by_label("To", exact=True).fill("8.5")
    card.get_by_label("To", exact=True).press("Enter")
    expect(card.locator("summary")).to_have_text("Target: Custom, 3.9–8.5 mmol/L")
    expect(card.get_by_label("To", exact=True)).to_have_value("8.5")
    card.get_by_role("button", name="Standard").click()
    expect(card.locator("summary")).to_have_text("Target: Standard, 3.9–10.0 mmol/L")
    expect(card.get_by_label("To", exact=True)).to_have_value("10")


def test_a_note_that_trends_lists_too_can_be_removed_in_its_day(page):
    visit(page, "/trends?day=2025-03-31")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Note", exact=True).fill("A long walk")
    dialog.get_by_role("button", name="Add note").click()
    expect(page.locator("#tags .tags")).to_contain_text("A long walk")
    settle(page)
    dialog.get_by_role("button", name=re.compile("^Remove the note")).click()
    expect(page.locator(".tags")).to_have_count(0)


def test_each_of_several_empty_cards_can_widen_the_period(page):
    visit(page, "/?from=2020-01-01&to=2020-01-08")
    page.locator("#lows").get_by_role("button", name="Use the whole record").click()
    expect(page.locator("#lows h2")).to_contain_text("lows in")


@pytest.mark.parametrize(
    ("question", "answer"),
    [("my meals", "#after-meals"), ("my night lows", "#nights-after"), ("the change", "#change")],
)
def test_each_question_is_one_tap_away_on_a_phone(page, question, answer):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, "/")
    page.get_by_role("navigation", name="Questions").get_by_role("button", name=question).click()
    expect(page.locator(f"{answer} h2")).to_be_in_viewport()


def test_the_table_of_lows_comes_when_asked_for_and_goes_again(page):
    visit(page, "/")
    expect(page.locator("#episodes")).to_have_count(0)
    page.get_by_role("button", name=re.compile("^See all")).click()
    expect(page.locator("#episodes .ag-cell").first).to_be_in_viewport()
    segment(page, "Lows or highs", "Highs")
    page.get_by_role("button", name="Hide the details").click()
    expect(page.locator("#episodes, #rate")).to_have_count(0)
