"""Forecasts from one moment."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.day_ahead import Components, DayAhead
from glucoscope.backtest.estimators.rhythm import DAY_GRID_MIN, WEEK_GRID_MIN
from glucoscope.backtest.live import LiveForecast
from glucoscope.backtest.model import Effect, ModelLook
from glucoscope.backtest.registry import DEFAULT
from glucoscope.backtest.replay import Moment
from glucoscope.backtest.results import Result
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.language.dates import weekday_name
from glucoscope.core.language.message import Message
from glucoscope.core.language.numbers import format_percent
from glucoscope.core.period import DAY, Period
from glucoscope.core.person import Person
from glucoscope.presentation.figures.multiples import SmallPanel, small_multiples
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
    leads_to,
    level,
    line,
    plain,
    ribbon,
    upright,
)
from glucoscope.presentation.figures.trace import trace_plot
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.review.review import Review

MOMENT_PARAMETER = "at"
OVERVIEW_HEIGHT = 130

_EFFECTS = {
    Effect.MOMENTUM: (N_("Recent rise or fall"), Colour.GLUCOSE),
    Effect.INSULIN: (N_("Insulin"), Colour.BOLUS),
    Effect.CARBS: (N_("Carbs"), Colour.CARBS),
    Effect.TIME_OF_DAY: (N_("Time of day"), Colour.SLOW),
}
_WEEKDAYS = range(7)
_HOURLY = slice(None, None, 4)  # of a curve with a point every quarter of an hour
_PLAIN_LOOK = Look()


def forecast_figure(backtest: Backtest, at: pd.Timestamp | None = None, look: Look = _PLAIN_LOOK) -> Figure:
    """Every model's forecast from one moment, with the bands of the default or else of the first."""
    names = [result.name for result in backtest.results]
    banded = DEFAULT if DEFAULT in names else names[0]
    return replay_figure(backtest.person, backtest.moment(at), backtest.results, banded, look)


def live_traces(forecast: LiveForecast, look: Look) -> list[Trace]:
    """The forecast from the latest reading and its bands, to draw over a trace."""
    time, mgdl, bands = _path(forecast.moment, forecast.result)
    model = replace(forecast.result.look, label=Message("Forecast"))
    return [*_band_ribbons(time, bands, model.colour, look), _forecast_line(time, mgdl, bands, model, look)]


def replay_figure(person: Person, moment: Moment, results: Sequence[Result], banded: str, look: Look) -> Figure:
    """Every model has its line, and the one called `banded` its bands too, since overlapping bands hide all."""
    ribbons = []
    lines = []
    highest = moment.mgdl
    for result in results:
        time, mgdl, bands = _path(moment, result)
        lines.append(_forecast_line(time, mgdl, bands, result.look, look))
        highest = max(highest, mgdl.max())
        if result.name == banded:
            ribbons = _band_ribbons(time, bands, result.look.colour, look)
            highest = max(highest, np.nanmax(bands))
    drawn = trace_plot(Review(person, moment.window), look, over=[*ribbons, *lines], zooms=False, reaching=highest)
    drawn["data"][0]["name"] = _("What happened")
    return _clickable(drawn, moment)


def overview_figure(person: Person, moment: Moment, period: Period, look: Look) -> Figure:
    """The period's test part, small, to pick a moment from."""
    review = Review(person, moment.tested_within(period))
    drawn = trace_plot(review, look, with_lanes=False, height=OVERVIEW_HEIGHT)
    drawn["layout"] |= {"showlegend": False, "hovermode": "x"}
    return _clickable(drawn, moment)


def effects_figure(moment: Moment, result: Result, look: Look) -> Figure:
    horizons = [str(horizon) for horizon in moment.split.horizons_min]
    hover = _("{name}, {minutes} min: {change}", name="%{fullData.name}", minutes="%{x}", change=look.hover())
    traces = []
    for effect, mgdl in result.parts.items():
        name, colour = _EFFECTS[effect]
        traces.append(bars(horizons, look.values(mgdl[moment.place]), colour, _(name), hover=hover))
    change = look.values(result.mgdl[moment.place] - moment.mgdl)
    traces.append(dots(horizons, change, Colour.METER, _("All parts together"), 10, "diamond", hover=hover))
    return figure(
        traces,
        barmode="relative",
        xaxis=axis(_("Minutes ahead"), type="category"),
        yaxis=axis(_("Change, {unit}", unit=look.unit)),
        shapes=[level(0, dash="solid")],
        height=290 if look.narrow else 480,
    )


