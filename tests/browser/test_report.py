import io

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser import firefox
from tests.browser.acting import address, downloaded, settle, visit


def pages_printed(page):
    """On A4 and on Letter."""
    printed = [firefox.pdf(page, paper) if firefox.IN_USE else page.pdf(format=paper) for paper in ("A4", "Letter")]
    return [len(PdfReader(io.BytesIO(pdf)).pages) for pdf in printed]


def sheets(page):
    return page.frame_locator("#report-frame").locator("body")


def tick(page, part):
    page.get_by_role("group", name="More pages").get_by_text(part).click()


def open_questions(page, person):
    visit(page, f"/report?person={person}")
    page.get_by_text("Name and questions").click()
    return page.get_by_label("My questions")


def test_the_report_prints_on_one_page_until_more_is_added(page, usual_context):
    visit(page, "/report?person=demo-automated-pump&period=30")
    assert pages_printed(page) == [1, 1]
    alone = usual_context.new_page()
    alone.set_content(page.get_attribute("#report-frame", "srcdoc"))
    assert pages_printed(alone) == [1, 1]
    tick(page, "Insulin")
    expect(sheets(page)).to_contain_text("In automatic mode")
    alone.set_content(downloaded(page, "[data-download=report]").decode())
    assert pages_printed(alone) == [2, 2]
    alone.close()


def test_the_pdf_and_the_fhir_file_can_be_saved(page):
    visit(page, "/report?person=demo-pump")
    assert downloaded(page, "[data-download=visit-report]").startswith(b"%PDF")
    page.get_by_text("For a health record system").click()
    page.get_by_label("The patient's FHIR id").fill("123")
    page.get_by_role("button", name="Save the id").click()
    assert b'"reference": "Patient/123"' in downloaded(page, "[data-download=fhir]")


def test_print_prints_the_frame_and_back_takes_one_step(page):
    visit(page, "/report?person=demo-pump")
    tick(page, "Lows")
    expect(sheets(page).locator("#report-lows")).to_be_attached()
    page.evaluate("void (frames[0].print = () => (window.printed = frames[0].document.title))")
    page.get_by_role("button", name="Print").click()
    assert page.evaluate("window.printed") == "Glucoscope report"
    page.evaluate("history.back()")
    expect(sheets(page).locator("article")).to_have_count(1)
    assert "with" not in address(page)


def test_the_note_can_be_copied_by_keyboard(page):
    visit(page, "/report?person=demo-pump")
    page.evaluate("void (navigator.clipboard.writeText = async (text) => (window.copied = text))")
    page.get_by_role("button", name="Copy as text").press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("window.copied").startswith("Glucose review: ")


def test_ticking_two_periods_keeps_what_was_typed_and_its_dates_can_be_typed(page):
    questions = open_questions(page, "demo-pump")
    questions.fill("Why the night lows?")
    tick(page, "Before and after")
    for label, date in (("First date to compare with", "7 Jan 2025"), ("Last date to compare with", "9 Jan 2025")):
        settle(page)
        page.get_by_role("textbox", name=label).press_sequentially(date, delay=30)
        page.keyboard.press("Enter")
    expect(sheets(page)).to_contain_text("7 Jan – 9 Jan 2025")
    expect(questions).to_be_visible()
    expect(questions).to_have_value("Why the night lows?")


def test_a_stale_tab_does_not_overwrite_newer_questions(page, usual_context):
    stale = open_questions(page, "demo-pens")
    stale.fill("Older?")
    other = usual_context.new_page()
    open_questions(other, "demo-pens").fill("Newer?")
    other.get_by_role("button", name="Put on the report").click()
    expect(sheets(other)).to_contain_text("Newer?")
    other.close()
    page.get_by_role("button", name="Put on the report").click()
    expect(page.locator("#printing .problem").first).to_contain_text("Newer?")
    expect(stale).to_have_value("Older?")
    assert b"Newer?" in downloaded(page, "[data-download=report]")
    page.get_by_role("button", name="Put on the report").click()
    expect(sheets(page)).to_contain_text("Older?")
    settle(page)
    expect(stale).to_have_value("Older?")
