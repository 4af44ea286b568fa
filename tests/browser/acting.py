"""What a user does, for browser tests."""

import re
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import firefox

BUSY = (
    "[data-dash-is-loading], .card.loading, .job [role=progressbar], .plot:not(:has(.main-svg)), .dash-graph--pending, "
    "body:not(:has(.cards)), body.uploading, ._dash-loading-callback"
)
SLOWEST_PAGE_MS = 120_000
HOVER_MS = 200
_LOOKS_FOR_AN_ANSWER = 400
CALLBACKS = re.compile("/_dash-update-component")
# One callback leads to the next after a frame or two, so a single quiet look proves nothing.
QUIET = """async (busy) => {
  for (let look = 0; look < 12; look++) {
    if (document.querySelector(busy)) return false;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 15)));
  }
  return true;
}"""

_pages_held = set()


def settle(page):
    """Until every card and plot is drawn, and no job is running."""
    while not page.evaluate(QUIET, BUSY):
        expect(page.locator(BUSY)).to_have_count(0, timeout=SLOWEST_PAGE_MS)


def _settle_unless_held(page):
    """A redraw that arrives in the same moment as a choice puts the widget back as it was."""
    if page not in _pages_held:
        settle(page)


@contextmanager
def held_answers(page, newest_first=False):
    """The server does its work at once, but the browser hears of none of it until the end."""
    if firefox.IN_USE:
        pytest.skip("its driver cannot send a request again with its body")
    held = []
    page.route(CALLBACKS, lambda route: held.append((route, route.fetch())))
    _pages_held.add(page)
    yield held
    _pages_held.remove(page)
    page.wait_for_timeout(HOVER_MS)
    page.route(CALLBACKS, lambda route: route.continue_())
    for route, response in reversed(held) if newest_first else held:
        route.fulfill(response=response)
        page.wait_for_timeout(HOVER_MS)
    page.unroute_all(behavior="ignoreErrors")


def until_held(page, held, count):
    for _ in range(_LOOKS_FOR_AN_ANSWER):
        if len(held) >= count:
            return
        page.wait_for_timeout(50)
    raise AssertionError(f"{len(held)} of {count} callbacks were made")


def visit(page, path):
    page.goto(path)
    settle(page)


def reload(page):
    settle(page)  # or Dash would log the callbacks that the reload cuts off
    page.reload()
    settle(page)


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def choose_person(page, name):
    choose(page, "Change person", name)


def choose(scope, label, option):
    """From the list that has this label, in a page or a part of one."""
    page = getattr(scope, "page", scope)
    _settle_unless_held(page)
    scope.get_by_label(label, exact=True).first.click()
    page.get_by_role("option", name=option).first.click()


def segment(page, label, text):
    _settle_unless_held(page)
    page.get_by_role("radiogroup", name=label, exact=True).locator("label", has_text=text).first.click()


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
        page.locator("#files").set_input_files(payloads)
        return
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add data").click()
    chooser.value.set_files(payloads)


def downloaded(page, button):
    page.locator(button).wait_for(state="attached")
    closed_menu = page.locator(button).locator("xpath=ancestor::details[not(@open)]/summary")
    if closed_menu.count():
        closed_menu.click()
    if firefox.IN_USE:
        return firefox.downloaded(page, button)
    with page.expect_download() as download:
        page.locator(button).click()
    return download.value.path().read_bytes()
