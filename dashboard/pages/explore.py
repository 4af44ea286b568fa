"""Explore: the trace, its distribution and its autocorrelation."""

import math
from contextlib import suppress

import dash_mantine_components as dmc
import numpy as np
from dash import Input, State, html

from dashboard.pages.panels import Panel, card, in_browser, panel
from dashboard.pages.view import VIEW, View, parameter
from dashboard.pages.widgets import go_button, page, segmented
from glucoscope.analysis.autocorrelation import RELATED, SERIES, Autocorrelation, Lags, autocorrelation, pairs_at
from glucoscope.analysis.daily import by_day, by_week
from glucoscope.analysis.distribution import Distribution, distribution
from glucoscope.figures.autocorrelation import curve, lag_scatter
from glucoscope.figures.distribution import histogram, quantile_plot
from glucoscope.figures.lanes import lanes
from glucoscope.figures.trace import FINGERSTICK_DAYS, OVERLAYS, overlays, selected_dots, trace_figure
from glucoscope.model.errors import TooLittleDataError
from glucoscope.text.words import count, duration

_FIRST_LAG = 6
_RAW = (
    "Bars are shares of time (of readings, for fingersticks). The curve is the normal with the same mean and SD. "
    "Skewness is 0 for a symmetric shape."
)
_LOGS = "The same on the logarithm of glucose, where going from 60 to 120 is as far as from 120 to 240."
_QUANTILES = "Each percentile against that of the fitted normal. Points on the line mean a normal shape."
_MEMORY = (
    "Pearson's r between readings a lag apart, paired by time so that gaps shift nothing. "
    f"A lag is one sensor interval, or four hours for fingersticks. “Related” means r of {RELATED} or more."
)


def layout(**_: str) -> html.Div:
    chips = dmc.ChipGroup(
        [dmc.Chip(text, value=key, size="xs", variant="outline") for key, text in OVERLAYS.items()],
        id="overlays",
        multiple=True,
        value=[],
    )
    slider = dmc.Slider(
        id="lag",
        min=1,
        max=900,
        value=_FIRST_LAG,
        updatemode="drag",
        thumbLabel="Lag",
        label=None,
        color="orange",
        className="under-axis",
    )
    series = segmented("series", "Series", SERIES)
    below = [
        card("raw", "Distribution", 4, height=270, method=_RAW),
        card("logs", "Distribution of logarithms", 4, height=270, method=_LOGS),
        card("quantiles", "Q-Q plot", 4, height=270, method=_QUANTILES),
        card("memory", "Autocorrelation", height=270, controls=series, below=slider, method=_MEMORY),
        card("close-up", "Autocorrelation, close up", 6, height=270),
        card("pairs", "Now against then", 6, height=270),
    ]
    return page("Explore", card("trace", "Trace", height=440, controls=chips), below=below)


@panel("trace", Input("overlays", "value"), parameter("bars"), zooms=True, view=VIEW)
def trace(view: View, chosen: list[str], bars: str | None) -> Panel:
    record, readings, look, events = view.record, view.readings, view.look, lanes(view.record, view.period, view.look)
    try:
        metrics = view.metrics
        title = f"{metrics.shares(view.target)[2]:.0f}% in range, with a mean of {view.unit.format(metrics.mean)}"
        over = overlays(by_day(readings), by_week(readings), chosen, look) if chosen else []
    except TooLittleDataError:
        if not len(readings) and not events.names:
            raise
        title, over = "Readings as they were recorded" if len(readings) else "No glucose readings in this period", []
    hint = "" if view.narrow else "Drag to zoom; double-click to go back."
    if view.period.days > FINGERSTICK_DAYS and len(record.meter) and not record.is_log:
        hint = f"Fingersticks show in shorter periods. {hint}"
    text: list[object] = [
        f"{count(len(readings), 'fingerstick' if record.is_log else 'reading')}, {view.period}. "
        f"{events.caption} {hint} "
    ]
    if ranges := _ranges(bars):
        picked = readings.take(
            np.any([(readings.mgdl >= low) & (readings.mgdl < high) for low, high in ranges], axis=0)
        )
        over.append(selected_dots(picked, look))
        text += [html.Strong(f"{count(len(picked), 'reading')} selected. "), go_button("Clear", bars=None)]
    return Panel(title, text, trace_figure(record, view.period, look, over, events))


def _distribution(view: View, logarithmic: bool) -> Distribution:
    return view.remember(
        f"distribution:{logarithmic}", lambda: distribution(view.readings, logarithmic, view.record.source_unit)
    )


