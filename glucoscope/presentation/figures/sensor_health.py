"""Sensor health, and unusual stretches by day."""

from collections.abc import Sequence

import numpy as np

from glucoscope.core.arrays import minute_of_day, thin
from glucoscope.core.language.dates import day_label
from glucoscope.core.language.numbers import format_number
from glucoscope.presentation.figures.downsample import broken, outline
from glucoscope.presentation.figures.multiples import SmallPanel, small_multiples
from glucoscope.presentation.figures.plot_locale import plot_date
from glucoscope.presentation.figures.theme import (
    Colour,
    Figure,
    Look,
    axis,
    bars,
    box,
    dots,
    faded,
    figure,
    iso,
    leads_to,
    level,
    line,
)
from glucoscope.presentation.messages.quality.sensor import hour_spans
from glucoscope.presentation.messages.translation import _
from glucoscope.review.quality.sensor_health import Agreement, RawSignal, Roughness
from glucoscope.review.quality.unusual_days import UnusualDay

HEALTH_PX = 250

_DAY_PX = 110
_HOUR_TICKS = [6, 18]
_MOST_PAIRS = 1000
_MOST_SIGNAL_POINTS = 800
_MOST_DAY_POINTS = 288
_MOST_UNUSUAL = 100
_FEWEST_FOR_A_LINE = 20


def bland_altman(agreement: Agreement, look: Look, difference_title: str) -> Figure:
    shown = thin(len(agreement.time), _MOST_PAIRS)
    pairs = dots(
        look.values(agreement.level[shown]),
        look.values(agreement.difference[shown]),
        faded(Colour.METER, 0.7),
        size=7,
        customdata=iso(agreement.time[shown]),
        hover=f"{look.hover()}<br>%{{customdata|{plot_date()}, {look.clock_format}}}",
    )
    limits = [level(look.values(limit)) for limit in agreement.limits]
    return figure(
        [pairs],
        xaxis=axis(_("Mean of the two, {unit}", unit=look.unit)),
        yaxis=axis(difference_title),
        shapes=[level(look.values(agreement.bias), dash="solid"), *limits],
        meta=leads_to("around", "flagged"),
        height=HEALTH_PX,
    )


def roughness_bars(roughness: Roughness) -> Figure:
    spans = hour_spans(roughness)
    hover = _("{hours}: {times} times as uneven as usual", hours="%{x}", times="%{y:.2f}")
    traces = [
        bars(spans, roughness.since, Colour.GLUCOSE, _("After a gap"), hover=hover),
        bars(spans, roughness.until, Colour.MUTED, _("Before a gap"), hover=hover),
    ]
    return figure(traces, yaxis=axis(_("Times as uneven as usual")), shapes=[level(1)], height=HEALTH_PX)


def raw_signal_line(signal: RawSignal, look: Look) -> Figure:
    drawn = outline(signal.isig, signal.segment, _MOST_SIGNAL_POINTS)
    time = broken(signal.time, drawn)
    isig = broken(signal.isig, drawn)
    return figure(
        [line(time, isig, Colour.SLOW, width=1.1, hover=_("{signal} nA", signal="%{y:.1f}") + "<br>%{x}")],
        xaxis=look.time_axis(nticks=5),
        yaxis=axis(_("ISIG, nA")),
        meta=leads_to("around", "flagged"),
        height=HEALTH_PX,
    )


def day_panels(days: Sequence[UnusualDay], look: Look) -> Figure:
    panels = [_day_panel(day, look) for day in days]
    highest = max(day.readings.mgdl.max() for day in days)
    columns = 2 if look.narrow else 4
    return small_multiples(panels, columns, _DAY_PX, look.glucose_axis(highest), meta=leads_to("around", "flagged"))


def _day_panel(day: UnusualDay, look: Look) -> SmallPanel:
    readings = day.readings
    hours = minute_of_day(readings.time) / 60
    drawn = outline(readings.mgdl, readings.segment, _MOST_DAY_POINTS)
    curve = line(broken(hours, drawn).round(2), look.values(broken(readings.mgdl, drawn)), Colour.GLUCOSE, width=1.4)
    if len(readings) < _FEWEST_FOR_A_LINE:
        curve["mode"] = "markers"

    unusual = np.flatnonzero(day.is_unusual)
    shown = unusual[thin(len(unusual), _MOST_UNUSUAL)]
    marks = dots(
        hours[shown],
        look.values(readings.mgdl[shown]),
        Colour.BOLUS,
        _("Unusual for the day"),
        size=5,
        customdata=iso(readings.time[shown]),
        hover=look.hover(),
    )
    band = box(0, 24, look.values(day.lower), look.values(day.upper), faded(Colour.MUTED, 0.16))
    return SmallPanel(
        f"<b>{day_label(day.day)}</b> · {format_number(day.share, '.0%')}",
        [curve, marks],
        [band, level(look.values(day.median))],
        look.day_axis() | {"tickvals": _HOUR_TICKS, "ticktext": [look.notation.hour(hour) for hour in _HOUR_TICKS]},
    )
