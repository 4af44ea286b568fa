"""How the forecasts fared."""

from collections.abc import Sequence

import numpy as np

from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.calibration.bands import LEVELS
from glucoscope.backtest.model import ModelLook
from glucoscope.backtest.night_scores import NightScores
from glucoscope.backtest.results import Result
from glucoscope.backtest.scoring.agreement import Distributions, GridZones
from glucoscope.backtest.scoring.grids import ZONES
from glucoscope.backtest.scoring.low_warnings import ChanceBin
from glucoscope.backtest.scoring.scores import Score
from glucoscope.backtest.scoring.slices import SliceBy, SlicedErrors
from glucoscope.backtest.split import SensorSplit
from glucoscope.core.arrays import thin
from glucoscope.core.language.dates import DateStyle
from glucoscope.presentation.figures.plot_locale import plot_date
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
from glucoscope.presentation.messages.backtest.errors import slice_name
from glucoscope.presentation.messages.translation import N_, _, translated

# From harmless to harmful. They are not the colours of the glucose ranges, which mean only those.
_ZONE_COLOURS = (faded(Colour.MUTED, 0.5), faded(Colour.GLUCOSE, 0.6), Colour.BOLUS, Colour.METER, Colour.CHOSEN)
_AXIS_TITLES = {
    SliceBy.HORIZON: N_("How far ahead"),
    SliceBy.HOUR: N_("Hour of the forecast"),
    SliceBy.MEAL: N_("Time since a meal"),
    SliceBy.RANGE: N_("Where glucose really went"),
}
_MOST_A_ZONE = 300
_MOST_NIGHTS = 500
_BAND_MARKS = ((Colour.GLUCOSE, "circle"), (Colour.SLOW, "diamond"))
_PLAIN_LOOK = Look()


def error_figure(backtest: Backtest, look: Look = _PLAIN_LOOK) -> Figure:
    """Every model's error by horizon or, for fingersticks, by time of day."""
    by = SliceBy.HORIZON if isinstance(backtest.split, SensorSplit) else SliceBy.HOUR
    return error_lines(backtest.errors_by(by), backtest.results, look)


def error_lines(errors: SlicedErrors, results: Sequence[Result], look: Look) -> Figure:
    traces = []
    for result in results:
        rmse = errors.rmse.get(result.name, {})
        name = plain(translated(result.label))
        trace = line(
            [slice_name(errors.by, key) for key in rmse],
            look.values(list(rmse.values())),
            result.look.colour,
            name,
            mode="lines+markers",
            marker={"size": 8, "symbol": result.look.symbol},
            hover=f"{name}, %{{x}}: {look.hover()}",
        )
        traces.append(trace)
    keys = sorted({key for by_slice in errors.rmse.values() for key in by_slice})
    order = [slice_name(errors.by, key) for key in keys]
    return figure(
        traces,
        xaxis=axis(_(_AXIS_TITLES[errors.by]), type="category", categoryarray=order),
        yaxis=axis(_("Typical error (RMSE), {unit}", unit=look.unit), rangemode="tozero"),
        height=330 if look.narrow else 480,
    )


def error_grid(zones: GridZones, look: Look) -> Figure:
    grid = zones.grid
    pen_up = (np.nan, np.nan)
    real, forecast = np.array([point for border in grid.lines for point in (*border, pen_up)]).T
    borders = line(look.values(real), look.values(forecast), Colour.MUTED, width=1)
    letters = [label(f"<b>{letter}</b>", *look.values(place)) for letter, *place in grid.letters]
    span = look.values([0, max(grid.top_mgdl, zones.real.max() + 5, zones.forecast.max() + 5)])
    return figure(
        [borders, *(_zone_dots(zones, zone, look) for zone in range(len(ZONES)))],
        xaxis=axis(_("Real value, {unit}", unit=look.unit), range=span, showgrid=False),
        yaxis=axis(_("Forecast, {unit}", unit=look.unit), range=span, showgrid=False),
        annotations=letters,
        meta=leads_to(MOMENT_PARAMETER, scroll="replay"),
        height=380,
    )


