import pytest
from playwright.sync_api import expect

from tests.browser.acting import add_files, downloaded, visit
from tests.making import table_text
from tests.readers.exports import CLARITY
from tests.servers import local_server
from tests.storage.shelving import AMBIGUOUS_DATES, everything_in, utc_entries

DROP = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'Secretname.csv')); return data }"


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
    expect(page.locator("#library")).to_contain_text("22.5 U in 2 doses")
    assert "Secret" not in page.url

    owner = page.get_by_label("Add them to")
    owner.fill("Secretname")
    visit(page, page.url)
    expect(owner).to_have_value("Secretname")
    add_files(page, later=table_text([100, 110], start=900), broken="")
    expect(page.locator("#outcome")).to_contain_text("broken: not added. The file is empty.")
    expect(page.locator("#library-text")).to_contain_text("2 files")
    expect(owner).to_have_value("")

    page.get_by_role("button", name="Rename Secretname", exact=True).click()
    page.get_by_role("textbox", name="Name", exact=True).fill("=Secret <img src=x>")
    page.keyboard.press("Enter")
    expect(page.locator("#library-title")).to_have_text("=Secret <img src=x>")
    exported = downloaded(page, "text=Export as CSV").decode()
    assert (exported.count(",sensor,"), "\n=Secret" in exported) == (4, False)

    page.get_by_role("button", name="Delete =Secret").click()
    page.locator("#deleting").get_by_role("button", name="Delete").click()
    expect(page.locator("#library-title")).not_to_contain_text("Secret")
    assert b"Secret" not in everything_in(server.home)


def test_questions_outlast_a_second_drop_and_a_reload(page):
    visit(page, "/data")
    add_files(page, entries=utc_entries(720, 725), log=AMBIGUOUS_DATES)
    expect(page.locator("#outcome")).to_contain_text("One question about entries")
    add_files(page, other=table_text([100, 110]))
    expect(page.locator("#outcome")).to_contain_text("Added to other.")
    visit(page, "/data")
    page.get_by_label("City or country").fill("New York")
    page.get_by_role("button", name="Go on").click()
    page.get_by_label("Month first").check()
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("#outcome")).to_contain_text("Added to log.")
    expect(page.locator("#library")).to_contain_text("America/New_York")
