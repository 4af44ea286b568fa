from playwright.sync_api import expect

from tests.browser.acting import settle, visit
from tests.clinic import clinic_server, sign_in
from tests.storage.shelving import AMBIGUOUS_DATES


def test_a_patient_who_is_new_is_invited_sends_one_and_it_is_accepted(new_page, own_home):
    with clinic_server(own_home) as server:
        staff = new_page(server.url)
        sign_in(staff, "ben")
        visit(staff, "/inbox")
        staff.get_by_label("Or a new patient’s name").fill("Quill")
        staff.get_by_role("button", name="Invite").click()
        link = staff.locator("#invitation-link").inner_text()
        secret = link.partition("key=")[2]
        settle(staff)
        staff.get_by_role("button", name="Close").click()

        phone = new_page(server.url, java_script_enabled=False, viewport={"width": 390, "height": 800})
        requests = []
        phone.on("request", lambda request: requests.append(request))
        phone.goto(link)
        file = {"name": "export.csv", "mimeType": "text/csv", "buffer": AMBIGUOUS_DATES.encode()}
        phone.get_by_label("Your files").set_input_files(file)
        phone.get_by_role("button", name="Send").click()
        expect(phone.locator("h1")).to_have_text("Thank you. Your clinic has your file.")
        assert not any(secret in request.headers.get("referer", "") for request in requests)

        expect(staff.get_by_role("link", name="Inbox")).to_contain_text("1")
        visit(staff, "/inbox")
        staff.locator("#from-home").get_by_role("radio").first.check()
        staff.get_by_role("button", name="Go on").click()
        expect(staff.locator("#from-home")).to_contain_text("It is their first file.")
        staff.get_by_role("button", name="Accept").click()
        expect(staff.locator("#from-home")).to_contain_text("Added to Quill.")
        staff.close()
