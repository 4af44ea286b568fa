import pytest
from playwright.sync_api import expect

from tests.browser.acting import add_files, choose, settle, visit
from tests.making import table_text, wander
from tests.servers import local_server
from tests.storage.shelving import food_diary, varied, with_doses


@pytest.fixture
def own_server(tmp_path):
    with local_server(tmp_path / "home") as server:
        yield server


def test_files_find_their_person_by_evidence_by_choice_and_by_name(own_server, new_page):
    page = new_page(own_server.url)
    outcome = page.locator("#outcome")
    go_on = page.get_by_role("button", name="Go on")
    visit(page, "/data")
    add_files(page, Ann=varied(5000, 5100), later=varied(5080, 5200), Kim=with_doses(wander(2, 1), 4))
    expect(outcome).to_contain_text("Do these files belong to one person?")
    go_on.click()
    expect(outcome).to_contain_text("Added to Ann.")

    settle(page)
    page.locator("#add-to").fill("Kim")
    add_files(page, other=with_doses(wander(2, 2, level=220), 9), diary=food_diary(600))
    expect(outcome).to_contain_text("Its readings contradict the ones that Kim has")
    settle(page)
    outcome.get_by_label("Add to someone else").first.check()
    choose(outcome, "The person that other belongs to", "Ann")
    outcome.get_by_label("Add to Kim anyway").last.check()
    go_on.click()
    expect(outcome).to_contain_text("Added to Ann. This brings 576 new readings.")

    add_files(page, export=table_text([120, 130], start=90_000))
    expect(outcome).to_contain_text("Added to export.")
    settle(page)
    page.get_by_label("Whose data are these?").first.fill("kim")
    page.get_by_role("button", name="Save the name").click()
    expect(page.locator("#library h2")).to_have_text("Kim")
    expect(page.locator("#library .lead")).to_contain_text("3 files")

    add_files(page, food=food_diary(700))
    expect(outcome).to_contain_text("Whose food diary is this?")
    settle(page)
    page.get_by_label("Add to Kim").check()
    go_on.click()
    expect(page.locator("#library .lead")).to_contain_text("4 files")
