import re

from playwright.sync_api import expect

from glucoscope.storage.clinic.accounts import Accounts
from glucoscope.storage.workspace import owners_workspace
from tests.browser.acting import settle, visit
from tests.browser.conftest import signed_in
from tests.browser.test_access import serious_violations
from tests.clinic import clinic_server, sign_in
from tests.making import table_text, wander
from tests.storage.shelving import Shelf


def test_an_open_page_stops_showing_its_patient_once_the_session_has_ended(browser, tmp_path):
    home = tmp_path / "served"
    Shelf(owners_workspace(home), tmp_path / "files").add(table_text(wander(1, 1)), to="Quillfeather")
    with clinic_server(home) as server, signed_in(browser, server.url) as context:
        page = context.new_page()
        page.goto("/")
        assert not serious_violations(page)
        sign_in(page, "ana")
        visit(page, "/accounts")
        assert not serious_violations(page)
        page.get_by_role("button", name="Sign out").click()
        expect(page).to_have_url(re.compile("/login"))
        page.go_back()
        expect(page).to_have_url(re.compile("/login"))

        sign_in(page, "ben")
        settle(page)
        expect(page.locator("main")).to_contain_text("Quillfeather")
        Accounts(home).disable("ben")
        page.evaluate("dispatchEvent(new Event('focus'))")  # or it would take until the next look
        expect(page.get_by_role("alert")).to_have_text("You are signed out. Sign in again.")
        assert "Quillfeather" not in page.content()
        assert page.url == f"{server.url}/people"  # a redirect could cancel a link that is being followed
        assert not serious_violations(page)
        page.get_by_role("link", name="Sign in").click()
        expect(page).to_have_url(f"{server.url}/login?next=%2Fpeople")
