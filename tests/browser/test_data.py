import pytest
from playwright.sync_api import expect

from tests.browser.acting import add_files, downloaded, visit
from tests.making import table_text
from tests.readers.exports import CLARITY, NIGHTSCOUT
from tests.servers import local_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with local_server(tmp_path_factory.mktemp("library") / "home") as server:
        yield server
    assert server.log.read_text().count("\n") == 1  # its address, and nothing about anyone


def test_a_dropped_file_gets_a_receipt_and_can_be_merged_renamed_exported_and_deleted(page, server):
    visit(page, "/")
    files = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'Secretname.csv')); return data }",
        CLARITY,
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})
    expect(page.locator("#library")).to_contain_text("22.5 U in 2 doses")
    assert "Secret" not in page.url
    page.get_by_text("2 rows left out").click()
    page.get_by_role("button", name="See them by line").click()
    expect(page.locator("#lines-grid")).to_contain_text("Name, device or alert setting")
    page.keyboard.press("Escape")

    page.get_by_label("Add them to").first.fill("Secretname")
    add_files(page, again=CLARITY, later=table_text([100, 110], start=900), broken="")
    expect(page.locator("#outcome")).to_contain_text("broken: not added. The file is empty.")
    expect(page.locator("#library-text")).to_contain_text("2 files")

    page.get_by_role("button", name="Rename Secretname", exact=True).click()
    page.get_by_label("Name", exact=True).fill("=Secret <img src=x>")
    page.locator("#change-confirm").click()
    expect(page.locator("#library-title")).to_have_text("=Secret <img src=x>")
    exported = downloaded(page, "text=Export as CSV").decode()
    assert (exported.count(",sensor,"), exported.count("\n'=Secret")) == (4, 8)

    page.get_by_role("button", name="Delete =Secret").click()
    page.locator("#change-confirm").click()
    expect(page.locator("#library-title")).not_to_contain_text("Secret")
    assert not any(b"Secret" in path.read_bytes() for path in server.home.rglob("*") if path.is_file())


def test_open_questions_are_asked_one_at_a_time_with_the_browsers_zone_chosen(page):
    visit(page, "/data")
    add_files(page, entries=NIGHTSCOUT, log="time,glucose\n03/04/2024 08:00,100\n")
    expect(page.locator("#answer")).to_have_value("America/New_York: the last row is at 08:10")
    page.get_by_role("button", name="Go on").click()
    page.get_by_label("Month first").check()
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("#outcome")).to_contain_text("Added to 2 people")
    page.locator("#outcome").get_by_role("button", name="See the overview").click()
    expect(page.locator("#metrics-text")).to_contain_text("From 2 readings")
