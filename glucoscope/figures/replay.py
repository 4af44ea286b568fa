"""Forecasts from one moment."""

from collections.abc import Sequence

import numpy as np

from glucoscope.figures.lanes import lanes
from glucoscope.figures.multiples import SmallPanel, small_multiples
from glucoscope.figures.theme import (
    BOLUS,
    CARBS,
    GLUCOSE,
    METER,
    MUTED,
    SERIES,
    SLOW,
    SYMBOLS,
    VERY_HIGH,
    Figure,
    Look,
    Trace,
    axis,
    bars,
    day_axis,
    dots,
    faded,
    figure,
    iso,
    leads_to,
    level,
    line,
    ribbon,
    time_axis,
    upright,
)
from glucoscope.figures.trace import trace_figure
from glucoscope.forecast.backtest import Result
from glucoscope.forecast.ladder import BASELINE, DEFAULT, LADDER
from glucoscope.forecast.models.prophet_curve import DAILY, TREND, WEEKLY
from glucoscope.forecast.replay import Moment
from glucoscope.model.arrays import Array
from glucoscope.model.period import DAY, Period

_OTHERS = [model.name for model in LADDER if model not in (BASELINE, DEFAULT)]
MODEL_COLOURS = {DEFAULT.name: VERY_HIGH, BASELINE.name: MUTED} | dict(
    zip(_OTHERS, (*SERIES[6:9], *SERIES[2:6], SERIES[10]), strict=True)
)
MODEL_SYMBOLS = dict(zip((model.name for model in LADDER), SYMBOLS, strict=False))

_PART_COLOURS = {"Momentum": GLUCOSE, "Insulin": BOLUS, "Carbs": CARBS, "Time of day": SLOW}


def replay_figure(moment: Moment, results: Sequence[Result], banded: str, look: Look) -> Figure:
    """Every chosen model has its line, and the one called `banded` its bands too, since overlapping bands hide all."""
    over, highest = [], 0.0
    time = iso(np.r_[moment.time.to_datetime64().astype("datetime64[s]"), moment.due])
    for result in sorted(results, key=lambda result: result.name != banded):
        colour, path = MODEL_COLOURS[result.name], np.r_[moment.mgdl, result.mgdl[moment.place]]
        bands = np.column_stack([np.full(4, moment.mgdl), result.bands(moment.place)])
        if result.name == banded:
            over += band_ribbons(time, bands, colour, look)
        highest = max(highest, path.max(), bands.max() * (result.name == banded))
        text = [
            f"80%: {look.unit.number(a)}–{look.unit.number(b)}, 95%: {look.unit.number(c)}–{look.unit.number(d)}"
            for a, b, c, d in bands.T
        ]
        style = {"mode": "lines+markers", "marker": {"size": 6, "symbol": MODEL_SYMBOLS[result.name]}, "text": text}
        over.append(
            line(
                time,
                look.values(path),
                colour,
                result.label,
                2,
                "dash",
                hover=f"{result.label}: {look.hover()}<br>%{{text}}",
                **style,
            )
        )
    record, window = moment.task.record, moment.window
    drawn = _clickable(
        trace_figure(record, window, look, over, lanes(record, window, look), zooms=False, reaching=highest), moment
    )
    drawn["data"][0]["name"] = "What happened"
    return drawn


def test_part(moment: Moment, period: Period, look: Look) -> Figure:
    drawn = _clickable(trace_figure(moment.task.record, period, look, height=130), moment)
    drawn["layout"] |= {"showlegend": False, "hovermode": "x"}
    drawn["data"] = drawn["data"][:1]
    return drawn


def parts_figure(moment: Moment, result: Result, look: Look) -> Figure:
    horizons = [f"{horizon} min" for horizon in moment.task.horizons_min]
    hover = f"%{{x}}: {look.hover()}"
    traces = [
        bars(horizons, look.values(part[moment.place]), _PART_COLOURS[name], name, hover=f"{name}, {hover}")
        for name, part in result.parts.items()
    ]
    total = sum(part[moment.place] for part in result.parts.values())
    traces.append(dots(horizons, look.values(total), METER, "Together", 10, "diamond", hover=f"Together, {hover}"))
    return figure(
        traces,
        barmode="relative",
        yaxis=axis(f"Change, {look.unit}"),
        shapes=[level(0, dash="solid")],
        height=290 if look.narrow else 440,
    )


def day_ahead_figure(moment: Moment, time: Array, mgdl: Array, bands: Array, colour: str, look: Look) -> Figure:
    over = [
        *band_ribbons(iso(time), bands, colour, look),
        line(time, look.values(mgdl), colour, "Prophet", 2.5, "dash", hover=look.hover()),
    ]
    day = Period(moment.time, moment.time + DAY)
    drawn = trace_figure(moment.task.record, day, look, over, height=290, zooms=False, reaching=np.nanmax(bands))
    drawn["layout"]["xaxis"]["nticks"] = 4 if look.narrow else 5
    return drawn


def components_figure(result: Result, look: Look) -> Figure:
    (trend_time, trend), (day_min, daily), (week_min, weekly) = (result.curves[name] for name in (TREND, DAILY, WEEKLY))
    days = {
        "tickvals": [day + 0.5 for day in range(7)],
        "ticktext": ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"],
        "tickangle": 0,
    }
    curves = (
        (TREND, trend_time, trend, time_axis(nticks=5)),
        (DAILY, day_min / 60, daily, day_axis(6)),
        (WEEKLY, week_min[::4] / 1440, weekly[::4], days),
    )
    colour = MODEL_COLOURS[result.name]
    panels = [
        SmallPanel(f"<b>{name}</b>, {look.unit}", [line(x, look.values(y), colour, hover=look.hover())], xaxis=xaxis)
        for name, x, y, xaxis in curves
    ]
    drawn = small_multiples(panels, 1 if look.narrow else 3, 110 if look.narrow else 230, {})
    for name in ("2", "3"):  # each component has its own scale
        drawn["layout"][f"yaxis{name}"]["showticklabels"] = True
        drawn["layout"][f"xaxis{name}"]["domain"][0] += 0 if look.narrow else 0.02
    return drawn


def band_ribbons(time: list[str | None], bands: Array, colour: str, look: Look) -> list[Trace]:
    low80, high80, low95, high95 = look.values(bands)
    return [
        ribbon(time, low95, high95, faded(colour, 0.17), "95% band"),
        ribbon(time, low80, high80, faded(colour, 0.27), "80% band"),
    ]


def _clickable(drawn: Figure, moment: Moment) -> Figure:
    for trace in drawn["data"]:
        trace.pop("customdata", None)
    drawn["layout"]["shapes"].append(upright(moment.time.isoformat(), VERY_HIGH, "solid"))
    drawn["layout"]["meta"] = leads_to("at")
    return drawn
