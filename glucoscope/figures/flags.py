"""Flags on the trace, sensor health, and unusual stretches by day."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from glucoscope.figures.downsample import broken, outline
from glucoscope.figures.multiples import SmallPanel, small_multiples
from glucoscope.figures.theme import (
    BOLUS,
    CARBS,
    GLUCOSE,
    HIGH,
    METER,
    MUTED,
    SLOW,
    VERY_HIGH,
    VERY_LOW,
    Figure,
    Look,
    Trace,
    axis,
    bars,
    box,
    day_axis,
    dots,
    faded,
    figure,
    iso,
    leads_to,
    level,
    line,
    time_axis,
    upright,
)
from glucoscope.figures.trace import trace_figure
from glucoscope.model.arrays import Array, minute_of_day, thin
from glucoscope.model.period import Period, Stretch, day_label, inside_any
from glucoscope.model.record import Record
from glucoscope.quality.old.flags import REASONS
from glucoscope.quality.old.sensor_health import Agreement
from glucoscope.quality.old.unusual_days import UnusualDay

_MARKS = {
    "spike": (VERY_HIGH, "triangle-up"),
    "compression": (BOLUS, "triangle-down"),
    "stuck": (SLOW, "square"),
    "noise": (CARBS, "x"),
    "after_gap": (MUTED, "triangle-right"),
    "at_limit": (VERY_LOW, "bowtie"),
    "meter_disagrees": (METER, "star"),
    "two_traces": (VERY_LOW, "hourglass"),
    "clock_change": (MUTED, "hexagon"),
    "implausible_dose": (BOLUS, "star"),
    "implausible_meal": (CARBS, "star"),
}
_MOST_MARKS, _MOST_SHADES = 120, 40


def flagged_trace(
    record: Record,
    period: Period,
    flags: pd.DataFrame,
    excluded: Sequence[Stretch],
    chosen: pd.Timestamp | None,
    look: Look,
    close_up: bool = False,
) -> Figure:
    # A dose or a clock change has no glucose value, so its mark stands above all readings, on a line of its own.
    events = flags[flags["first"] < 0].head(_MOST_SHADES)
    top = 1.1 * record.glucose.within(period).mgdl.max(initial=240) if len(events) else 100
    over = [*_excluded_rings(record, period, excluded, look), *_marks(flags, top, look)]
    drawn = trace_figure(record, period, look, over, height=220 if close_up else 340, zooms=not close_up, reaching=top)
    layout = drawn["layout"]
    for flag in flags[flags.length_min > period.days * 4].nlargest(_MOST_SHADES, "length_min").itertuples():
        shade = faded(_MARKS[flag.reason][0], 0.16)
        layout["shapes"].append(box(flag.start.isoformat(), flag.end.isoformat(), 0, 1, shade, yref="y domain"))
    layout["shapes"] += [upright(time.isoformat(), layer="below") for time in events.time]
    if chosen is not None:
        layout["shapes"].append(upright(chosen.isoformat(), VERY_HIGH, "solid", layer="below"))
    if close_up:
        layout["showlegend"], layout["xaxis"]["nticks"] = False, 5
    layout["meta"] = leads_to("point")
    return drawn


def _marks(flags: pd.DataFrame, top: float, look: Look) -> Iterator[Trace]:
    for reason, (colour, symbol) in _MARKS.items():
        own, name = flags[flags.reason == reason], REASONS[reason].label
        if len(own := own.iloc[thin(len(own), _MOST_MARKS)]):
            heights = look.values(np.where(own["first"] >= 0, own.value, top))
            marks = dots(own.time, heights, colour, name, 9 if look.narrow else 12, symbol, hover=f"{name}<br>%{{x}}")
            yield marks | {"customdata": own.row.tolist()}


def _excluded_rings(record: Record, period: Period, excluded: Sequence[Stretch], look: Look) -> Iterator[Trace]:
    if shown := [each for each in excluded if not each.kind and each.end > period.start and each.start < period.end]:
        readings = record.glucose.within(period)
        gone = readings.take(inside_any(shown, readings.time))
        gone = gone.take(thin(len(gone), 3 * _MOST_MARKS))
        ring = {"symbol": "circle-open", "size": 8, "color": MUTED}
        yield dots(gone.time, look.values(gone.mgdl), MUTED, "Excluded", marker=ring)


def bland_altman(found: Agreement, look: Look) -> Figure:
    shown = thin(len(found.time), 1000)
    mean, difference = (
        look.values((found.sensor + found.meter)[shown] / 2),
        look.values((found.sensor - found.meter)[shown]),
    )
    points = dots(
        mean,
        difference,
        faded(METER, 0.7),
        size=7,
        customdata=iso(found.time[shown]),
        hover=f"{look.hover()}<br>%{{customdata|%a %-d %b, %H:%M}}",
    )
    lines = [
        level(look.values(value), dash=dash) for value, dash in zip(found.limits, ("dot", "solid", "dot"), strict=True)
    ]
    return figure(
        [points],
        xaxis=axis(f"Mean of the two, {look.unit}"),
        yaxis=axis("Sensor − meter"),
        shapes=lines,
        meta=leads_to("around", "flagged"),
        height=250,
    )


def roughness_bars(table: pd.DataFrame) -> Figure:
    sides = (("since", "Since a gap", GLUCOSE), ("until", "Until a gap", HIGH))
    traces = [
        bars(table.index.tolist(), table[key], colour, name, hover="%{x}: %{y:.2f} times the usual")
        for key, name, colour in sides
    ]
    return figure(traces, yaxis=axis("Times the usual"), shapes=[level(1)], height=250)


def raw_signal_line(time: Array, isig: Array, segment: Array) -> Figure:
    drawn = outline(isig, segment, 800)
    trace = line(broken(time, drawn), broken(isig, drawn), SLOW, width=1.1, hover="%{y:.1f} nA<br>%{x}")
    return figure(
        [trace], xaxis=time_axis(nticks=5), yaxis=axis("ISIG, nA"), meta=leads_to("around", "flagged"), height=250
    )


def day_panels(days: Sequence[UnusualDay], look: Look) -> Figure:
    panels = []
    for day in days:
        readings, hours = day.readings, minute_of_day(day.readings.time) / 60
        drawn, unusual = outline(readings.mgdl, readings.segment, 288), np.flatnonzero(day.unusual)
        unusual = unusual[thin(len(unusual), 100)]
        sparse = {"mode": "markers"} if len(readings) < 20 else {}
        traces = [
            line(
                broken(hours, drawn).round(2), look.values(broken(readings.mgdl, drawn)), GLUCOSE, width=1.4, **sparse
            ),
            dots(
                hours[unusual],
                look.values(readings.mgdl[unusual]),
                BOLUS,
                "Unusual for the day",
                5,
                customdata=iso(readings.time[unusual]),
                hover=look.hover(),
            ),
        ]
        band = box(0, 24, look.values(day.lower), look.values(day.upper), faded(MUTED, 0.16))
        title = f"<b>{day_label(pd.Timestamp(day.day))}</b> · {day.unusual.mean():.0%}"
        panels.append(
            SmallPanel(
                title,
                traces,
                [band, level(look.values(day.median))],
                day_axis(6, tickvals=[6, 12, 18], ticktext=["06", "12", "18"]),
            )
        )
    highest = max(day.readings.mgdl.max() for day in days)
    return small_multiples(
        panels, 2 if look.narrow else 4, 110, look.glucose_axis(highest), meta=leads_to("around", "flagged")
    )
