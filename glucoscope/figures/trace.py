"""Glucose over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.analysis.soundness import NOTABLE_SHARE, interleaved
from glucoscope.figures.downsample import MOST_POINTS, broken, extremes, outline, visible_segments
from glucoscope.figures.lanes import Lanes, lanes
from glucoscope.figures.theme import (
    BOLUS,
    GLUCOSE,
    LOW,
    METER,
    SLOW,
    VERY_HIGH,
    Figure,
    Look,
    Trace,
    dots,
    faded,
    figure,
    line,
    ribbon,
    strokes,
    time_axis,
)
from glucoscope.model.arrays import Array
from glucoscope.model.period import Period
from glucoscope.model.readings import Readings
from glucoscope.model.record import Record
from glucoscope.review import Review

OVERLAYS = {"daily": "Daily mean", "weekly": "Weekly mean", "sd": "Daily SD"}
FINGERSTICK_DAYS = 120  # over more, they would bury the sensor's line

_LANE_PX, _AXIS_PX = 34, 76
_FEW_POINTS = 150
_MOST_LONE_READINGS = 100
_MOST_OVERLAID = 400


def trace_figure(
    record: Record,
    period: Period,
    look: Look,
    over: Sequence[Trace] = (),
    lanes: Lanes | None = None,
    height: int = 340,
    zooms: bool = True,
    reaching: float = 100,
) -> Figure:
    """Dragging across it zooms, which the page turns into a new period. Each point's customdata is its row."""
    sensor, meter, zooms = record.sensor.within(period), record.meter.within(period), zooms and not look.narrow
    highest = max(each.mgdl.max(initial=reaching) for each in (sensor, meter))
    lowest = min(each.mgdl.min(initial=reaching) for each in (sensor, meter))
    tall = height > 250
    edges = [period.start.isoformat(), period.end.isoformat()]
    layout: dict[str, Any] = {
        "xaxis": time_axis(range=edges, fixedrange=not zooms, nticks=4 if look.narrow else 12),
        "yaxis": look.glucose_axis(highest, lowest, tall),
        "shapes": [look.target_band()],
        "dragmode": "zoom" if zooms else False,
        "height": height,
    }
    if lanes and lanes.names:
        count = len(lanes.names)
        share = count * _LANE_PX / (height - _AXIS_PX + count * _LANE_PX)
        layout["height"] = height + count * _LANE_PX
        layout["yaxis"]["domain"] = [share + 0.01, 1]
        layout["xaxis"]["anchor"] = "y2"
        names = [name.replace("-acting", "") if look.narrow else name for name in lanes.names]
        ticks = {"tickvals": list(range(count)), "ticktext": names, "showgrid": False}
        layout["yaxis2"] = {"domain": [0, share], "range": [count - 0.65, -0.75]} | ticks
    width, small = 2 if period.days <= 3 else 1.1, look.narrow or not tall
    traces, shapes = _sensor_marks(sensor, width, small, look) if len(sensor) else ([], [])
    layout["shapes"] += shapes
    if len(meter) and (record.is_log or period.days <= FINGERSTICK_DAYS):
        traces += _meter_traces(meter, record.is_log, look)
    traces += [*over, *(lanes.traces if lanes else ())]
    entries = sum(trace["showlegend"] for trace in traces)
    if entries <= 3:  # margins that Plotly has to find make it draw everything twice
        widest = max(map(len, layout.get("yaxis2", {}).get("ticktext", [""])))
        layout["margin"] = {"autoexpand": False, "l": max(54, 7 * widest + 6), "r": 18, "t": 38 if tall else 4, "b": 40}
        layout["showlegend"] = tall
    elif look.narrow:
        layout["legend"] = {"font": {"size": 10}, "entrywidthmode": "fraction", "entrywidth": 0.5, "maxheight": 0.5}
        layout["height"] += 10 * entries * tall
    return figure(traces, **layout)


