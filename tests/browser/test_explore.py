import re

from playwright.sync_api import expect

from tests.browser.acting import address, click_plot, downloaded, drag, plotted, reload, segment, settle, visit


def readings_in(page, card, part=".lead"):
    return int(re.search(r"([\d,]+) (sensor )?readings", page.text_content(f"#{card} {part}"))[1].replace(",", ""))


def test_zooming_brings_back_full_detail_and_selected_bars_show_on_the_trace(page):
    visit(page, "/explore?period=90")
    expect(page.locator("body > script[src*='plotly']")).to_have_count(1)
    expect(page.locator("head > script")).to_have_count(0)  # where Dash adds what a component has yet to fetch
    assert len(plotted(page, "trace")["data"][0]["x"]) < readings_in(page, "trace") / 10
    drag(page, "trace", 0.5, 0.53)
    expect(page).to_have_url(re.compile("from="))
    settle(page)
    shown = readings_in(page, "trace")
    assert 500 < shown == sum(map(bool, plotted(page, "trace")["data"][0]["x"]))

    drag(page, "logs", 0.8, 0.97)
    expect(page.locator("#trace .lead")).to_contain_text("selected")
    settle(page)
    low, high = map(float, address(page)["bars"].split("-"))
    selected = next(trace["y"] for trace in plotted(page, "trace")["data"] if trace["name"] == "Selected")
    assert 140 < low <= min(selected) < max(selected) < high
    assert readings_in(page, "logs", ".body .note") == shown
    assert downloaded(page, "#trace [data-image=svg]").startswith(b"<svg")


def test_the_series_and_the_lag_survive_a_reload_and_lead_to_the_trace(page):
    visit(page, "/explore")
    segment(page, "What to compare", "Logarithms")
    settle(page)
    page.get_by_role("slider").press("ArrowRight")
    expect(page).to_have_url(re.compile("lag=7"))
    reload(page)
    page.locator("#pairs").scroll_into_view_if_needed()
    expect(page.locator("#pairs h2")).to_contain_text("35 min apart")
    settle(page)
    assert plotted(page, "pairs")["layout"]["xaxis"]["type"] == "log"
    click_plot(page, "#close-up .point >> nth=23")
    expect(page.locator("#pairs h2")).to_contain_text("2 h apart")
    settle(page)
    click_plot(page, "#pairs .point")
    expect(page.locator("#trace .lead")).to_contain_text(re.compile(r"^1[34]\d sensor readings"))
