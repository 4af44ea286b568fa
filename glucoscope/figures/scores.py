"""How the forecasts fared."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from glucoscope.figures.replay import MODEL_COLOURS, MODEL_SYMBOLS
from glucoscope.figures.theme import (
    GLUCOSE,
    HIGH,
    IN_RANGE,
    LOW,
    MUTED,
    SLOW,
    VERY_HIGH,
    VERY_LOW,
    Figure,
    Look,
    axis,
    bars,
    dots,
    faded,
    figure,
    iso,
    label,
    leads_to,
    line,
    upright,
)
from glucoscope.forecast.backtest import Result
from glucoscope.forecast.bands import LEVELS
from glucoscope.forecast.grids import ZONES, Grid
from glucoscope.forecast.scores import Moments
from glucoscope.model.arrays import thin

_ZONE_COLOURS = (faded(IN_RANGE, 0.45), faded(HIGH, 0.7), VERY_HIGH, LOW, VERY_LOW)
_MOST_A_ZONE = 300


def error_lines(table: pd.DataFrame, results: Sequence[Result], title: str, look: Look) -> Figure:
    traces = [
        line(
            table.index.tolist(),
            look.values(table[r.name]),
            MODEL_COLOURS[r.name],
            r.label,
            mode="lines+markers",
            marker={"size": 8, "symbol": MODEL_SYMBOLS[r.name]},
            hover=f"{r.label}, %{{x}}: {look.hover()}",
        )
        for r in results
    ]
    return figure(
        traces, xaxis=axis(title, type="category"), yaxis=axis(f"RMSE, {look.unit}", rangemode="tozero"), height=330
    )


def error_grid(grid: Grid, moments: Moments, forecast: np.ndarray, zones: np.ndarray, look: Look) -> Figure:
    """Crowded zones are thinned on their own, so that the rare and risky points all show."""
    edges = np.array([point for border in grid.lines for point in (*border, (np.nan, np.nan))])
    traces = [line(look.values(edges[:, 0]), look.values(edges[:, 1]), MUTED, width=1)]
    for zone, colour in enumerate(_ZONE_COLOURS):
        own = np.flatnonzero(zones == zone)
        own = own[thin(len(own), _MOST_A_ZONE)]
        hover = (
            f"Zone {ZONES[zone]}: forecast {look.hover()}, real {look.hover('x')}<br>%{{customdata|%a %-d %b, %H:%M}}"
        )
        traces.append(
            dots(
                look.values(moments.actual[own]),
                look.values(forecast[own]),
                colour,
                size=5,
                customdata=iso(moments.time[own]),
                hover=hover,
            )
        )
    places = np.array(grid.labels, float)
    letters = [
        label(f"<b>{ZONES[zone]}</b>", *look.values(place))
        for zone, place in zip(grid.zones(*places.T), places, strict=True)
    ]
    span = look.values([0, max(grid.top, moments.actual.max() + 5)])
    xaxis, yaxis = (axis(f"{name}, {look.unit}", range=span, showgrid=False) for name in ("Real", "Forecast"))
    return figure(traces, xaxis=xaxis, yaxis=yaxis, annotations=letters, meta=leads_to("at", "replay"), height=380)


def coverage_dots(board: pd.DataFrame) -> Figure:
    names = board.label.tolist()[::-1]
    traces = [
        dots(board[f"held{level}"][::-1], names, colour, f"{level}% band", 10, symbol, hover="%{y}: held %{x:.1f}%")
        for level, colour, symbol in zip(LEVELS, (GLUCOSE, SLOW), ("circle", "diamond"), strict=True)
    ]
    xaxis = axis("Real values inside the band", ticksuffix="%", range=[min(68, board.held80.min() - 3), 101])
    return figure(
        traces,
        xaxis=xaxis,
        yaxis={"type": "category"},
        shapes=[upright(level) for level in LEVELS],
        height=max(220, 90 + 26 * len(names)),
    )


def reliability(table: pd.DataFrame) -> Figure:
    top = min(100, max(table.said.max(), table.seen.max(), 10) * 1.15)
    hover = "Said %{x:.0f}%, a low followed %{y:.0f}%<br>%{text:,} moments"
    traces = [
        line([0, top], [0, top], MUTED, "Perfect", 1, "dot"),
        line(table.said, table.seen, LOW, "Seen", mode="lines+markers", text=table.moments.tolist(), hover=hover),
    ]
    return figure(
        traces,
        xaxis=axis("Stated chance of a low", ticksuffix="%"),
        yaxis=axis("A low followed", ticksuffix="%"),
        height=250,
    )


def paired_histograms(moments: Moments, result: Result, look: Look) -> Figure:
    values = {"Real": (moments.actual, GLUCOSE), result.label: (moments.forecast(result), VERY_HIGH)}
    edges = np.histogram_bin_edges(
        np.r_[moments.actual, moments.forecast(result)], min(24, 6 + len(moments.actual) // 10)
    )
    middles = look.values((edges[:-1] + edges[1:]) / 2)
    traces = [
        bars(middles, np.histogram(own, edges)[0], colour, name, hover=f"%{{y}} around {look.hover('x')}")
        for name, (own, colour) in values.items()
    ]
    return figure(traces, xaxis=axis(look.unit.value, showgrid=False), yaxis=axis("Moments"), bargap=0.15, height=280)