def _sensor_marks(sensor: Readings, width: float, small: bool, look: Look) -> tuple[list[Trace], list[dict[str, Any]]]:
    """Traces and shapes. Lines wherever they will do: every marker is an element of its own, and slows the browser."""
    most = MOST_POINTS // (2 if small or len(sensor) > 30 * MOST_POINTS else 1)  # so many show only as a range
    drawn = outline(sensor.mgdl, visible_segments(sensor.elapsed_min, sensor.segment), most)
    time, mgdl = broken(sensor.time, drawn), broken(sensor.mgdl, drawn)
    hover = f"{look.hover()}<br>%{{x}}"
    curve = line(time, look.values(mgdl), GLUCOSE, "Sensor", width, customdata=sensor.row[drawn].tolist(), hover=hover)
    if len(sensor) < 20 * MOST_POINTS and interleaved(sensor).mean() > NOTABLE_SHARE:
        return [curve | {"mode": "markers", "marker": {"size": 3}}], []  # a line would join two traces into one
    if len(sensor) < _FEW_POINTS:
        curve |= {"mode": "lines+markers", "marker": {"size": 4}}
    alone = (drawn >= 0) & (np.r_[-1, drawn[:-1]] < 0) & (np.r_[drawn[1:], -1] < 0)
    lone = reading_dots(sensor.take(drawn[alone]), look, GLUCOSE, "Sensor", 3, _MOST_LONE_READINGS, showlegend=False)
    traces = [curve, lone] if alone.any() else [curve]
    time, mgdl, starts = _lows(time, mgdl, look.target.low)
    if not len(time):
        return traces, []
    key = line([None], [None], LOW, "Low", width + 1.6)
    return [*traces, key], [strokes(time, look.values(mgdl), starts, LOW, width + 1.6)]


def _lows(time: Array, mgdl: Array, limit: float) -> tuple[Array, Array, Array]:
    """The part of the line under the limit, from where it goes in to where it comes out; and each piece's start."""
    low = mgdl < limit
    before = np.flatnonzero((low[:-1] != low[1:]) & np.isfinite(mgdl[:-1] + mgdl[1:]))
    share = (limit - mgdl[before]) / (mgdl[before + 1] - mgdl[before])
    time = np.insert(time, before + 1, time[before] + (time[before + 1] - time[before]) * share)
    mgdl, kept = np.insert(mgdl, before + 1, limit), np.insert(low, before + 1, True)
    return time[kept], mgdl[kept], (kept & ~np.r_[False, kept[:-1]])[kept]


def _meter_traces(meter: Readings, is_log: bool, look: Look) -> list[Trace]:
    size = 7 if len(meter) < _FEW_POINTS else 5
    if not is_log:
        return [reading_dots(meter, look, METER, "Fingerstick", size, MOST_POINTS // 4, "diamond")]
    low = meter.mgdl < look.target.low
    return [
        reading_dots(meter.take(~low), look, GLUCOSE, "Fingerstick", size, MOST_POINTS // 2, "diamond"),
        reading_dots(meter.take(low), look, LOW, "Low", size + 1, MOST_POINTS // 4, "triangle-down"),
    ]


def reading_dots(
    readings: Readings, look: Look, colour: str, name: str, size: float, most: int, symbol: str = "circle", **more: Any
) -> Trace:
    shown = readings.take(extremes(readings.mgdl, most))
    more = {"hover": f"{name}: {look.hover()}<br>%{{x}}", "customdata": shown.row.tolist()} | more
    return dots(shown.time, look.values(shown.mgdl), colour, name if len(shown) else "", size, symbol, **more)


def selected_dots(readings: Readings, look: Look) -> Trace:
    return reading_dots(readings, look, VERY_HIGH, "Selected", 6, MOST_POINTS // 2)


def overlays(days: pd.DataFrame, weeks: pd.DataFrame, chosen: Sequence[str], look: Look) -> list[Trace]:
    """Each mean is a level stroke across its own day or week, so days with no readings stay empty."""
    traces = []
    if "sd" in chosen:
        time, (mean, sd) = _strokes(days, 1, "mean", "sd")
        traces.append(
            ribbon(time, look.values(mean - sd), look.values(mean + sd), faded(BOLUS, 0.2), "Daily mean ± SD")
        )
    for key, table, length, colour in (("daily", days, 1, BOLUS), ("weekly", weeks, 7, SLOW)):
        if key in chosen:
            time, (mean,) = _strokes(table, length, "mean")
            traces.append(
                line(time, look.values(mean), colour, OVERLAYS[key], 3, hover=f"{OVERLAYS[key]}: {look.hover()}")
            )
    return traces


def _strokes(table: pd.DataFrame, days: int, *names: str) -> tuple[list[str], list[Array]]:
    table = table.iloc[:: 1 + len(table) // _MOST_OVERLAID]
    start = table.index.to_numpy().astype("datetime64[D]")
    time = np.datetime_as_string(np.column_stack([start, start + days, start + days]).ravel()).tolist()
    return time, [(table[name].to_numpy()[:, None] * np.array([1, 1, np.nan])).ravel() for name in names]


def trace_plot(
    review: Review,
    look: Look,
    *,
    over: Sequence[Trace] = (),
    with_lanes: bool = True,
    height: int = 340,
    zooms: bool = True,
    reaching: float = 100,
) -> Figure:
    below = lanes(review.record, review.period, look) if with_lanes else None
    return trace_figure(review.record, review.period, look, over, below, height, zooms, reaching)
