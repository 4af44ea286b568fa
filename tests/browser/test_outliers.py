import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.acting import address, choose, click_plot, drag, held_answers, settle, until_held, visit
from tests.making import at
from tests.review.quality.traces import SMOOTH_DIP, day
from tests.servers import GLUCOSCOPE, local_server


def exclude_the_chosen_flag(page):
    page.get_by_role("button", name="Exclude this").first.click()
    page.get_by_label("Note (optional)").press("Enter")
    expect(page.locator("#point")).to_contain_text("Excluded.")
    settle(page)


def test_the_flag_table_and_the_trace_are_linked_both_ways(page):
    visit(page, "/outliers?person=demo-pump&period=all")
    page.locator("#flags .ag-row").get_by_text("Stuck").first.click()
    expect(page.locator("#point")).to_contain_text("Flat for")
    settle(page)
    clicked = address(page)["point"]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#flags .ag-row.chosen .ag-cell-focus")).to_be_visible()
    assert address(page)["point"] != clicked
    choose(page, "Kind of flag", "Spike")
    settle(page)
    click_plot(page, "#flagged .scatterlayer .trace:last-child .point >> nth=-1")
    expect(page).to_have_url(re.compile("point="))
    settle(page)
    when = page.inner_text("#point h2").split(" on ")[1]
    expect(page.locator("#flags .ag-row.chosen").first).to_contain_text(when)
    visit(page, f"/outliers?person=demo-pump&period=all&point={address(page)['point']}")
    page.locator("#flags .grid").evaluate("grid => grid.scrollIntoView({block: 'center'})")
    expect(page.locator("#flags .ag-row.chosen").first).to_be_in_viewport(ratio=0.9)


def test_quick_presses_of_next_flag_all_count(page):
    visit(page, "/outliers?person=demo-pump&period=all&flag-kind=artefacts")
    third = page.locator("#flags .ag-row[row-index='2'] .ag-cell").first.inner_text()
    with held_answers(page, newest_first=True) as held:
        for press in range(2):
            page.get_by_role("button", name="Next flag").click()
            until_held(page, held, press + 1)
    settle(page)
    expect(page.locator("#point h2")).to_contain_text(third)
    expect(page.locator("#flags .ag-row.chosen")).to_contain_text(third)


def test_a_bookmarked_flag_opens_the_same_reading_once_an_older_file_is_added(new_page, own_home, tmp_path):
    def add(name, first_minute, values):
        lines = [f"{at(first_minute + 5 * step)},sensor,{value},mg/dL" for step, value in enumerate(values)]
        (tmp_path / name).write_text("\n".join(["time,kind,value,unit", *lines]))
        subprocess.run([*GLUCOSCOPE, "import", tmp_path / name, "--to", "Ada"], check=True)

    values = day(40, SMOOTH_DIP)
    values[150] = 160
    add("newer.csv", 0, values)
    with local_server(own_home) as server:
        page = new_page(server.url)
        visit(page, "/outliers")
        page.locator("#flags .ag-row").get_by_text("Spike").click()
        expect(page.locator("#point h2")).to_contain_text("160 mg/dL on Mon 18 Mar 12:30")
        add("older.csv", -1440, day(100, SMOOTH_DIP))
        visit(page, page.url)
        expect(page.locator("#flagged .lead")).to_contain_text("576 readings")
        expect(page.locator("#point h2")).to_contain_text("160 mg/dL on Mon 18 Mar 12:30")


def test_a_brushed_stretch_is_excluded_after_a_question_and_can_be_undone(page):
    visit(page, "/outliers?person=demo-15-minute")
    drag(page, "flagged", 0.4, 0.45)
    page.get_by_role("button", name="Exclude the time shown").click()
    expect(page.get_by_label("Note (optional)")).to_be_focused()
    page.keyboard.type("<i>Slept on it</i>")
    page.get_by_role("dialog").get_by_role("button", name="Exclude").click()
    expect(page.locator("#notices")).to_contain_text(re.compile(r"Excluded from these figures: [5-7]\d readings"))
    expect(page.locator("#exclusions")).to_contain_text("<i>Slept on it</i>")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#exclusions h2")).to_have_text("Nothing is excluded")


@pytest.mark.parametrize("pause_ms", [0, 250])
def test_a_double_click_on_undo_undoes_one_exclusion_and_another_tab_follows(page, usual_context, pause_ms):
    for kind in ("spike", "stuck"):
        visit(page, f"/outliers?person=demo-pump&period=all&flag-kind={kind}")
        exclude_the_chosen_flag(page)
    other = usual_context.new_page()
    visit(other, page.url)
    expect(other.get_by_role("button", name="Undo")).to_have_count(2)
    page.get_by_role("button", name="Undo").first.dblclick(delay=pause_ms)
    settle(page)
    expect(page.get_by_role("button", name="Undo")).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#exclusions h2")).to_have_text("Nothing is excluded")
    other.evaluate("dispatchEvent(new Event('focus'))")
    expect(other.locator("#exclusions h2")).to_have_text("Nothing is excluded")
    expect(other.locator("#notices", has_text="Excluded")).to_have_count(0)
    other.close()
