"""The long view, days laid over each other, and the map of day by hour."""

from collections.abc import Sequence

import numpy as np

from glucoscope.core.arrays import minute_of_day
from glucoscope.core.language.dates import DateStyle, day_label, format_date
from glucoscope.core.language.numbers import symbols
from glucoscope.core.limits import SENSOR_CEILING, SENSOR_FLOOR, VERY_HIGH, VERY_LOW
from glucoscope.core.period import DAY, Period
from glucoscope.presentation.figures.downsample import broken, outline
from glucoscope.presentation.figures.plot_locale import plot_date
from glucoscope.presentation.figures.theme import (
    BAND_COLOURS,
    Axis,
    Colour,
    Figure,
    Look,
    Trace,
    axis,
    bars,
    box,
    faded,
    figure,
    leads_to,
    line,
)
from glucoscope.presentation.messages.amounts import insulin, insulin_unit
from glucoscope.presentation.messages.review.notation import labelled, percent
from glucoscope.presentation.messages.review.ranges import BAND_NAMES
from glucoscope.presentation.messages.review.trends import summary_heading
from glucoscope.presentation.messages.translation import _
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.glucose.trends import HourMap, PeriodSummary
from glucoscope.review.results import DayReview

_BANDS_PX = 200
_ROW_PX = 74
_GAP_PX = 22
_MARGINS_PX = 80
_BAR_FILL = 0.85
_FEWEST_BARS = 8
_GREYS = tuple(faded(Colour.MUTED, opacity) for opacity in (1, 0.8, 0.35, 0.6, 0.8))
_POINTS_A_DAY = 288
_HAIR_MGDL = 0.01


def long_view(summaries: Sequence[PeriodSummary], step: Step, marked: Period, look: Look) -> Figure:
    """Each bar's customdata is its start and its end."""
    middles = [
        (summary.period.start + (summary.period.end - summary.period.start) / 2).isoformat() for summary in summaries
    ]
    shared: Trace = {
        "width": [
            _BAR_FILL * (summary.period.end - summary.period.start).total_seconds() * 1000 for summary in summaries
        ],
        "customdata": [f"{summary.period.start.isoformat()}/{summary.period.end.isoformat()}" for summary in summaries],
    }
    headings = [summary_heading(summary, step) for summary in summaries]

    def column(heights: Sequence[float | None], colour: str, grey: str, tips: list[str], yaxis: str) -> Trace:
        colours = [grey if summary.is_thin else colour for summary in summaries]
        hovertext = [f"{heading}<br>{tip}" for heading, tip in zip(headings, tips, strict=True)]
        return bars(middles, heights, colours, hovertext=hovertext, hover="%{hovertext}", yaxis=yaxis, **shared)

    traces = []
    for band in Band:
        tips = [labelled(_(BAND_NAMES[band]), percent(summary.shares, band)) for summary in summaries]
        shares = [round(summary.shares.exact(band), 2) for summary in summaries]
        traces.append(column(shares, BAND_COLOURS[band], _GREYS[band], tips, "y"))
        traces.append(bars([None], [None], BAND_COLOURS[band], _(BAND_NAMES[band])))  # only for the legend

    grey = _GREYS[Band.IN_RANGE]
    means = look.values([summary.mean_mgdl for summary in summaries])
    lows = [summary.lows for summary in summaries]
    rows = [
        (
            _("Average<br>{unit}", unit=look.unit),
            means,
            Colour.GLUCOSE,
            [look.unit.format(summary.mean_mgdl) for summary in summaries],
        ),
        (_("Lows"), lows, Colour.LOW, [_("Lows: {lows}", lows=number) for number in lows]),
    ]
    doses = [summary.dose for summary in summaries]
    if any(doses):
        rows.append(
            (
                _("Insulin<br>{unit} a day", unit=insulin_unit()),
                doses,
                Colour.BOLUS,
                [_("{dose} a day", dose=insulin(dose, ".1f")) if dose else "" for dose in doses],
            )
        )

    plot_px = _BANDS_PX + len(rows) * (_ROW_PX + _GAP_PX)
    layout = {
        "yaxis": axis(_("Percent"), ticksuffix=symbols().percent, range=[0, 100], domain=[1 - _BANDS_PX / plot_px, 1])
    }
    for number, (title, heights, colour, tips) in enumerate(rows, start=2):
        bottom_px = (len(rows) + 1 - number) * (_ROW_PX + _GAP_PX)
        domain = [bottom_px / plot_px, (bottom_px + _ROW_PX) / plot_px]
        layout[f"yaxis{number}"] = axis(title, domain=domain, nticks=3, rangemode="nonnegative", tickformat="~g")
        traces.append(column(heights, colour, grey, tips, f"y{number}"))
    return figure(
        traces,
        xaxis=_date_axis(summaries, step, look) | {"anchor": f"y{len(rows) + 1}"},
        shapes=[box(marked.start.isoformat(), marked.end.isoformat(), 0, 1, faded(Colour.GLUCOSE, 0.1), yref="paper")],
        barmode="stack",
        legend={"traceorder": "normal"},
        meta=leads_to("between"),
        height=plot_px + _MARGINS_PX,
        **layout,
    )


