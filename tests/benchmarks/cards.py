"""Seconds of the server's time for every card of a page about one person, on the whole record, with nothing cached."""

import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd

from dashboard.components.view import View
from dashboard.components.widgets import words_of
from dashboard.pages import overview
from dashboard.pages.menu import PAGES
from glucoscope.core.period import Period, Stretch
from glucoscope.presentation.messages.languages import in_locale
from glucoscope.presentation.messages.translation import _
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.storage.workspace import open_in_place, owners_workspace
from tests.benchmarks.records import record_file
from tests.servers import GLUCOSCOPE

SIZES = {"14 days": 14, "90 days": 90, "1 year": 365, "10 years": 3650}
SEED = 12  # not the record that the other benchmarks use
EVERYTHING = {"period": "all", "with": "insulin,days,lows,settings,comparison"}
TIMED_IN_THE_BROWSER = ("Forecast",)
ANNOTATIONS = 2000
AN_ANNOTATION = pd.Timedelta(minutes=5)
TAGS = ("ill", "sport", "stress", "")


def seconds_to_draw(page, workspace, parameters=EVERYTHING):
    """As in a browser, the first screen and the rest are two requests."""
    started = time.process_time()
    drawn = []
    for parts in (page.parts[: page.in_view], page.parts[page.in_view :]):
        view = View(workspace, parameters)
        drawn += [part.draw(view) for part in parts]
    seconds = time.process_time() - started
    assert _("This view failed") not in words_of(drawn)
    return seconds


def annotated(path, home):
    """A library of one person, with notes and exclusions all over their record."""
    subprocess.run(
        [*GLUCOSCOPE, "import", path], env=os.environ | {"GLUCOSCOPE_HOME": str(home)}, check=True, capture_output=True
    )
    workspace = owners_workspace(home)
    person = workspace.person(workspace.entry(None))
    chance = random.Random(SEED)
    times = pd.DatetimeIndex(person.original.sensor.time)
    with workspace.library.changing() as change:
        for number in range(ANNOTATIONS):
            noted, excluded = chance.choice(times), chance.choice(times)
            change.add_note(person.id, Period(noted, noted + AN_ANNOTATION), chance.choice(TAGS), f"Note {number}")
            change.exclude(person.id, "period", "", [Stretch(excluded, excluded + AN_ANNOTATION)])
    return workspace


def measure(days):
    path = record_file(days, SEED)
    read = [(path, read_file(path, Answers()))]
    pages = [page for page in PAGES if page.about_one_person and page.name not in TIMED_IN_THE_BROWSER]
    figures = {page.name: seconds_to_draw(page, open_in_place(read)) for page in pages}
    figures["All of them"] = sum(figures.values())
    with in_locale("de"):
        figures["The same in German"] = sum(seconds_to_draw(page, open_in_place(read)) for page in pages)
    with tempfile.TemporaryDirectory() as folder:
        seconds = seconds_to_draw(overview.PAGE, annotated(path, Path(folder)), {})
    figures[f"The Overview as it opens, with {ANNOTATIONS:,} notes and as many exclusions"] = seconds
    return {name: f"{seconds:.2f}" for name, seconds in figures.items()}


def run():
    with tempfile.TemporaryDirectory() as home:
        os.environ["GLUCOSCOPE_HOME"] = home
        measure(min(SIZES.values()))  # so that no import is timed
        return {name: measure(days) for name, days in SIZES.items()}