def coverage_dots(board: Sequence[Score]) -> Figure:
    worst_first = board[::-1]  # Plotly draws the first category at the bottom
    names = [plain(translated(score.label)) for score in worst_first]
    hover = _("{model}: {share}% inside", model="%{y}", share="%{x:.1f}")
    traces = []
    for index, (colour, symbol) in enumerate(_BAND_MARKS):
        held = [round(score.bands[index].held, 1) for score in worst_first]
        traces.append(dots(held, names, colour, _("{level}% band", level=LEVELS[index]), 10, symbol, hover=hover))
    lowest = min(score.bands[0].held for score in board)
    return figure(
        traces,
        xaxis=axis(_("Real values inside the band"), ticksuffix="%", range=[min(68, lowest - 3), 101]),
        yaxis={"type": "category"},
        shapes=[upright(level) for level in LEVELS],
        height=max(220, 90 + 26 * len(names)),
    )


def reliability(bins: Sequence[ChanceBin]) -> Figure:
    said = [round(chances.said, 1) for chances in bins]
    seen = [round(chances.seen, 1) for chances in bins]
    top = min(100, max(*said, *seen, 10) * 1.15)
    perfect = line([0, top], [0, top], Colour.MUTED, _("A perfect forecast"), 1, "dot")
    outcome = _("Forecast chance {stated}%; a low followed {seen}% of the time", stated="%{x:.0f}", seen="%{y:.0f}")
    moments = _("Moments: {count}", count="%{text:,}")
    checked = line(
        said,
        seen,
        Colour.LOW,
        _("What happened"),
        mode="lines+markers",
        text=[chances.count for chances in bins],
        hover=f"{outcome}<br>{moments}",
    )
    return figure(
        [perfect, checked],
        xaxis=axis(_("Forecast chance of a low"), ticksuffix="%"),
        yaxis=axis(_("A low followed"), ticksuffix="%"),
        height=250,
    )


def night_chances(scores: NightScores, look: Look) -> Figure:
    """Each night's stated chance, marked by what followed. Of very many, the latest."""
    nights = scores.nights.take(np.arange(len(scores.nights))[-_MOST_NIGHTS:])
    outcomes = (
        (_("Had no low"), ~nights.had_low, Colour.MUTED, "circle"),
        (_("Had a low"), nights.had_low, Colour.LOW, "triangle-down"),
    )
    hover = (
        _("{night}: chance {chance}%", night=f"%{{x|{plot_date(DateStyle.DAY_DATE)}}}", chance="%{y:.0f}")
        + "<br>%{fullData.name}"
    )
    traces = []
    for name, chosen, colour, symbol in outcomes:
        traces.append(dots(nights.bedtime[chosen], 100 * nights.p_low[chosen], colour, name, 8, symbol, hover=hover))
    return figure(
        traces,
        xaxis=look.time_axis(nticks=4 if look.narrow else 7),
        yaxis=axis(_("Chance at bedtime"), ticksuffix="%", rangemode="tozero"),
        height=250,
    )


def paired_histograms(distributions: Distributions, model: ModelLook, look: Look) -> Figure:
    middles = look.values(distributions.bin_middles)
    hover = _("{count} around {glucose}", count="%{y}", glucose=look.hover("x"))
    traces = [
        bars(middles, distributions.real_counts, Colour.GLUCOSE, _("Real values"), hover=hover),
        bars(middles, distributions.forecast_counts, model.colour, plain(translated(model.label)), hover=hover),
    ]
    return figure(
        traces, xaxis=axis(look.unit.value, showgrid=False), yaxis=axis(_("Moments")), bargap=0.15, height=280
    )


def _zone_dots(zones: GridZones, zone: int, look: Look) -> Trace:
    """Crowded zones are thinned on their own, so that the rare and risky points all show."""
    inside = np.flatnonzero(zones.zone == zone)
    shown = inside[thin(len(inside), _MOST_A_ZONE)]
    values = _("Zone {zone}: forecast {y}, real {x}", zone=ZONES[zone], y=look.hover(), x=look.hover("x"))
    return dots(
        look.values(zones.real[shown]),
        look.values(zones.forecast[shown]),
        _ZONE_COLOURS[zone],
        size=5,
        customdata=iso(zones.time[shown]),
        hover=f"{values}<br>%{{customdata|{plot_date()}, {look.clock_format}}}",
    )
