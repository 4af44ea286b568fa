import re

import pytest
from playwright.sync_api import expect

from tests.browser.acting import add_files, address, choose, downloaded, held_answers, settle, until_held, visit
from tests.making import table_text, wander
from tests.readers.exports import CLARITY
from tests.servers import local_server
from tests.storage.shelving import AMBIGUOUS_DATES, everything_in, utc_entries
from tests.storage.sites.stand_in import NOW_S, TOKEN, StandIn, profile, reading, serving

DROP = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'Secretname.csv')); return data }"
# Mantine tells Dash of typing a moment later, and a scripted reload can be quicker than that.
IS_PERSISTED = "text => Object.values(sessionStorage).some((value) => value.includes(text))"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with local_server(tmp_path_factory.mktemp("library") / "home") as server:
        yield server
    assert server.log.read_text().count("\n") == 1  # its address, and nothing about anyone


@pytest.fixture
def page(new_page, server):
    return new_page(server.url)


def test_a_dropped_file_gets_a_receipt_and_can_be_joined_renamed_exported_and_deleted(page, server):
    visit(page, "/data")
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(DROP, CLARITY)})
    expect(page.get_by_text("Imported 1 day of glucose, insulin and carbs.")).to_be_visible()
    page.locator("#library summary").get_by_text("Details").click()
    expect(page.get_by_text("22.5 U in 2 doses")).to_be_visible()
    assert "Secret" not in page.url

    settle(page)
    owner = page.locator("#add-to")
    owner.fill("Secretname")
    page.wait_for_function(IS_PERSISTED, arg="Secretname")
    visit(page, page.url)
    expect(owner).to_have_value("Secretname")
    add_files(page, later=table_text([100, 110], start=900), broken="")
    expect(page.locator("#outcome")).to_contain_text("broken: not added. The file is empty.")
    expect(page.locator("#library .lead")).to_contain_text("2 files")
    expect(owner).to_have_value("")

    page.get_by_role("button", name="Rename Secretname", exact=True).click()
    page.get_by_role("textbox", name="Name", exact=True).fill("=Secret <img src=x>")
    page.keyboard.press("Enter")
    expect(page.locator("#library h2")).to_have_text("=Secret <img src=x>")
    exported = downloaded(page, "text=Export as CSV").decode()
    assert (exported.count(",sensor,"), "\n=Secret" in exported) == (4, False)

    page.get_by_role("button", name="Delete =Secret").click()
    page.locator("#deleting").get_by_role("button", name="Delete").click()
    expect(page.locator("#library h2")).not_to_contain_text("Secret")
    assert b"Secret" not in everything_in(server.home)


def test_questions_outlast_a_second_drop_and_a_reload(page):
    visit(page, "/data")
    add_files(page, entries=utc_entries(720, 725), log=AMBIGUOUS_DATES)
    expect(page.locator("#outcome")).to_contain_text("One question about entries")
    add_files(page, other=table_text([100, 110]))
    expect(page.locator("#outcome")).to_contain_text("Added to other.")
    visit(page, "/data")
    page.get_by_label("City or country").first.fill("New York")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Month first")).to_be_visible()
    settle(page)
    page.get_by_label("Month first").check()
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("#outcome")).to_contain_text("Added to log.")
    expect(page.locator("#library")).to_contain_text("America/New_York")


def add_person(page, name, *texts):
    page.locator("#add-to").fill(name)
    add_files(page, **{f"{name}-{number}": text for number, text in enumerate(texts)})
    expect(page.locator("#library h2")).to_have_text(name)
    settle(page)
    return address(page)["person"]


def days_from(day):
    return table_text(wander(1, day), start=day * 1440)


def test_a_new_user_learns_how_to_export_and_the_welcome_leaves_with_their_file(new_page, tmp_path):
    with local_server(tmp_path / "empty") as empty:
        page = new_page(empty.url)
        visit(page, "/")
        choose(page, "Which device do you use?", "FreeStyle Libre")
        expect(page.locator("#welcome")).to_contain_text("Sign in to LibreView")
        add_files(page, mine=days_from(1))
        page.locator("#outcome").get_by_role("button", name="See the overview").click()
        expect(page.locator("#who h1")).to_have_text("mine")
        expect(page.locator("#welcome")).to_have_count(0)
        page.close()


def test_a_refusal_comes_into_sight_and_each_new_question_takes_the_focus(new_page, server):
    page = new_page(server.url, viewport={"width": 390, "height": 640})
    visit(page, "/data")
    page.locator("#export-help").scroll_into_view_if_needed()
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(DROP, "")})
    expect(page.get_by_text("Secretname.csv: not added.")).to_be_in_viewport()
    add_files(page, zoned=utc_entries(9000, 9005), dated=AMBIGUOUS_DATES.replace("2024", "2021"))
    expect(page.locator(".batch:focus")).to_contain_text("One question about zoned")
    page.get_by_role("button", name="America/New_York").click()
    expect(page.locator(".batch:focus")).to_contain_text("One question about dated")
    page.get_by_role("button", name="Leave this file out").click()
    expect(page.locator(".batch:focus")).to_contain_text("You left it out.")


def test_a_zone_is_picked_by_any_name_and_what_is_typed_outlasts_a_new_notice(page):
    visit(page, "/data")
    add_files(page, abroad=utc_entries(20_000, 20_005))
    zone = page.get_by_label("City or country").first
    zone.wait_for()
    settle(page)
    for typed, first in (("Germany", "Berlin"), ("UK", "London"), ("USA", "New York"), ("Munich", "Munich")):
        zone.fill(typed)
        expect(page.get_by_role("option").first).to_contain_text(first)
        expect(page.get_by_role("option", name="Famagusta")).to_have_count(0)
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(DROP, "")})
    expect(page.locator(".batch:focus")).to_contain_text("not added.")
    expect(zone).to_have_value("Munich")
    zone.fill("Münch")
    page.get_by_role("option", name="München").click()
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("#library")).to_contain_text("Europe/Berlin")


