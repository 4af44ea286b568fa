"""What every page shares: the address, the toolbar, and a server that goes away."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import firefox
from tests.browser.acting import address, choose_person, drag, place, reload, segment, settle, visit
from tests.servers import TOKEN, local_server

HOUR = pd.Timedelta(hours=1)


def test_the_person_unit_and_period_live_in_the_address(page):
    visit(page, "/explore")
    choose_person(page, "15-minute")
    expect(page.locator("#who h1")).to_contain_text("15-minute")
    segment(page, "Unit", "mmol/L")
    segment(page, "Period", "7 d")
    expect(page.locator("#trace .lead")).to_contain_text("30 Mar – 5 Apr 2025")
    assert address(page) == {"person": "demo-15-minute", "unit": "mmol", "period": "7"}
    reload(page)
    expect(page.locator("#trace h2")).to_contain_text("mmol/L")
    page.get_by_label("Previous period").click()
    expect(page.locator("#trace .lead")).to_contain_text("23 Mar – 29 Mar 2025")
    page.go_back()
    page.go_back()
    expect(page.locator("#toolbar .period input:checked")).to_have_value("14")


def test_two_choices_that_queue_up_behind_a_busy_page_both_count(page):
    visit(page, "/explore")
    page.locator("label").filter(has_text=re.compile("^(mmol/L|Logarithms)$")).evaluate_all(
        "labels => labels.forEach((label) => label.click())"
    )
    settle(page)
    assert address(page) == {"unit": "mmol", "series": "logs"}


def test_a_double_click_returns_to_the_dates_before_the_zoom(page):
    visit(page, "/explore")
    for field, day in (("First date", "10 March 2025"), ("Last date", "12 March 2025")):
        page.get_by_label(field).click()
        if field == "Last date":
            page.get_by_label("Previous month").click()
        page.get_by_label(day, exact=True).click()
        settle(page)
    expect(page.locator("#trace .lead")).to_contain_text("10 Mar – 12 Mar 2025")
    settle(page)
    drag(page, "trace", 0.4, 0.6)
    expect(page).to_have_url(re.compile("from=2025-03-11"))
    reload(page)
    page.locator("#trace .nsewdrag").first.dblclick(force=True)
    expect(page.locator("#trace .lead")).to_contain_text("10 Mar – 12 Mar 2025")


def test_with_the_server_gone_nothing_stale_or_busy_stays_on_show(browser, tmp_path):
    page = browser.new_page()
    with local_server(tmp_path / "home") as server:
        visit(page, f"{server.url}/explore?token={TOKEN}")
        other = browser.new_page()
        other.goto(f"{server.url}/forecast?token={TOKEN}")
        expect(other.get_by_role("progressbar")).to_be_visible()
    expect(other.locator("#server-gone")).to_be_visible()
    expect(other.get_by_role("progressbar")).to_be_hidden()

    expect(page.locator("#server-gone")).to_be_visible()
    expect(page.locator(".js-plotly-plot:visible, .lead:visible")).to_have_count(0)
    assert "in range" not in page.inner_text("#content")
    page.close()
    other.close()


def period_of(page):
    return pd.Timestamp(address(page)["from"]), pd.Timestamp(address(page)["to"])


def test_dragging_can_move_the_period(page):
    visit(page, "/explore?from=2025-03-10&to=2025-03-14&drag=pan")
    drag(page, "trace", 0.5, 0.75)
    expect(page).to_have_url(re.compile("from=2025-03-0[89]"))
    start, end = period_of(page)
    assert abs(start - pd.Timestamp("2025-03-09")) < HOUR
    assert abs(end - start - 4 * 24 * HOUR) < HOUR / 30


@pytest.mark.skipif(firefox.IN_USE, reason="the fingers are made with Chromium's own protocol")
def test_two_fingers_zoom_about_the_moment_between_them(new_page, server):
    page = new_page(server.url, has_touch=True, viewport={"width": 390, "height": 800})
    visit(page, "/explore?from=2025-03-10&to=2025-03-14")
    x, y = place(page, "#trace .nsewdrag")
    screen = page.context.new_cdp_session(page)
    for kind, reach in (("touchStart", 30), ("touchMove", 45), ("touchMove", 60)):
        fingers = [{"x": x - reach, "y": y, "id": 0}, {"x": x + reach, "y": y, "id": 1}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page).to_have_url(re.compile("unzoomed"))
    start, end = period_of(page)
    assert abs(start - pd.Timestamp("2025-03-11")) < HOUR
    assert abs(end - pd.Timestamp("2025-03-13")) < HOUR


def test_choices_go_along_by_the_menu_which_folds_away_on_a_phone(new_page, server):
    page = new_page(server.url, viewport={"width": 390, "height": 800})
    visit(page, "/insulin?unit=mmol&day=2025-03-31&lag=9")
    page.keyboard.press("Escape")
    page.get_by_label("Menu").click()
    page.get_by_role("link", name="Explore").click()
    expect(page.locator("#pairs h2")).to_contain_text("45 min apart")
    expect(page.get_by_role("link", name="Explore")).to_be_hidden()
    assert address(page) == {"unit": "mmol", "lag": "9"}
