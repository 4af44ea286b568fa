"""For days with fingersticks and no sensor: readings by meal slot, and the logbook."""

from typing import Any

import pandas as pd
from dash import html

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Pager
from dashboard.components.view import View
from dashboard.components.widgets import (
    Node,
    details,
    go_button,
    small_print,
    table,
)
from glucoscope.core.language.dates import day_label
from glucoscope.presentation.figures.review import slot_dots
from glucoscope.presentation.messages.review import days as text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.review.patterns import SLOT_NAMES
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.ranges import ABOVE_RANGE, BELOW_RANGE
from glucoscope.review.meals.logbook import Slot

PAGES = Pager("logbook-page", N_("Logbook pages"))

_DAYS_A_PAGE = 14


@card("slots", N_("By time of day"), 8, height=300, method=text.slots_method, hidden=True)
def slots_first(view: View) -> Panel:
    """A log's counterpart of the typical day."""
    return HIDDEN if view.review.has_sensor else _slots(view)


@card(
    "other-slots",
    N_("Days without a sensor, by time of day"),
    height=300,
    method=text.slots_method,
    hidden=True,
)
def slots_beside_sensor(view: View) -> Panel:
    return _slots(view) if view.review.has_sensor else HIDDEN


def _slots(view: View) -> Panel:
    if not len(view.review.fingersticks_alone):
        return HIDDEN
    book = view.review.logbook
    notation = view.look.notation
    answer = text.slots(book, notation)
    rows = [
        (_(SLOT_NAMES[slot.slot]), str(slot.readings), notation.number(slot.median_mgdl), str(slot.low), str(slot.high))
        for slot in book.slots
    ]
    by_slot = table(
        (_("Time of day"), _("Readings"), _("Median"), _("Low readings"), _("High readings")),
        rows,
        _("Readings by time of day"),
    )
    return Panel(answer.title, answer.text, slot_dots(book, view.look), details(_("As a table"), by_slot))


@card("logbook", N_("Logbook"), hidden=True)
def logbook(view: View) -> Panel:
    if not len(view.review.fingersticks_alone):
        return HIDDEN
    book = view.review.logbook
    notation = view.look.notation
    dates = sorted({*book.tests.day, *book.entries.day}, reverse=True)
    shown, pager = PAGES.turn(view, dates, _DAYS_A_PAGE)
    slots = [slot for slot in Slot if slot in {*book.tests.slot, *book.entries.slot}]

    tests = book.tests[book.tests.day.isin(shown)]
    entries = book.entries[book.entries.day.isin(shown)]
    cells: dict[tuple[pd.Timestamp, str], list[Node]] = {(date, slot): [] for date in shown for slot in slots}
    for test in tests.itertuples():
        cells[test.day, test.slot].append(_reading(test, notation))
    for place, alike in entries.groupby(["day", "slot"], observed=True):
        cells[place].append(small_print("\n".join(text.logbook_entry(entry) for entry in alike.itertuples())))

    rows = [
        [go_button(day_label(date), day=f"{date:%Y-%m-%d}"), *(cells[date, slot] for slot in slots)] for date in shown
    ]
    header = [_("Day"), *(_(SLOT_NAMES[slot]) for slot in slots)]
    answer = text.logbook(view.review, len(dates), notation)
    return Panel(answer.title, answer.text, body=table(header, rows, _("Logbook"), len(header)), controls=pager)


def _reading(test: Any, notation: Notation) -> Node:
    value = notation.number(test.mgdl)
    if test.band in BELOW_RANGE:
        return html.Span(f"{value}▼ ", className="is-low")
    if test.band in ABOVE_RANGE:
        return html.Span(f"{value}▲ ", className="is-high")
    return f"{value} "
