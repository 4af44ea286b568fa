"""An ordinary Firefox, which Playwright drives by WebDriver BiDi, and what that driver cannot do by itself."""

import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

IN_USE = os.environ.get("TEST_BROWSER") == "firefox"

_PAPER_CM = {"A4": (21, 29.7), "Letter": (21.59, 27.94)}
_POLL_MS = 200
_POLLS = 300


@cache
def _downloads():
    return tempfile.TemporaryDirectory()


def launch(playwright):
    path = shutil.which("firefox") or shutil.which("firefox-esr")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path, downloads_path=_downloads().name)


def downloaded(page, button):
    """A file that the page itself made raises no event, so the folder is watched."""
    folder = Path(_downloads().name)
    before = set(folder.iterdir())
    page.locator(button).click()
    for _ in range(_POLLS):
        page.wait_for_timeout(_POLL_MS)
        new = set(folder.iterdir()) - before
        if len(new) == 1 and (content := new.pop().read_bytes()):
            return content
    raise TimeoutError("Nothing was downloaded.")


def pdf(page, paper):
    """The driver hands on inches where the protocol takes centimetres."""
    width, height = _PAPER_CM[paper]
    return page.pdf(width=f"{width}in", height=f"{height}in")