def _shape(skewness: float) -> str:
    return "about symmetric" if abs(skewness) < 0.3 else f"skewed towards {'highs' if skewness > 0 else 'lows'}"


@panel("raw", parameter("bars"))
def raw(view: View, bars: str | None) -> Panel:
    found = _distribution(view, False)
    text = f"Skewness {found.skewness:.2f}, over {count(found.count, 'reading')}. Select bars to see them on the trace."
    return Panel(f"Readings are {_shape(found.skewness)}", text, histogram(found, view.look, _ranges(bars)))


@panel("logs", parameter("bars"))
def logs(view: View, bars: str | None) -> Panel:
    found = _distribution(view, True)
    text = f"Skewness {found.skewness:.2f}, over {count(found.count, 'reading')}. Select bars to see them on the trace."
    return Panel(f"Their logs are {_shape(found.skewness)}", text, histogram(found, view.look, _ranges(bars)))


@panel("quantiles")
def quantiles(view: View) -> Panel:
    both = _distribution(view, False), _distribution(view, True)
    raw_miss, log_miss = (each.misfit_mgdl for each in both)
    text = (
        f"The percentiles are off a normal's by {view.unit.format(raw_miss)} on average when raw, and by "
        f"{view.unit.number(log_miss)} as logs."
    )
    title = f"{'Logs' if log_miss < raw_miss else 'Raw values'} are closer to normal"
    alike = view.unit.number(raw_miss) == view.unit.number(log_miss)
    return Panel("Raw values and logs fit a normal alike" if alike else title, text, quantile_plot(*both, view.look))


def _lags(view: View) -> Lags:
    return Lags.suiting(view.record.glucose, view.record.is_log)


def _curve(view: View, series: str) -> Autocorrelation:
    return view.remember(f"autocorrelation:{series}", lambda: autocorrelation(view.readings, _lags(view), series))


@panel("memory", Input("series", "value"), State("lag", "value"))
def memory(view: View, series: str, lag: int) -> Panel:
    found, what = _curve(view, series), "Changes" if series == "changes" else "Readings"
    until = found.related_for_min
    if until is None:
        title = f"{what} stay related at every lag that this period can show"
    elif until == found.lag_min[0]:
        title = f"{what} {duration(until)} apart are hardly related"
    else:
        title = f"{what} stay related for about {duration(until)}"
    text = (
        f"Lags 1 to {len(found.r)}, of {duration(found.lag_min[0])} each, with up to "
        f"{count(found.pairs.max(), 'pair')}. Move the slider along the curve."
    )
    lag = min(lag, len(found.r))
    return Panel(title, text, curve(found, lag, close_up=False), others={"lag": {"max": len(found.r), "value": lag}})


@panel("close-up", Input("series", "value"), State("lag", "value"))
def close_up(view: View, series: str, lag: int) -> Panel:
    found = _curve(view, series)
    first, day = found.r[0], found.at_one_day
    title = (
        f"r is {first:.2f} after {duration(found.lag_min[0])}"
        if math.isfinite(first)
        else "The shortest lag has too few pairs"
    )
    text = (
        f"One day apart it is {day:.2f}. A peak there shows a daily rhythm."
        if math.isfinite(day)
        else "Too few pairs are one day apart."
    )
    return Panel(title, text, curve(found, lag, close_up=True))


@panel("pairs", Input("series", "value"), Input("lag", "value"), clicks=True)
def pairs(view: View, series: str, lag: int) -> Panel:
    lags = _lags(view)
    found = pairs_at(view.readings, lags, min(lag, lags.count), series)
    text = f"Lag {min(lag, lags.count)}, from {count(len(found.now), 'pair')}. Click a point to see it on the trace."
    return Panel(f"{duration(found.lag_min)} apart, r = {found.r:.2f}", text, lag_scatter(found, series, view.look))


def _ranges(bars: str | None) -> list[tuple[float, float]]:
    with suppress(ValueError):
        return [(float(low), float(high)) for low, high in (part.split("-") for part in (bars or "").split("_"))]
    return []


for _name in ("raw", "logs"):
    in_browser("followBars", Input(f"{_name}-graph", "selectedData"))
    in_browser("followBars", Input(f"{_name}-graph", "clickData"))
for _name in ("memory", "close-up"):
    in_browser("followCurve", Input(f"{_name}-graph", "clickData"))
in_browser("moveLagMarker", Input("lag", "value"))
