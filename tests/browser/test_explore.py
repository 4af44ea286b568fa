import re

from playwright.sync_api import expect

from tests.browser.acting import address, choose, click_plot, downloaded, drag, plotted, segment, settle, visit


def readings_in(page, card):
    return int(re.search(r"([\d,]+) readings", page.inner_text(f"#{card}-text"))[1].replace(",", ""))


def test_zooming_sets_the_period_everywhere_and_brings_back_full_detail(page):
    visit(page, "/explore?period=90")
    assert len(plotted(page, "trace")["data"][0]["x"]) < readings_in(page, "trace") / 10
    drag(page, "trace", 0.5, 0.53)
    expect(page).to_have_url(re.compile("from="))
    settle(page)
    shown = readings_in(page, "trace")
    assert 500 < shown == readings_in(page, "raw") == sum(map(bool, plotted(page, "trace")["data"][0]["x"]))
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#metrics-text")).to_contain_text(f"From {shown:,} readings")
    page.go_back()
    page.go_back()
    expect(page.locator("#trace-text")).to_contain_text("6 Jan – 5 Apr 2025")


def test_the_person_unit_and_period_live_in_the_url(page):
    visit(page, "/explore")
    choose(page, "person", "15-minute")
    segment(page, "unit", "mmol/L")
    segment(page, "period", "7 d")
    expect(page.locator("#trace-text")).to_contain_text("30 Mar – 5 Apr 2025")
    assert address(page) == {"person": "demo-15-minute", "unit": "mmol", "period": "7"}
    page.reload()
    expect(page.locator("#trace-title")).to_contain_text("mmol/L")
    expect(page.locator("#memory-text")).to_contain_text("of 15 min each")
    page.get_by_label("Previous period").click()
    expect(page.locator("#trace-text")).to_contain_text("23 Mar – 29 Mar 2025")


def test_dates_can_be_picked(page):
    visit(page, "/explore")
    page.locator("#dates").click()
    for day in ("10 March 2025", "12 March 2025"):
        page.get_by_label(day, exact=True).click()
    expect(page.locator("#trace-text")).to_contain_text("10 Mar – 12 Mar 2025")


def test_selected_bars_show_their_readings_on_the_trace(page):
    visit(page, "/explore")
    drag(page, "logs", 0.85, 0.97)
    expect(page.locator("#trace-text")).to_contain_text("selected")
    settle(page)
    low, high = map(float, address(page)["bars"].split("-"))
    selected = next(trace["y"] for trace in plotted(page, "trace")["data"] if trace["name"] == "Selected")
    assert 180 < low <= min(selected) < max(selected) < high
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#trace-text")).not_to_contain_text("selected")


def test_the_lag_slider_moves_along_the_curve_and_drives_the_scatter(page):
    visit(page, "/explore")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator("#pairs-title")).to_contain_text("35 min apart")
    marker, point = (
        page.locator(f"#close-up {part}").bounding_box() for part in (".layer-above path >> nth=0", ".point >> nth=6")
    )
    assert abs(marker["x"] + marker["width"] / 2 - point["x"] - point["width"] / 2) < 1
    settle(page)
    curve = plotted(page, "memory")
    assert round(curve["layout"]["shapes"][0]["x0"] * 60) == 35
    assert f"r = {curve['data'][0]['y'][6]:.2f}" in page.inner_text("#pairs-title")
    click_plot(page, "#close-up .point >> nth=23")
    expect(page.locator("#pairs-title")).to_contain_text("2 h apart")
    settle(page)
    click_plot(page, "#pairs .point")
    expect(page.locator("#trace-text")).to_contain_text(re.compile(r"^1[34]\d readings"))


def test_means_can_be_laid_over_the_trace_and_it_downloads(page):
    visit(page, "/explore")
    page.get_by_text("Daily mean").click()
    expect(page.locator("#trace .legend")).to_contain_text("Daily mean")
    assert downloaded(page, "#trace [data-save=svg]").startswith(b"<svg")
    assert downloaded(page, "#raw [data-save=png]").startswith(b"\x89PNG")


def test_a_period_with_too_little_says_so_and_offers_the_whole_record(page):
    visit(page, "/explore?from=2020-01-01&to=2020-01-02")
    page.locator("#raw").get_by_role("button", name="Use the whole record").click()
    expect(page.locator("#raw-title")).to_contain_text("Readings are")
