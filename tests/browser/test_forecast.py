import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.acting import (
    address,
    choose,
    choose_person,
    click_plot,
    downloaded,
    drag,
    held_answers,
    reload,
    segment,
    settle,
    until_held,
    visit,
)
from tests.making import table_text, wander
from tests.servers import local_server


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """Three people with short records, and a fourth whose models take long enough to be cancelled."""
    folder = tmp_path_factory.mktemp("forecast")
    for seed, name in enumerate(("anna", "ben", "cleo"), start=1):
        (folder / f"{name}.csv").write_text(table_text(wander(2, seed)[::3], step=15))
    (folder / "long.csv").write_text(table_text(wander(120, 4)))
    with local_server(folder / "home", *sorted(folder.glob("*.csv"))) as server:
        yield server.url
    assert "Unexpected" not in server.log.read_text()


def test_moments_are_linked_and_every_control_outlives_a_reload(new_page, url):
    page = new_page(url, locale="en-GB")
    visit(page, "/forecast")
    assert not address(page)  # models that arrive change what the controls show, but choose nothing
    segment(page, "Minutes ahead", "60")
    choose(page, "Model to look at", "Nightscout AR(2)")
    page.get_by_role("button", name="Show the details").click()
    expect(page.locator("#misses .lead")).to_contain_text("Nightscout AR(2), 1 h ahead")

    settle(page)
    miss = page.locator("#misses tbody tr").first
    made, _, said, real, _ = miss.locator("td").all_inner_texts()
    miss.get_by_role("button").click()
    title = page.locator("#replay h2")
    expect(title).to_have_text(f"On {made}, Nightscout AR(2) forecast {said} mg/dL for 1 h later. It was {real}")
    for act in (
        page.get_by_label("Next moment").click,
        lambda: click_plot(page, "#test-part .nsewdrag", 0.1),
        lambda: click_plot(page, "#grid .point >> nth=-1"),
    ):
        settle(page)
        before = title.inner_text()
        act()
        expect(title).not_to_have_text(before)
        assert address(page)["at"][11:16] in title.inner_text()

    before = title.inner_text()
    reload(page)
    expect(title).to_have_text(before)
    expect(page.get_by_label("Model to look at").first).to_have_value("Nightscout AR(2)")
    scores = pd.read_csv(io.BytesIO(downloaded(page, "[data-download=scores]"))).query("horizon_min == 60")
    assert f"{scores.rmse.iloc[0]:.1f}" == page.inner_text("#leaderboard td >> nth=1")


def test_quick_presses_of_next_all_count_however_late_the_answers_come(new_page, url):
    page = new_page(url, locale="en-GB")
    visit(page, "/forecast?at=2024-03-19T12:00:00")
    with held_answers(page, newest_first=True) as held:
        for presses in (1, 2, 3):
            page.get_by_label("Next moment").click()
            until_held(page, held, presses)
    settle(page)
    expect(page.locator("#replay h2")).to_contain_text("Tue 19 Mar 12:45")
    page.get_by_label("Previous moment").dblclick()
    expect(page.locator("#replay h2")).to_contain_text("Tue 19 Mar 12:15")


def test_a_drag_on_the_small_plot_sets_the_period(new_page, url):
    page = new_page(url)
    visit(page, "/forecast")
    drag(page, "test-part", 0.3, 0.7)
    page.wait_for_url(re.compile("from=2024-03-19"))


def test_models_compares_the_chosen_people_who_are_in_the_address_by_id(new_page, url):
    page = new_page(url)
    visit(page, "/models?compared=ar2")
    for name in ("anna", "cleo"):
        page.get_by_label("Only these people").first.fill(name)
        page.get_by_role("option", name=name).click()
        settle(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Compare").click()
    settle(page)
    assert len(address(page)["compared-people"].split(",")) == 2
    assert "anna" not in page.url
    reload(page)
    expect(page.locator("#map tbody tr")).to_have_count(2)
    assert sorted(page.locator("#map td:first-child").all_inner_texts()) == ["anna", "cleo"]
    page.get_by_role("button", name="cleo, Nightscout AR(2)").click()
    expect(page.locator("h1")).to_have_text("cleo")
    expect(page.locator("#replay h2")).to_contain_text("Nightscout AR(2) forecast")


def cancel_and_resume(page, card):
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".job")).to_contain_text("Stopped, with")
    expect(page.locator(f"#{card} h2")).to_contain_text("Stopped")
    reload(page)
    expect(page.locator(f"#{card} h2")).to_contain_text("Stopped")
    expect(page.locator(".cards")).not_to_contain_text(re.compile("Fitting|as soon as|So far"))
    page.get_by_role("button", name="Run the rest").click()
    expect(page.locator(".job")).to_contain_text("Fitting")
    expect(page.locator(f"#{card} h2")).not_to_contain_text("Stopped")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".job")).to_contain_text("Stopped, with")


def test_models_does_not_say_that_it_is_fitting_after_cancel(new_page, url):
    page = new_page(url)
    visit(page, "/models?compared=default,arima,prophet,boosted-trees,window-trees")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#choose-models h2")).to_contain_text("Fitting")
    cancel_and_resume(page, "choose-models")


def test_forecast_does_not_say_that_it_is_fitting_after_cancel(new_page, url):
    page = new_page(url)
    visit(page, "/forecast")
    choose_person(page, "long")
    cancel_and_resume(page, "verdict")


def test_a_row_of_distraction_opens_its_participant(page):
    visit(page, "/distraction")
    page.locator("#rates .ag-cell", has_text="P03").click()
    expect(page.locator("#tests h2")).to_contain_text("Participant P03")
    before = page.locator("#rule h2").inner_text()
    segment(page, "Whose SD", "Own test")
    expect(page.locator("#rule h2")).not_to_have_text(before)
    settle(page)
    trials = pd.read_csv(io.BytesIO(downloaded(page, "[data-download=trials]")))
    expect(page.locator("#rule h2")).to_contain_text(f"{trials.distraction.sum():,} distraction points")