def _date_axis(summaries: Sequence[PeriodSummary], step: Step, look: Look) -> Axis:
    """Always room for several, so that a short record does not get a few huge bars."""
    start = summaries[0].period.start
    end = max(summaries[-1].period.end, start + _FEWEST_BARS * step.about_days * DAY)
    drawn = look.time_axis(range=[start.isoformat(), end.isoformat()], showgrid=False, nticks=5 if look.narrow else 14)
    if step is Step.DAY:
        named = summaries[:: 1 + len(summaries) // drawn["nticks"]]
        drawn["tickvals"] = [(summary.period.start + DAY / 2).isoformat() for summary in named]
        drawn["ticktext"] = [format_date(summary.period.start, DateStyle.DAY_MONTH) for summary in named]
    return drawn


def overlaid_days(days: Sequence[DayReview], look: Look) -> Figure:
    traces = []
    for number, day in enumerate(days, start=1):
        readings = day.readings
        drawn = outline(readings.mgdl, readings.segment, _POINTS_A_DAY)
        is_latest = number == len(days)
        opacity = 1 if is_latest else round(0.2 + 0.45 * number / len(days), 2)
        trace = line(
            broken(minute_of_day(readings.time) / 60, drawn).round(2),
            look.values(broken(readings.mgdl, drawn)),
            faded(Colour.GLUCOSE, opacity),
            width=2.4 if is_latest else 1.3,
            hover=f"{day_label(day.date)}: {look.hover()}",
            customdata=[f"{day.date:%Y-%m-%d}"] * len(drawn),
        )
        traces.append(trace)
    highest = max(day.readings.mgdl.max() for day in days)
    return figure(
        traces,
        xaxis=look.day_axis(),
        yaxis=look.glucose_axis(highest),
        shapes=[look.target_band()],
        meta=leads_to("day"),
        height=340,
    )


def hour_heat(hours: HourMap, look: Look) -> Figure:
    """Dates run across, so a click's x is its day."""
    limits = [VERY_LOW, look.target.low, look.target.high, VERY_HIGH]
    heat = {
        "type": "heatmap",
        "x": np.datetime_as_string(hours.dates).tolist(),
        "y": [hour + 0.5 for hour in range(24)],
        "z": hours.mgdl.T.round(2).tolist(),
        "text": [[look.unit.number(mgdl) for mgdl in row] for row in hours.mgdl.T.tolist()],
        "zmin": SENSOR_FLOOR,
        "zmax": SENSOR_CEILING,
        "colorscale": _band_scale(limits),
        "colorbar": {
            "tickvals": limits[1:],
            "ticktext": [look.unit.number(limit) for limit in limits[1:]],
            "thickness": 10,
            "outlinewidth": 0,
        },
        "hoverongaps": False,
        "hovertemplate": f"%{{x|{plot_date()}}}: %{{text}} {look.unit}<extra></extra>",
    }
    xaxis = look.time_axis(
        tickformatstops=[], tickformat=plot_date(DateStyle.DAY_MONTH), showgrid=False, nticks=4 if look.narrow else 8
    )
    yaxis = look.day_axis(6, range=[24, 0], showgrid=False)
    return figure([heat], xaxis=xaxis, yaxis=yaxis, meta=leads_to("day"), height=340)


def _band_scale(limits: list[float]) -> list[tuple[float, str]]:
    """Each band keeps its own colour, and both ends of the range are in range."""
    very_low, low, high, very_high = limits
    edges = [SENSOR_FLOOR, very_low - _HAIR_MGDL, low - _HAIR_MGDL, high + _HAIR_MGDL, very_high + _HAIR_MGDL]
    places = (np.r_[edges, SENSOR_CEILING] - SENSOR_FLOOR) / (SENSOR_CEILING - SENSOR_FLOOR)
    colours: list[str] = [*BAND_COLOURS]
    colours[Band.IN_RANGE] = faded(Colour.IN_RANGE, 0.3)  # so that the rest stands out
    return [(float(places[band + end]), colours[band]) for band in Band for end in (0, 1)]
