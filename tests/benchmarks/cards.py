"""Seconds of the server's time for every card of a page about one person, on the whole record, with nothing cached."""

import os
import tempfile
import time

from dashboard.components.view import View
from dashboard.pages.menu import PAGES
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.storage.workspace import open_in_place
from tests.benchmarks.records import record_file

SIZES = {"14 days": 14, "90 days": 90, "1 year": 365, "10 years": 3650}
SEED = 12  # not the record that the other benchmarks use
EVERYTHING = {"period": "all", "with": "insulin,days,lows,settings,comparison"}
TIMED_IN_THE_BROWSER = ("Forecast",)


def measure(days):
    path = record_file(days, SEED)
    contents = read_file(path, Answers())
    figures = {}
    for page in PAGES:
        if page.about_one_person and page.name not in TIMED_IN_THE_BROWSER:
            view = View(open_in_place([(path, contents)]), EVERYTHING)
            started = time.process_time()
            for part in page.parts:
                assert "This view failed" not in str(part.draw(view))
            figures[page.name] = f"{time.process_time() - started:.2f}"
    return figures


def run():
    with tempfile.TemporaryDirectory() as home:
        os.environ["GLUCOSCOPE_HOME"] = home
        measure(min(SIZES.values()))  # so that no import is timed
        return {name: measure(days) for name, days in SIZES.items()}
