"""Glucose over time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dashboard.analysis.quality import interleaved
from dashboard.domain.arrays import Array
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
_MOST_DOTS = 600
_MOST_OVERLAID = 400


def trace_figure(
    record: Record,
    period: Period,
    look: Look,
    over: Sequence[Trace] = (),
    lanes: Lanes | None = None,
    height: int = 340,
    zooms: bool = True,
) -> Figure:
    """Dragging across it zooms, which the page turns into a new period."""
    zooms = zooms and not look.narrow
    values = np.r_[record.sensor.within(period).mgdl, record.meter.within(period).mgdl, 100]
    layout = {
        "xaxis": time_axis(
            range=[period.start.isoformat(), period.end.isoformat()],
            fixedrange=not zooms,
            nticks=5 if look.narrow else 12,
        ),
        "yaxis": look.glucose_axis(values.max(), values.min()),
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
        layout["yaxis2"] = {
            "domain": [0, share],
            "range": [count - 0.65, -0.75],
            "tickvals": list(range(count)),
            "ticktext": names,
            "showgrid": False,
        }
    return figure([*glucose_traces(record, period, look), *over, *(lanes.traces if lanes else ())], **layout)


def glucose_traces(record: Record, period: Period, look: Look) -> list[Trace]:
    """Each point's customdata is its row in the record."""
    sensor, meter = record.sensor.within(period), record.meter.within(period)
    traces = []
    if len(sensor):
        drawn = outline(sensor.mgdl, sensor.segment, MOST_POINTS // (2 if look.narrow else 1))
        curve = line(
            broken(sensor.time, drawn),
            look.values(broken(sensor.mgdl, drawn)),
            GLUCOSE,
            "Sensor",
            2 if period.days <= 3 else 1.1,
        )
        curve |= {
            "customdata": sensor.row[drawn].tolist(),
            "hoverinfo": None,
            "hovertemplate": f"{look.hover()}<br>%{{x}}<extra></extra>",
        }
        # A line would join two different traces into one, and would not show a reading that stands alone.
        mixed = len(sensor) < 20 * MOST_POINTS and interleaved(sensor).mean() > 0.05
        alone = (np.r_[-1, drawn[:-1]] < 0) & (np.r_[drawn[1:], -1] < 0)
        if mixed or alone.any() or len(sensor) < _FEW_POINTS:
            size = 4 if mixed or len(sensor) < _FEW_POINTS else (3 * alone).tolist()
            curve |= {
                "mode": "markers" if mixed else "lines+markers",
                "marker": {"size": size, "opacity": 1, "line": {"width": 0}},
            }
        lows = sensor.take(sensor.mgdl < look.target.low)
        traces += [curve, reading_dots(lows, look, LOW, "Low", 4, hover=None)]
    if len(meter):
        size = 7 if len(meter) < _FEW_POINTS else 5
        colour = (
            np.where(meter.mgdl[extremes(meter.mgdl, _MOST_DOTS)] < look.target.low, LOW, GLUCOSE).tolist()
            if record.is_log
            else METER
        )
        traces.append(reading_dots(meter, look, colour, "Fingerstick", size, "diamond"))
    return traces


def reading_dots(
    readings: Readings, look: Look, colour: object, name: str, size: float, symbol: str = "circle", **more: object
) -> Trace:
    shown = readings.take(extremes(readings.mgdl, _MOST_DOTS))
    more = {"hover": f"{name}: {look.hover()}<br>%{{x}}", "customdata": shown.row.tolist()} | more
    return dots(shown.time, look.values(shown.mgdl), colour, name if len(shown) else "", size, symbol, **more)


def selected_dots(readings: Readings, look: Look) -> Trace:
    return reading_dots(readings, look, VERY_HIGH, "Selected", 6)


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
