"""Explore: the trace, its distribution and its autocorrelation."""

import math

import numpy as np
import pandas as pd
from dash import html

from dashboard.components.cards import Panel, block, card
from dashboard.components.controls import Choice, Choices, Control, Slider
from dashboard.components.page import Page
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import Node, details, flat, go_button, row, small_print, stack, zoom_to
from dashboard.pages.entries import ENTRY, ENTRY_DIALOG, add_button, entry_list
from dashboard.pages.live import forecast_from_now, preparing
from dashboard.pages.notes import note_form, period_notes
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.period import Period
from glucoscope.presentation.figures.autocorrelation import curve, lag_scatter
from glucoscope.presentation.figures.distribution import histogram, quantile_plot
from glucoscope.presentation.figures.lanes import timeline_for
from glucoscope.presentation.figures.replay import live_traces
from glucoscope.presentation.figures.theme import Figure, Trace
from glucoscope.presentation.figures.trace import FINGERSTICK_DAYS, OVERLAYS, entry_trace, overlays, selected_dots
from glucoscope.presentation.messages.review import explore as text
from glucoscope.presentation.messages.review.insulin import lanes_caption
from glucoscope.presentation.messages.review.notation import Answer, paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.autocorrelation import Series
from glucoscope.review.glucose.distribution import Scale

_LIVE_CLOSE_UP = pd.Timedelta(hours=7)
_LISTS_ENTRIES_DAYS = 2

Ranges = list[tuple[float, float]]


class SelectedBars(Control[Ranges]):
    """Ranges of mg/dL, written as 70-90_200-220."""

    def parse(self, text: str, view: View) -> Ranges:
        try:
            ranges = [(float(low), float(high)) for low, high in (part.split("-") for part in text.split("_"))]
        except ValueError:
            return []
        return [(low, high) for low, high in ranges if math.isfinite(low + high)]


BARS = SelectedBars("bars", cleared_by=(PERSON,))
OVER = Choices("overlays", N_("Also show in the chart"), OVERLAYS)
SERIES = Choice(
    "series",
    N_("What to compare"),
    {Series.LEVELS: N_("Readings"), Series.LOGS: N_("Logarithms"), Series.CHANGES: N_("Rises and falls")},
)
LAG = Slider(
    "lag", N_("Time apart (lag)"), lowest=1, highest=lambda view: view.review.lags.count, default=6, shows_value=False
)


def _notes(view: View) -> Node:
    notes = view.review.notes
    summary = _("Notes and tags ({count})", count=len(notes)) if notes else _("Add a note or a tag")
    return details(summary, stack(period_notes(view), note_form(view, view.period, with_times=True)))


@block("entries-and-notes")
def entries_and_notes(view: View) -> Node:
    """Apart from the chart, which would otherwise wait for these inputs at every load and every new period."""
    try:
        period = view.period
    except GlucoscopeError:  # the header gives the reason
        return None
    adding = add_button(view, ENTRY, period, _("Add a meal or exercise"))
    # Over many days the list would be of little use.
    changing = period.days <= _LISTS_ENTRIES_DAYS and entry_list(view, ENTRY, period)
    hint = small_print(_("Or click the chart at the time it happened."))
    # The id lets the focus come back here after a save.
    return html.Div(flat(row(adding, hint), changing, _notes(view)), id="own-entries", className="card", tabIndex=-1)


