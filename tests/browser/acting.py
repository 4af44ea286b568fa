"""What a user does, for browser tests."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

BUSY = ".card.loading, #job progress, [data-dash-is-loading=true], .dash-graph--pending"


def settle(page):
    expect(page.locator(".card").first).to_be_attached()
    for _ in range(2):  # the lower cards start only once the upper ones are drawn
        expect(page.locator(BUSY)).to_have_count(0, timeout=300_000)
        page.wait_for_timeout(250)


def visit(page, path):
    page.goto(path)
    settle(page)


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def choose(page, select, option):
    page.locator(f"#{select}").click()
    page.get_by_role("option", name=option).click()


def segment(page, control, text):
    page.locator(f"#{control} label", has_text=text).first.click()


def place(page, selector, across=0.5):
    element = page.locator(selector).first
    element.evaluate("element => element.scrollIntoView({block: 'center'})")
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + box["height"] / 2


def click_plot(page, selector, across=0.5):
    """Plotly takes a click only on what it is hovering over."""
    page.mouse.move(*(spot := place(page, selector, across)))
    page.wait_for_timeout(200)
    page.mouse.click(*spot)


def drag(page, card, start, end):
    page.mouse.move(*place(page, f"#{card} .nsewdrag", start))
    page.mouse.down()
    page.mouse.move(*place(page, f"#{card} .nsewdrag", end), steps=5)
    page.mouse.up()


def plotted(page, card):
    return page.locator(f"#{card} .js-plotly-plot").first.evaluate("plot => ({data: plot.data, layout: plot.layout})")


def add_files(page, **files):
    payloads = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add data").click()
    chooser.value.set_files(payloads)


def downloaded(page, button):
    with page.expect_download() as download:
        page.locator(button).click()
    return download.value.path().read_bytes()
