"""For fingerstick logs: readings by meal slot, and the logbook."""

from typing import Any

import pandas as pd
from dash import Input, html

from dashboard.pages.panels import HIDDEN, Panel, card, panel
from dashboard.pages.view import View
from dashboard.pages.widgets import go_button, page_of, pager, table
from glucoscope.analysis.logbook import SLOTS, by_slot, slotted
from glucoscope.figures.review import slot_dots
from glucoscope.model.kinds import UNIT_OF_KIND
from glucoscope.model.period import day_label
from glucoscope.text.words import count

_DAYS_A_PAGE = 14


def cards() -> list[html.Section]:
    method = "A reading belongs to the meal that the log names, or else to the one whose hours it falls in."
    return [
        card("slots", "By time of day", 5, height=300, method=method, hidden=True),
        card("logbook", "Logbook", 7, controls=pager("logbook-page"), hidden=True),
    ]


def _rows(view: View) -> pd.DataFrame:
    return view.remember(f"slotted:{view.metrics.count}", lambda: slotted(view.record, view.period))


@panel("slots", clicks=True)
def slots(view: View) -> Panel:
    if not view.record.is_log:
        return HIDDEN
    rows = _rows(view)
    found = by_slot(rows, view.target)
    usual = found["median"][found.readings >= found.readings.max() / 4]
    lowest, highest = (
        f"{view.unit.number(usual[slot])} at {slot.lower()}" for slot in (usual.idxmin(), usual.idxmax())
    )
    title = f"The median runs from {lowest} to {highest}" if len(usual) > 1 else f"The median is {lowest}"
    text = "That leaves out slots with few readings. " * (len(usual) < len(found)) + "Click a reading to open its day."
    lines = [
        (slot.Index, slot.readings, view.unit.number(slot.median), slot.low, slot.high) for slot in found.itertuples()
    ]
    body = table(("Slot", "Readings", "Median", "Low", "High"), lines, "Readings by slot")
    drawn = slot_dots(rows[rows.kind == "meter"], found["median"], view.look)
    return Panel(title, text, drawn, body)


@panel("logbook", Input("logbook-page", "value"), graph=False)
def logbook(view: View, page: int) -> Panel:
    if not view.record.is_log:
        return HIDDEN
    rows = _rows(view)
    dates = sorted(set(rows.day), reverse=True)
    shown, paging = page_of(dates, page, _DAYS_A_PAGE)
    used = [slot for slot in SLOTS if (rows.slot == slot).any()]
    cells: dict[tuple[pd.Timestamp, str], list[Any]] = {}
    for entry in rows[rows.day.isin(shown)].itertuples():
        cells.setdefault((entry.day, entry.slot), []).append(entry)
    lines = [
        [go_button(day_label(date), day=str(date.date())), *(_cell(view, cells.get((date, slot), [])) for slot in used)]
        for date in shown
    ]
    text = f"Glucose in {view.unit}, marked ▼ if low and ▲ if high, over insulin and carbs."
    body = table(("Day", *used), lines, "Logbook", 1 + len(used))
    return Panel(f"{count(len(dates), 'day')} with entries", text, body=body, others={"logbook-page": paging})


def _cell(view: View, entries: list[Any]) -> list[Any]:
    readings = []
    for stick in (entry for entry in entries if entry.kind == "meter"):
        side = stick.mark or (
            "low" if stick.value < view.target.low else "high" if stick.value > view.target.high else ""
        )
        value = side[:2].capitalize() if pd.isna(stick.value) else view.unit.number(stick.value)
        readings.append(html.Span(value + {"low": "▼ ", "high": "▲ ", "": " "}[side], className=f"is-{side}"))
    taken = [f"{round(entry.value, 1):g} {UNIT_OF_KIND[entry.kind]}" for entry in entries if entry.kind != "meter"]
    return [*readings, html.P(" + ".join(taken), className="note")] if taken else readings