@card("trace", N_("Glucose chart"), height=440, controls=[OVER], zooms=True)
def trace(view: View) -> Panel:
    review = view.review
    look = view.look
    timeline = timeline_for(review, look)
    if not len(review.counted) and timeline.is_empty:
        review.require_readings()

    answer = text.trace(review, look.notation)
    hides_fingersticks = view.period.days > FINGERSTICK_DAYS and len(review.fingersticks) > len(
        review.fingersticks_alone
    )
    lead = paragraph(
        answer.text,
        lanes_caption(timeline),
        _(text.FINGERSTICKS_HIDDEN) if hides_fingersticks else "",
        "" if view.narrow else _(text.ZOOM_HINT),
    )
    words: list[Node] = [lead]
    over = _overlays(view)
    if ranges := view[BARS]:
        mgdl = review.readings.mgdl
        picked = review.readings.take(np.any([(mgdl >= low) & (mgdl < high) for low, high in ranges], axis=0))
        over.append(selected_dots(picked, look))
        words += [" ", html.Strong(text.selected(len(picked))), " ", go_button(_("Clear the selection"), bars=None)]
    ahead = forecast_from_now(view)
    if ahead is None:
        return Panel(answer.title, words, ENTRY.set_by(entry_trace(review, look, over=over), view))

    last_hours = Period(ahead.until - _LIVE_CLOSE_UP, ahead.until)
    words += [f" {_(text.FROM_NOW)} ", go_button(_("Show the last hours"), to=zoom_to(last_hours))]
    forecast = live_traces(ahead, look)
    top_mgdl = look.unit.to_mgdl(max(value for drawn in forecast for value in drawn["y"] if value is not None))
    figure = entry_trace(review, look, over=[*over, *forecast], reaching=top_mgdl, until=ahead.until)
    return Panel(answer.title, words, ENTRY.set_by(figure, view))


def _overlays(view: View) -> list[Trace]:
    """Readings that have no honest mean are still drawn, without it."""
    try:
        return overlays(view.review, view[OVER], view.look)
    except Unavailable:
        return []


def _with_details(answer: Answer, figure: Figure, control: Node = None) -> Panel:
    statistics = answer.details and details(_("Details"), small_print(answer.details))
    return Panel(answer.title, answer.text, figure, [control, statistics])


@card("raw", N_("How often each level occurs"), 4, height=270, method=text.raw_method, selects=BARS)
def raw(view: View) -> Panel:
    return _histogram(view, Scale.RAW)


@card("logs", N_("The same on a log scale"), 4, height=270, method=text.logs_method, selects=BARS)
def logs(view: View) -> Panel:
    return _histogram(view, Scale.LOG)


def _histogram(view: View, scale: Scale) -> Panel:
    distribution = view.review.distribution(scale)
    answer = text.shape(distribution)
    return _with_details(answer, histogram(distribution, view.look, view[BARS]))


@card("quantiles", N_("The shape of the readings (Q-Q plot)"), 4, height=270, method=text.quantiles_method)
def quantiles(view: View) -> Panel:
    as_read = view.review.distribution(Scale.RAW)
    as_logs = view.review.distribution(Scale.LOG)
    answer = text.closer_to_normal(as_read, as_logs, view.look.notation)
    return _with_details(answer, quantile_plot(as_read, as_logs, view.look))


@card(
    "memory",
    N_("How long glucose stays alike (autocorrelation)"),
    height=270,
    controls=[SERIES],
    method=text.memory_method,
)
def memory(view: View) -> Panel:
    series = Series(view[SERIES])
    correlation = view.review.autocorrelation(series)
    answer = text.memory(correlation, series)
    return _with_details(answer, curve(correlation, int(view[LAG]), close_up=False), LAG.widget(view))


@card("close-up", N_("The start of that line, close up"), 6, height=270)
def close_up(view: View) -> Panel:
    series = Series(view[SERIES])
    correlation = view.review.autocorrelation(series)
    answer = text.close_up(correlation, series)
    return _with_details(answer, curve(correlation, int(view[LAG]), close_up=True))


@card("pairs", N_("Each reading and an earlier one"), 6, height=270)
def pairs(view: View) -> Panel:
    series = Series(view[SERIES])
    paired = view.review.pairs(int(view[LAG]), series)
    answer = text.now_against_then(paired, series)
    return _with_details(answer, lag_scatter(paired, series, view.look))


PAGE = Page(
    "/explore",
    N_("Explore"),
    [preparing, trace, entries_and_notes, raw, logs, quantiles, memory, close_up, pairs, ENTRY_DIALOG],
    on_first_screen=2,
)
