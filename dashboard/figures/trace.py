"""Glucose over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from dashboard.analysis.quality import interleaved
from dashboard.domain.arrays import Array, runs
from dashboard.domain.period import Period
from dashboard.domain.readings import Readings
from dashboard.domain.record import Record
from dashboard.figures.downsample import MOST_POINTS, broken, extremes, outline
from dashboard.figures.lanes import Lanes
from dashboard.figures.theme import (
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
    time_axis,
)

OVERLAYS = {"daily": "Daily mean", "weekly": "Weekly mean", "sd": "Daily SD"}

_LANE_PX, _AXIS_PX = 34, 76
_FEW_POINTS = 150
_ALL_FINGERSTICKS, _MOST_BESIDE_A_LINE = 300, 100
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
    values = np.r_[sensor.mgdl, meter.mgdl, reaching]
    edges = [period.start.isoformat(), period.end.isoformat()]
    layout: dict[str, Any] = {
        "xaxis": time_axis(range=edges, fixedrange=not zooms, nticks=4 if look.narrow else 12),
        "yaxis": look.glucose_axis(values.max(), values.min(), tall=height > 250),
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
    traces = _sensor_traces(sensor, 2 if period.days <= 3 else 1.1, look) if len(sensor) else []
    traces += _meter_traces(meter, record.is_log, look) if len(meter) else []
    traces += [*over, *(lanes.traces if lanes else ())]
    if look.narrow and (entries := sum(trace["showlegend"] for trace in traces)) > 3:
        layout["legend"] = {"font": {"size": 10}, "entrywidthmode": "fraction", "entrywidth": 0.5, "maxheight": 0.5}
        layout["height"] += 10 * entries * (height > 250)
    return figure(traces, **layout)


def _sensor_traces(sensor: Readings, width: float, look: Look) -> list[Trace]:
    """Lines wherever they will do: every marker is an element of its own, and slows the browser."""
    drawn = outline(sensor.mgdl, sensor.segment, MOST_POINTS // (2 if look.narrow else 1))
    time, mgdl = broken(sensor.time, drawn), broken(sensor.mgdl, drawn)
    hover = f"{look.hover()}<br>%{{x}}"
    curve = line(time, look.values(mgdl), GLUCOSE, "Sensor", width, customdata=sensor.row[drawn].tolist(), hover=hover)
    if len(sensor) < 20 * MOST_POINTS and interleaved(sensor).mean() > 0.05:
        return [curve | {"mode": "markers", "marker": {"size": 3}}]  # a line would join two traces into one
    if len(sensor) < _FEW_POINTS:
        curve |= {"mode": "lines+markers", "marker": {"size": 4}}
    alone = (drawn >= 0) & (np.r_[-1, drawn[:-1]] < 0) & (np.r_[drawn[1:], -1] < 0)
    lone = reading_dots(sensor.take(drawn[alone]), look, GLUCOSE, "Sensor", 3, _MOST_BESIDE_A_LINE, showlegend=False)
    return [curve, *[lone] * bool(alone.any()), *_lows(time, mgdl, width, look)]


def _lows(time: Array, mgdl: Array, width: float, look: Look) -> list[Trace]:
    """The part of the line under the range, from where it goes in to where it comes out."""
    points: list[tuple[np.datetime64, float]] = []
    limit = look.target.low

    def crossing(inside: int, outside: int) -> list[tuple[np.datetime64, float]]:
        if not (0 <= outside < len(mgdl) and np.isfinite(mgdl[outside])):
            return []
        share = (limit - mgdl[inside]) / (mgdl[outside] - mgdl[inside])
        return [(time[inside] + (time[outside] - time[inside]) * share, limit)]

    for start, stop in zip(*runs(mgdl < limit), strict=True):
        inside = zip(time[start:stop], mgdl[start:stop], strict=True)
        points += [*crossing(start, start - 1), *inside, *crossing(stop - 1, stop), (time[start], np.nan)]
    x, y = zip(*points, strict=True) if points else ((), ())
    return [line(np.array(x), look.values(y), LOW, "Low", width + 1.6)] if points else []


def _meter_traces(meter: Readings, is_log: bool, look: Look) -> list[Trace]:
    size = 7 if len(meter) < _FEW_POINTS else 5
    if not is_log:
        most = len(meter) if len(meter) <= _ALL_FINGERSTICKS else _MOST_BESIDE_A_LINE
        return [reading_dots(meter, look, METER, "Fingerstick", size, most, "diamond")]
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
