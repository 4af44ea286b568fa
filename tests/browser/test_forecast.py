import io
import re

import pandas as pd
import psutil
from playwright.sync_api import expect

from tests.browser.acting import address, choose, click_plot, downloaded, segment, settle, visit
from tests.making import table_text, wander
from tests.servers import local_server


def test_moments_are_linked_and_scores_download(page):
    visit(page, "/forecast")
    expect(page.locator("#leaderboard tbody tr")).to_have_count(10)
    segment(page, "horizon", "60")
    expect(page.locator("#verdict-title")).to_contain_text("is best 1 h ahead")
    settle(page)

    miss = page.locator("#misses tbody tr").first
    made, _, said, real, _ = miss.locator("td").all_inner_texts()
    miss.get_by_role("button").click()
    expect(page.locator("#replay-title")).to_have_text(
        f"On {made}, Glucoscope default said {said} mg/dL 1 h ahead; it was {real}"
    )
    expect(page.locator("#replay .legend").first).to_contain_text("95% band")
    for act in (
        page.get_by_label("Next moment").click,
        lambda: click_plot(page, "#replay .point >> nth=5"),
        lambda: click_plot(page, "#moments-graph .nsewdrag", 0.3),
        lambda: click_plot(page, "#grid .point >> nth=-1"),
    ):
        settle(page)
        before = page.inner_text("#replay-title")
        act()
        expect(page.locator("#replay-title")).not_to_have_text(before)
        assert address(page)["at"][11:16] in page.inner_text("#replay-title")

    page.reload()
    expect(page.locator("#replay-title")).to_contain_text("1 h ahead")
    page.locator("#warnings").get_by_role("slider").press("End")
    expect(page.locator("#warnings-text")).to_contain_text("at a 90% chance")
    scores = pd.read_csv(io.BytesIO(downloaded(page, "#scores-csv"))).query("horizon_min == 60")
    assert f"{scores.rmse.iloc[0]:.1f}" == page.inner_text("#leaderboard td >> nth=1")
    assert "test_from" in scores.settings.iloc[0]


def test_a_log_is_forecast_at_its_next_reading(page):
    visit(page, "/forecast?person=demo-fingersticks&period=all")
    expect(page.locator("#verdict-title")).to_contain_text("at the next reading")
    choose(page, "focus", "Prophet")
    expect(page.locator("#replay-title")).to_contain_text("Prophet said")


def running_job(page, server):
    for _ in range(600):
        pids = [int(folder.name.split(".")[-2]) for folder in (server.home / "cache").glob("*.job.*")]
        if alive := list(filter(psutil.pid_exists, pids)):
            return psutil.Process(max(alive))
        page.wait_for_timeout(100)
    raise AssertionError("No job started.")


def test_a_job_can_be_cancelled_or_killed_and_its_results_outlive_a_restart(new_page, tmp_path):
    (path := tmp_path / "a.csv").write_text(table_text(wander(60, 1)))
    with local_server(tmp_path / "home", path) as server:
        (page := new_page(server.url)).goto("/forecast")
        page.get_by_role("button", name="Cancel").click()
        page.get_by_role("button", name="Run the rest").click()
        expect(page.locator("#leaderboard")).to_be_visible()  # the quick models, while the slow ones run
        running_job(page, server).kill()
        page.get_by_role("button", name="Run the rest").click()
        expect(page.locator("#leaderboard tbody tr")).to_have_count(10, timeout=300_000)
        settle(page)
        assert not list((server.home / "cache").glob("*.job.*"))
        page.close()
    with local_server(tmp_path / "home", path) as server:
        page, asked = new_page(server.url), []
        page.on("request", lambda sent: asked.append(sent.post_data or ""))
        visit(page, "/forecast")
        expect(page.locator("#leaderboard tbody tr")).to_have_count(10)
        assert not any(re.search(r'"output":"job-outcome', body) for body in asked)
        page.close()