def test_the_person_chosen_here_follows_to_the_overview(page):
    visit(page, "/data")
    add_person(page, "Ada", days_from(30))
    add_person(page, "Bea", days_from(40))
    choose(page, "Person or study", "Ada")
    expect(page.locator("#library h2")).to_have_text("Ada")
    page.go_back()
    expect(page.get_by_label("Person or study").first).to_have_value("Bea")
    choose(page, "Person or study", "Ada")
    expect(page.locator("#library h2")).to_have_text("Ada")
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#who h1")).to_have_text("Ada")


def test_back_reopens_no_finished_dialog(page):
    visit(page, "/data")
    add_person(page, "Cy", days_from(50))
    add_person(page, "Di", days_from(60))
    page.get_by_role("button", name="Rename Di").click()
    page.get_by_label("Name", exact=True).fill("cy")
    page.keyboard.press("Enter")
    page.locator("#merging").get_by_role("button", name="Merge").click()
    expect(page.locator("#library .lead")).to_contain_text("2 files")
    for _ in range(3):
        page.go_back()
        settle(page)
        expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize("pause_ms", [0, 250])
def test_a_double_click_deletes_one_file_and_dismisses_one_notice(page, pause_ms):
    visit(page, "/data")
    add_person(page, f"Eve{pause_ms}", *(days_from(70 + pause_ms + day) for day in range(3)))
    page.get_by_role("button", name="Delete the file").first.dblclick(delay=pause_ms)
    settle(page)
    expect(page.locator("#library .lead")).to_contain_text("3 files")
    page.locator("#deleting").get_by_role("button", name="Delete").dblclick(delay=pause_ms)
    expect(page.locator("#library .lead")).to_contain_text("2 files")
    settle(page)
    expect(page.get_by_role("dialog")).to_have_count(0)
    for name in ("one", "two"):
        add_files(page, **{name: ""})
        expect(page.locator(".batch:focus")).to_contain_text(f"{name}: not added.")
    notices = page.locator(".batch").count()
    page.locator(".batch").get_by_role("button", name="Dismiss").first.dblclick(delay=pause_ms)
    settle(page)
    expect(page.locator(".batch")).to_have_count(notices - 1)


def test_a_double_click_on_undo_only_undoes(page):
    visit(page, "/data")
    glucose = wander(2, seed=1)
    add_person(page, "Fay", table_text(glucose, start=600_000), table_text(glucose[::3], step=15, start=600_002))
    page.get_by_role("button", name="Count this first").click()
    expect(page.locator("#streams")).to_contain_text("You chose which.")
    with held_answers(page) as held:
        page.get_by_role("button", name="Undo my choice").dblclick()
        until_held(page, held, 1)
    expect(page.locator("#streams")).to_contain_text("You can choose which.")
    expect(page.get_by_text("The stream with the most frequent readings now counts first.")).to_have_count(1)


def test_a_second_tab_overwrites_no_newer_name_and_lets_go_of_a_deleted_person(page):
    visit(page, "/data")
    person = add_person(page, "Gus", days_from(500))
    page.get_by_role("button", name="Rename Gus").click()
    page.get_by_label("Name", exact=True).fill("Stale")
    other = page.context.new_page()
    visit(other, f"/data?person={person}&rename={person}")
    other.get_by_label("Name", exact=True).fill("Newer")
    other.keyboard.press("Enter")
    expect(other.locator("#library h2")).to_have_text("Newer")
    page.get_by_label("Name", exact=True).press("Enter")
    expect(page.locator("#renaming .problem")).to_contain_text("now says “Newer”")
    page.get_by_role("button", name="Cancel").click()
    other.get_by_role("button", name="Delete Newer").click()
    other.locator("#deleting").get_by_role("button", name="Delete").click()
    expect(other.locator("#library h2")).not_to_have_text("Newer")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#library h2")).to_have_text(other.locator("#library h2").inner_text())
    expect(page.locator("main")).not_to_contain_text(re.compile("Gus|Newer|Stale"))


def test_a_refused_site_keeps_its_form_and_a_connected_one_is_followed_to_the_end(page):
    visit(page, "/data")
    card = page.locator("#nightscout")
    with serving(StandIn(token=TOKEN, entries=[reading(NOW_S - 300, 100)], profile=[profile("UTC")])) as site:
        card.get_by_label("Address").fill(site.url)
        card.get_by_label("Token, if the site is closed").fill(TOKEN)
        card.get_by_label("Person, new or in the library").first.fill("Hal")
        card.get_by_role("button", name="Connect").click()
        expect(card.locator(".problem")).to_contain_text("Fill in the time zone.")
        card.get_by_label("Time zone").first.fill("Munich")
        page.keyboard.press("Enter")
        expect(card.get_by_role("button", name="Refresh now")).to_be_visible()
        expect(page.locator("#library")).to_contain_text("1 sensor reading")
        expect(card.get_by_label("Token, if the site is closed")).to_have_value("")
        card.get_by_role("button", name="Disconnect").click()
        expect(card.locator("h2")).to_have_text("Connect a Nightscout site")


def test_left_out_rows_are_shown_by_line_and_can_be_downloaded(page):
    visit(page, "/data")
    add_person(page, "Ivy", table_text([100, 111, 120], start=900_000).replace("111", "oops"))
    page.get_by_role("button", name="See them by line").click()
    expect(page.locator("#left-out .ag-row").first).to_contain_text("line 3")
    assert len(downloaded(page, "#left-out [data-download]").splitlines()) == 2
