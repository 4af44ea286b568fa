"""What a user does, for browser tests."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.browser import firefox

BUSY = "[aria-busy=true]:not(dialog:not([open]) *), [data-part] progress"
SLOWEST_PAGE_MS = 300_000
HOVER_MS = 200


def settle(page):
    """Until every card and plot is drawn, and no job is running."""
    expect(page.locator("#notices[aria-busy]")).to_be_attached()
    expect(page.locator(BUSY)).to_have_count(0, timeout=SLOWEST_PAGE_MS)


def visit(page, path):
    page.goto(path)
    settle(page)


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def choose_person(page, name):
    page.locator("#person").click()
    page.get_by_role("option", name=name).click()


def choose(page, select, label):
    page.locator(f"#{select}").select_option(label=label)


def segment(page, control, text):
    page.locator(f"#{control} label", has_text=text).first.click()


def place(page, selector, across=0.5):
    element = page.locator(selector).first
    element.evaluate("element => element.scrollIntoView({block: 'center'})")
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + box["height"] / 2


def click_plot(page, selector, across=0.5):
    """Plotly takes a click only on what it is hovering over."""
    spot = place(page, selector, across)
    page.mouse.move(*spot)
    page.wait_for_timeout(HOVER_MS)
    page.mouse.click(*spot)


def drag(page, card, start, end):
    page.mouse.move(*place(page, f"#{card} .nsewdrag", start))
    page.mouse.down()
    page.mouse.move(*place(page, f"#{card} .nsewdrag", end), steps=5)
    page.mouse.up()


def plotted(page, card):
    plot = page.locator(f"#{card} .js-plotly-plot").first
    return plot.evaluate("plot => ({data: plot.data, layout: plot.layout})")


def add_files(page, **files):
    payloads = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    if firefox.IN_USE:  # its driver cannot close a file chooser
        page.locator("#file-input").set_input_files(payloads)
        return
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add data").click()
    chooser.value.set_files(payloads)


def downloaded(page, button):
    if firefox.IN_USE:
        return firefox.downloaded(page, button)
    with page.expect_download() as download:
        page.locator(button).click()
    return download.value.path().read_bytes()