def day_ahead_figure(person: Person, day: DayAhead, model: ModelLook, look: Look) -> Figure:
    curve = line(
        day.time, look.values(day.mgdl), model.colour, translated(model.label), 2.5, "dash", hover=look.hover()
    )
    drawn = trace_plot(
        Review(person, Period(day.start, day.start + DAY)),
        look,
        over=[*_band_ribbons(day.time, day.bands, model.colour, look), curve],
        with_lanes=False,
        height=330,
        zooms=False,
        reaching=np.nanmax([day.mgdl, *day.bands]),
    )
    drawn["layout"]["xaxis"]["nticks"] = 4 if look.narrow else 9
    return drawn


def components_figure(components: Components, model: ModelLook, look: Look) -> Figure:
    def panel(name: str, x: Array, mgdl: Array, xaxis: dict[str, object]) -> SmallPanel:
        curve = line(x, look.values(mgdl), model.colour, hover=look.hover())
        return SmallPanel(f"<b>{name}</b>, {look.unit}", [curve], xaxis=xaxis)

    panels = [
        panel(_("Trend"), components.trend_time, components.trend, look.time_axis(nticks=4)),
        panel(_("Time of day"), DAY_GRID_MIN / 60, components.daily, look.day_axis(6)),
    ]
    if components.weekly is not None:
        middays = [day + 0.5 for day in _WEEKDAYS]
        weekdays = {"tickvals": middays, "ticktext": [weekday_name(day) for day in _WEEKDAYS], "tickangle": 0}
        panels.append(panel(_("Day of week"), WEEK_GRID_MIN[_HOURLY] / DAY_MIN, components.weekly[_HOURLY], weekdays))
    if look.narrow:
        return small_multiples(panels, columns=1, row_px=110, yaxis={})
    drawn = small_multiples(panels, columns=len(panels), row_px=230, yaxis={})
    for number in range(2, len(panels) + 1):  # each component has its own scale, which needs room for its ticks
        drawn["layout"][f"yaxis{number}"]["showticklabels"] = True
        drawn["layout"][f"xaxis{number}"]["domain"][0] += 0.02
    return drawn


def _path(moment: Moment, result: Result) -> tuple[Array, Array, Array]:
    """From the moment's own reading through each forecast: the times, the values and the bands' four edges."""
    time = np.r_[moment.task.time, moment.due]
    mgdl = np.r_[moment.mgdl, result.mgdl[moment.place]]
    bands = np.insert(result.bands(moment.place), 0, moment.mgdl, axis=1)
    made = np.isfinite(mgdl)
    return time[made], mgdl[made], bands[:, made]


def _forecast_line(time: Array, mgdl: Array, bands: Array, model: ModelLook, look: Look) -> Trace:
    name = plain(translated(model.label))
    edges = [_edges(at_time, look) for at_time in bands.T]
    return line(
        time,
        look.values(mgdl),
        model.colour,
        name,
        dash="dash",
        hover=f"{name}: {look.hover()}<br>%{{text}}",
        mode="lines+markers",
        marker={"size": 6, "symbol": model.symbol},
        text=edges,
    )


def _edges(bands: Array, look: Look) -> str:
    if not np.isfinite(bands).all():
        return _("No band")
    low80, high80, low95, high95 = map(look.unit.number, bands)
    return f"{format_percent(80)}: {low80}–{high80}, {format_percent(95)}: {low95}–{high95}"


def _band_ribbons(time: Array, bands: Array, colour: str, look: Look) -> list[Trace]:
    if np.isfinite(bands[0]).sum() < 2:  # the moment's own reading is no band
        return []
    low80, high80, low95, high95 = look.values(bands)
    return [
        ribbon(iso(time), low95, high95, faded(colour, 0.15), _("95% band")),
        ribbon(iso(time), low80, high80, faded(colour, 0.25), _("80% band")),
    ]


def _clickable(drawn: Figure, moment: Moment) -> Figure:
    """A click on a point then stands for its time, and not for its row."""
    for trace in drawn["data"]:
        trace.pop("customdata", None)
    drawn["layout"]["shapes"].append(upright(moment.time.isoformat(), Colour.CHOSEN, "solid"))
    drawn["layout"]["meta"] = leads_to(MOMENT_PARAMETER)
    return drawn
