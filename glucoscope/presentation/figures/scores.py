"""How the forecasts fared."""

from collections.abc import Sequence

import numpy as np

from glucoscope.backtest.agreement import Distributions, Zoning
from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.bands import LEVELS
from glucoscope.backtest.grids import ZONES
from glucoscope.backtest.low_warnings import ChanceBin
from glucoscope.backtest.model import ModelLook
from glucoscope.backtest.night_scores import NightScores
from glucoscope.backtest.results import Result
from glucoscope.backtest.scores import Score
from glucoscope.backtest.slices import Cut, SlicedErrors
from glucoscope.backtest.split import SensorSplit
from glucoscope.core.arrays import thin
from glucoscope.presentation.figures.replay import MOMENT_PARAMETER
from glucoscope.presentation.figures.theme import (
    Colour,
    Figure,
    Look,
    Trace,
    axis,
    bars,
    dots,
    faded,
    figure,
    iso,
    label,
    leads_to,
    line,
    plain,
    upright,
)
from glucoscope.presentation.messages.backtest.errors import AXIS_TITLES, slice_name

# From harmless to harmful. They are not the colours of the glucose ranges, which mean only those.
_ZONE_COLOURS = (faded(Colour.MUTED, 0.5), faded(Colour.GLUCOSE, 0.6), Colour.BOLUS, Colour.METER, Colour.CHOSEN)
_MOST_A_ZONE = 300
_MOST_NIGHTS = 500
_BAND_MARKS = ((Colour.GLUCOSE, "circle"), (Colour.SLOW, "diamond"))
_PLAIN_LOOK = Look()


def error_figure(backtest: Backtest, look: Look = _PLAIN_LOOK) -> Figure:
    """Every model's error by horizon or, for fingersticks, by time of day."""
    cut = Cut.HORIZON if isinstance(backtest.split, SensorSplit) else Cut.HOUR
    return error_lines(backtest.errors_by(cut), backtest.results, look)


def error_lines(errors: SlicedErrors, results: Sequence[Result], look: Look) -> Figure:
    traces = []
    for result in results:
        rmse = errors.rmse.get(result.name, {})
        name = plain(result.label)
        trace = line(
            [slice_name(errors.cut, key) for key in rmse],
            look.values(list(rmse.values())),
            result.look.colour,
            name,
            mode="lines+markers",
            marker={"size": 8, "symbol": result.look.symbol},
            hover=f"{name}, %{{x}}: {look.hover()}",
        )
        traces.append(trace)
    keys = sorted({key for by_slice in errors.rmse.values() for key in by_slice})
    order = [slice_name(errors.cut, key) for key in keys]
    return figure(
        traces,
        xaxis=axis(AXIS_TITLES[errors.cut], type="category", categoryarray=order),
        yaxis=axis(f"RMSE, {look.unit}", rangemode="tozero"),
        height=330 if look.narrow else 480,
    )


def error_grid(zoning: Zoning, look: Look) -> Figure:
    grid = zoning.grid
    pen_up = (np.nan, np.nan)
    real, forecast = np.array([point for border in grid.lines for point in (*border, pen_up)]).T
    borders = line(look.values(real), look.values(forecast), Colour.MUTED, width=1)
    letters = [label(f"<b>{letter}</b>", *look.values(place)) for letter, *place in grid.letters]
    span = look.values([0, max(grid.top_mgdl, zoning.real.max() + 5, zoning.forecast.max() + 5)])
    return figure(
        [borders, *(_zone_dots(zoning, zone, look) for zone in range(len(ZONES)))],
        xaxis=axis(f"Real, {look.unit}", range=span, showgrid=False),
        yaxis=axis(f"Forecast, {look.unit}", range=span, showgrid=False),
        annotations=letters,
        meta=leads_to(MOMENT_PARAMETER, scroll="replay"),
        height=380,
    )


def coverage_dots(board: Sequence[Score]) -> Figure:
    worst_first = board[::-1]  # Plotly draws the first category at the bottom
    names = [plain(score.label) for score in worst_first]
    traces = []
    for index, (colour, symbol) in enumerate(_BAND_MARKS):
        held = [round(score.bands[index].held, 1) for score in worst_first]
        traces.append(dots(held, names, colour, f"{LEVELS[index]}% band", 10, symbol, hover="%{y}: held %{x:.1f}%"))
    lowest = min(score.bands[0].held for score in board)
    return figure(
        traces,
        xaxis=axis("Real values inside the band", ticksuffix="%", range=[min(68, lowest - 3), 101]),
        yaxis={"type": "category"},
        shapes=[upright(level) for level in LEVELS],
        height=max(220, 90 + 26 * len(names)),
    )


def reliability(bins: Sequence[ChanceBin]) -> Figure:
    said = [round(chances.said, 1) for chances in bins]
    seen = [round(chances.seen, 1) for chances in bins]
    top = min(100, max(*said, *seen, 10) * 1.15)
    perfect = line([0, top], [0, top], Colour.MUTED, "Perfect", 1, "dot")
    checked = line(
        said,
        seen,
        Colour.LOW,
        "Seen",
        mode="lines+markers",
        text=[chances.count for chances in bins],
        hover="Said %{x:.0f}%, a low followed %{y:.0f}%<br>%{text:,} moments",
    )
    return figure(
        [perfect, checked],
        xaxis=axis("Stated chance of a low", ticksuffix="%"),
        yaxis=axis("A low followed", ticksuffix="%"),
        height=250,
    )


def night_chances(scores: NightScores, look: Look) -> Figure:
    """Each night's stated chance, marked by what followed. Of very many, the latest."""
    nights = scores.nights.take(np.arange(len(scores.nights))[-_MOST_NIGHTS:])
    outcomes = (
        ("Stayed above", ~nights.had_low, Colour.MUTED, "circle"),
        ("Went low", nights.had_low, Colour.LOW, "triangle-down"),
    )
    traces = []
    for name, chosen, colour, symbol in outcomes:
        hover = f"%{{x|%a %-d %b %Y}}: said %{{y:.0f}}%<br>{name}"
        traces.append(dots(nights.bedtime[chosen], 100 * nights.p_low[chosen], colour, name, 8, symbol, hover=hover))
    return figure(
        traces,
        xaxis=look.time_axis(nticks=4 if look.narrow else 7),
        yaxis=axis("Chance at bedtime", ticksuffix="%", rangemode="tozero"),
        height=250,
    )


def paired_histograms(distributions: Distributions, model: ModelLook, look: Look) -> Figure:
    middles = look.values(distributions.bin_middles)
    hover = f"%{{y}} around {look.hover('x')}"
    traces = [
        bars(middles, distributions.real_counts, Colour.GLUCOSE, "Real", hover=hover),
        bars(middles, distributions.forecast_counts, model.colour, plain(model.label), hover=hover),
    ]
    return figure(traces, xaxis=axis(look.unit.value, showgrid=False), yaxis=axis("Moments"), bargap=0.15, height=280)


def _zone_dots(zoning: Zoning, zone: int, look: Look) -> Trace:
    """Crowded zones are thinned on their own, so that the rare and risky points all show."""
    inside = np.flatnonzero(zoning.zone == zone)
    shown = inside[thin(len(inside), _MOST_A_ZONE)]
    values = f"forecast {look.hover()}, real {look.hover('x')}"
    return dots(
        look.values(zoning.real[shown]),
        look.values(zoning.forecast[shown]),
        _ZONE_COLOURS[zone],
        size=5,
        customdata=iso(zoning.time[shown]),
        hover=f"Zone {ZONES[zone]}: {values}<br>%{{customdata|%a %-d %b, {look.clock_format}}}",
    )
