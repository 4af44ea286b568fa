"""For days with fingersticks and no sensor: readings by meal slot, and the logbook."""

from typing import Any

import htpy as h
import pandas as pd

from dashboard.kit import HIDDEN, Pager, Panel, View, card, go_button, table
from glucoscope.core.period import day_label
from glucoscope.presentation.figures.review import slot_dots
from glucoscope.presentation.messages.review import days as text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.review.patterns import SLOT_NAMES
from glucoscope.review.glucose.ranges import ABOVE_RANGE, BELOW_RANGE
from glucoscope.review.meals.logbook import Slot

PAGES = Pager("logbook-page", "Logbook pages")

_DAYS_A_PAGE = 14


@card("slots", "By time of day", 8, height=300, method=text.SLOTS_METHOD, hidden=True)
def slots_first(view: View) -> Panel:
    """A log's counterpart of the typical day."""
    return HIDDEN if view.review.has_sensor else _slots(view)


@card("other-slots", "Days without a sensor, by time of day", height=300, method=text.SLOTS_METHOD, hidden=True)
def slots_beside_sensor(view: View) -> Panel:
    return _slots(view) if view.review.has_sensor else HIDDEN


def _slots(view: View) -> Panel:
    if not len(view.review.fingersticks_alone):
        return HIDDEN
    book = view.review.logbook
    notation = view.look.notation
    answer = text.slots(book, notation)
    rows = [
        (SLOT_NAMES[slot.slot], slot.readings, notation.number(slot.median_mgdl), slot.low, slot.high)
        for slot in book.slots
    ]
    by_slot = table(("Slot", "Readings", "Median", "Low", "High"), rows, "Readings by slot")
    return Panel(answer.title, answer.text, slot_dots(book, view.look), h.details[h.summary["As a table"], by_slot])


@card("logbook", "Logbook", hidden=True)
def logbook(view: View) -> Panel:
    if not len(view.review.fingersticks_alone):
        return HIDDEN
    book = view.review.logbook
    notation = view.look.notation
    dates = sorted({*book.tests.day, *book.entries.day}, reverse=True)
    shown, pager = PAGES.turn(view, dates, _DAYS_A_PAGE)
    slots = [slot for slot in Slot if slot in {*book.tests.slot, *book.entries.slot}]

    cells: dict[tuple[pd.Timestamp, str], list[h.Node]] = {(date, slot): [] for date in shown for slot in slots}
    for test in book.tests[book.tests.day.isin(shown)].itertuples():
        cells[test.day, test.slot].append(_reading(test, notation))
    for entry in book.entries[book.entries.day.isin(shown)].itertuples():
        cells[entry.day, entry.slot].append(h.p(".note")[text.logbook_entry(entry)])

    rows: list[list[h.Node]] = [
        [go_button(day_label(date), day=f"{date:%Y-%m-%d}"), *(cells[date, slot] for slot in slots)] for date in shown
    ]
    header = ["Day", *(SLOT_NAMES[slot] for slot in slots)]
    answer = text.logbook(view.review, len(dates), notation)
    return Panel(answer.title, answer.text, body=table(header, rows, "Logbook", len(header)), controls=pager)


def _reading(test: Any, notation: Notation) -> h.Element:
    value = notation.number(test.mgdl)
    if test.band in BELOW_RANGE:
        return h.span(".is-low")[f"{value}▼ "]
    if test.band in ABOVE_RANGE:
        return h.span(".is-high")[f"{value}▲ "]
    return h.span[f"{value} "]
