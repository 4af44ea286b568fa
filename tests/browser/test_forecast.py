import io

import pandas as pd
from playwright.sync_api import expect

from tests.browser.acting import address, choose, click_plot, downloaded, segment, settle, visit
from tests.making import table_text, wander
from tests.servers import local_server


def test_moments_are_linked_and_every_control_outlives_a_reload(new_page, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(table_text(wander(2, 1)[::3], step=15))
    with local_server(tmp_path / "home", path) as server:
        page = new_page(server.url, locale="en-GB")
        visit(page, "/forecast")
        segment(page, "horizon", "60")
        choose(page, "focus", "Nightscout AR(2)")
        page.get_by_role("button", name="Show the details").click()
        expect(page.locator("#misses-text")).to_contain_text("Nightscout AR(2), 1 h ahead")

        miss = page.locator("#misses tbody tr").first
        made, _, said, real, _ = miss.locator("td").all_inner_texts()
        miss.get_by_role("button").click()
        title = page.locator("#replay-title")
        expect(title).to_have_text(f"On {made}, Nightscout AR(2) said {said} mg/dL 1 h ahead; it was {real}")
        for act in (
            page.get_by_label("Next moment").click,
            lambda: click_plot(page, "#replay-body .nsewdrag", 0.1),
            lambda: click_plot(page, "#grid .point >> nth=-1"),
        ):
            settle(page)
            before = title.inner_text()
            act()
            expect(title).not_to_have_text(before)
            assert address(page)["at"][11:16] in title.inner_text()

        before = title.inner_text()
        page.reload()
        expect(title).to_have_text(before)
        expect(page.locator("#focus")).to_have_value("ar2")
        scores = pd.read_csv(io.BytesIO(downloaded(page, "[data-download=scores]"))).query("horizon_min == 60")
        assert f"{scores.rmse.iloc[0]:.1f}" == page.inner_text("#leaderboard td >> nth=1")
        page.close()
