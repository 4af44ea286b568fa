"""The calendar, and one day in full."""

import math
from typing import Any

import numpy as np
import pandas as pd
from dash import Input, html

from dashboard.pages.overview.patterns import findings_of
from dashboard.pages.panels import HIDDEN, Panel, card, in_browser, markup, panel
from dashboard.pages.view import VIEW_STATE, View, parameter, parse_time
from dashboard.pages.widgets import MOST_ROWS, dialog, go_button, pager, step_buttons, step_targets, table
from glucoscope.analysis.absorption import on_board_through
from glucoscope.analysis.daily import by_day, full_days
from glucoscope.figures.lanes import lanes
from glucoscope.figures.review import on_board_curves
from glucoscope.figures.sketches import calendar, day_sketches
from glucoscope.figures.trace import trace_figure
from glucoscope.model.kinds import UNIT_OF_KIND
from glucoscope.model.period import DAY, Period
from glucoscope.text.words import count

_PAGE = 14 * 7 * DAY
_ENTRIES = {
    "meter": "Fingerstick",
    "bolus": "Bolus",
    "insulin": "Insulin",
    "long_acting": "Long-acting",
    "carbs": "Carbs",
    "meal": "Meal",
    "exercise": "Exercise",
    "symptom": "Symptom",
    "note": "Note",
    "clock_change": "Clock change",
}


def calendar_card() -> html.Section:
    return card("calendar", "Day by day", controls=pager("calendar-page"), below=markup("sketches"))


def day_dialog() -> Any:
    steps = step_buttons("day", "day")
    return dialog(
        "day-dialog",
        card("day", "Glucose", height=400, controls=steps),
        card("on-board", "Still acting", height=220),
        size=1000,
        title="One day",
    )


@panel("calendar", parameter("days"), Input("calendar-page", "value"), graph=False)
def days(view: View, rule: str | None, page: int) -> Panel:
    is_log, period = view.record.is_log, view.period
    counted = (by_day if is_log else full_days)(view.metrics.readings, view.target)
    title = f"{(counted.in_range > 70).sum()} of {count(len(counted), 'day')} were over 70% in range"
    title = title if len(counted) else "No full day lies in this period"
    text: list[Any] = [
        f"Each day shows its share in range{'' if is_log else '; days with under 70% wear are not counted'}. "
        "Choose one to open it. "
    ]
    finding = next((each for each in findings_of(view) if each.rule == rule), None) if rule else None
    if finding:
        title, text = (
            finding.title,
            [f"The {len(finding.days)} days behind this finding are outlined. ", go_button("Clear", days=None)],
        )
    pages = math.ceil((period.end - period.start) / _PAGE)
    end = period.end - (min(page, pages) - 1) * _PAGE
    shown = Period(max(period.start, end - _PAGE), end)
    text.append(f" Showing {shown}." * (pages > 1))
    sketches = day_sketches(view.readings, shown, view.target, is_log)
    drawn = calendar(sketches, view.target, finding.days if finding else np.array([], "datetime64[D]"))
    return Panel(title, text, others={"sketches": {"data": drawn}, "calendar-page": {"total": pages}})


@panel("day", parameter("day"), view=VIEW_STATE)
def day(view: View, date: str | None) -> Panel:
    if not (start := parse_time(date)):
        return HIDDEN
    record, look, period = view.record, view.look, Period.day_of(start)
    figures = by_day(record.glucose.within(period), view.target)
    text = [
        f"{each.in_range:.0f}% in range and {each.low:.0f}% low, with a mean of {view.unit.format(each.mean)}. "
        for each in figures.itertuples()
    ]
    explore = go_button(
        "Explore this day", path="/explore", **{"from": period.start.isoformat(), "to": period.end.isoformat()}
    )
    drawn = trace_figure(record, period, look, lanes=lanes(record, period, look), height=300, zooms=False)
    before, after = (
        {"day": str(each.date())} if record.span.start <= each < record.span.end else None
        for each in (period.start - DAY, period.end)
    )
    title = f"{start:%A} {start.day} {start:%B %Y}"
    return Panel(
        title,
        [*(text or ["No readings. "]), explore],
        drawn,
        others=step_targets("day", before, after) | {"day-dialog": {"opened": True}},
    )


@panel("on-board", parameter("day"), view=VIEW_STATE)
def on_board(view: View, date: str | None) -> Panel:
    if not (start := parse_time(date)):
        return HIDDEN
    period = Period.day_of(start)
    entries = view.record.events(*_ENTRIES, period=period).head(MOST_ROWS)
    rows = [
        (f"{each.time:%H:%M}", _ENTRIES[each.kind], _amount(view, each), each.note or each.detail)
        for each in entries.itertuples()
    ]
    body = table(("Time", "Entry", "Amount", "Note"), rows, "The day's entries", 4) if rows else None
    time, insulin, carbs = on_board_through(view.record, period)
    if insulin is None and carbs is None:
        return Panel("No boluses or carbs are recorded", body=body)
    text = "Estimated from standard absorption curves. Basal and long-acting insulin are not counted."
    return Panel("Insulin and carbs on board", text, on_board_curves(time, insulin, carbs, view.look), body)


def _amount(view: View, entry: Any) -> str:
    if pd.isna(entry.value):
        return str(entry.mark).capitalize()
    return (
        view.unit.format(entry.value)
        if entry.kind == "meter"
        else f"{round(entry.value, 2):g} {UNIT_OF_KIND[entry.kind]}"
    )


in_browser("showMarkup", Input("sketches", "data"))
in_browser("followDay", parameter("day"), Input("day-dialog", "opened", allow_optional=True))
