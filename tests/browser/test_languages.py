"""What only a browser shows of a language: plots, the date picker, and typed dates."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.acting import settle


def test_a_german_browser_reads_and_types_german_dates_and_can_switch(new_page, server):
    page = new_page(server.url, locale="de-DE")
    page.goto("/explore?person=demo-pens&from=2025-03-01&to=2025-04-01&unit=mmol")
    settle(page)
    expect(page.locator("#trace .xtick, #trace [class$=tick]").filter(has_text="März").first).to_be_visible()

    first = page.locator("#first-date")
    first.fill("4.3.2025")
    expect(page.locator(".mantine-DateInput-weekday").first).to_have_text("Mo.")
    first.blur()
    expect(first).to_have_value("4. März 2025")
    page.wait_for_url(lambda url: parse_qs(urlsplit(url).query)["from"] == ["2025-03-04T00:00:00"])

    page.locator(".top .menu summary").click()
    page.get_by_role("link", name="English").click()
    expect(page.locator("#first-date")).to_have_value("4 Mar 2025")
    assert page.get_attribute("html", "lang") == "en-GB"
