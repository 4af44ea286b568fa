"""Meals and exercise are entered on the trace. Each test takes a day of its own, and leaves it as it was."""

import pytest
from playwright.sync_api import expect

from tests.browser import firefox
from tests.browser.acting import HOVER_MS, address, drag, segment, settle, visit

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
ON_THE_CURVE = """plot => {
  plot.scrollIntoView({block: "center"});
  const {xaxis, yaxis} = plot._fullLayout, {x, y} = plot.data[0], box = plot.getBoundingClientRect();
  const at = y.findIndex((value, index) => value && index > y.length / 8);
  return [box.x + xaxis._offset + xaxis.d2p(x[at]), box.y + yaxis._offset + yaxis.d2p(y[at])];
}"""


def explore(page, day):
    visit(page, f"/explore?person=demo-pens&from=2025-03-{day}T00:00:00&to=2025-03-{day}T12:00:00")


def on_the_curve(page, card):
    spot = page.locator(f"#{card} .js-plotly-plot").evaluate(ON_THE_CURVE)
    page.wait_for_timeout(HOVER_MS)
    return spot


def click_curve(page, card, **options):
    spot = on_the_curve(page, card)
    page.mouse.move(*spot)
    page.wait_for_timeout(HOVER_MS)
    page.mouse.click(*spot, **options)


def test_a_click_adds_changes_and_removes_a_meal(page):
    explore(page, 20)
    dialog = page.get_by_role("dialog")
    click_curve(page, "trace")
    dialog.get_by_label("What did you eat?").fill("porridge")
    dialog.get_by_label("Carbs").fill("900")
    dialog.get_by_role("button", name="Add", exact=True).click()
    expect(dialog.locator(".problem")).to_contain_text("up to 500")
    dialog.get_by_label("Carbs").fill("45")
    dialog.get_by_label("Carbs").press("Enter")
    expect(page.locator("#entries-and-notes")).to_contain_text("Meal · 45 g · porridge")
    settle(page)

    click_curve(page, "trace")
    expect(dialog.get_by_label("Carbs").first).to_have_value("45")
    dialog.get_by_label("Carbs").first.fill("50")
    dialog.get_by_role("button", name="Save").click()
    expect(page.locator("#entries-and-notes")).to_contain_text("Meal · 50 g · porridge")
    settle(page)

    click_curve(page, "trace")
    dialog.get_by_role("button", name="Remove").click()
    expect(page.locator("#entries-and-notes")).not_to_contain_text("porridge")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()


def test_a_drag_and_a_double_click_on_the_curve_open_nothing(page):
    explore(page, 21)
    drag(page, "trace", 0.1, 0.6)
    page.wait_for_url(lambda url: "unzoomed" in url)
    settle(page)
    click_curve(page, "trace", click_count=2, delay=80)
    page.wait_for_url(lambda url: "unzoomed" not in url)
    page.wait_for_timeout(5 * HOVER_MS)
    settle(page)
    assert address(page)["to"] == "2025-03-21T12:00:00"
    expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.skipif(firefox.IN_USE, reason="its driver's tap sends no event")
def test_a_tap_opens_the_form_on_explore_and_in_a_day(new_page, server):
    page = new_page(server.url, **PHONE)
    explore(page, 22)
    page.touchscreen.tap(*on_the_curve(page, "trace"))
    expect(page.get_by_role("dialog").get_by_label("What did you eat?")).to_be_visible()

    visit(page, "/meals?person=demo-pens&day=2025-03-22")
    page.touchscreen.tap(*on_the_curve(page, "one-day"))
    form = page.locator("#day-entry-forms")
    expect(form.get_by_label("What did you eat?")).to_be_in_viewport()
    segment(page, "What to add", "Exercise")
    form.get_by_label("What did you do?").fill("rowing")
    form.get_by_label("Minutes").fill("35")
    form.get_by_role("button", name="Add", exact=True).tap()
    expect(page.locator("#entries table")).to_contain_text("rowing")
    expect(form).to_have_count(0)
    page.get_by_text("Change a meal or exercise").tap()
    page.locator("#entries li", has_text="rowing").get_by_role("button").tap()
    form.get_by_role("button", name="Remove").tap()
    expect(page.locator("#entries")).not_to_contain_text("rowing")
