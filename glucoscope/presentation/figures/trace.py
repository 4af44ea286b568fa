"""Glucose over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.language.dates import first_weekday
from glucoscope.core.limits import GAP_MIN, SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.core.readings import Readings
from glucoscope.presentation.figures.downsample import BREAK, MOST_POINTS, broken, extremes, outline, visible_segments
from glucoscope.presentation.figures.lanes import BASAL_AXIS, LANE_AXIS, Lanes, draw_lanes
from glucoscope.presentation.figures.theme import (
    Colour,
    Figure,
    Look,
    Shape,
    Trace,
    box,
    dots,
    faded,
    figure,
    label,
    line,
    plain,
    ribbon,
    strokes,
    wrapped,
)
from glucoscope.presentation.messages.amounts import insulin_rate
from glucoscope.presentation.messages.review.entries import entry_line
from glucoscope.presentation.messages.review.tags import shown_tag
from glucoscope.presentation.messages.review.trends import note_words
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.quality.trace_checks import has_two_traces
from glucoscope.review.review import Review

OVERLAYS = {"daily": N_("Daily average"), "weekly": N_("Weekly average"), "sd": N_("Daily spread (SD)")}
FINGERSTICK_DAYS = 120  # over more, they would bury the sensor's line

_TALL_PX = 250
_MARGINS_PX = 76
_LANE_PX = 34
_TWO_ROW_LANE_PX = 44
_BASAL_PX = 64
_CHARACTER_PX = 7
_NARROW_LEGEND_CHARACTERS = 14
_THICK_LINE_DAYS = 3
_FEW_POINTS = 150
_MOST_LONE_READINGS = 100
_MOST_OVERLAID = 400
_MOST_NAMED_NOTES = 12


def trace_plot(
    review: Review,
    look: Look,
    *,
    over: Sequence[Trace] = (),
    with_lanes: bool = True,
    height: int = 340,
    zooms: bool = True,
    reaching: float = 100,
    until: pd.Timestamp | None = None,
) -> Figure:
    """Dragging across it zooms, which the page turns into a new period. Each reading's customdata is its row.

    The axes stretch to `reaching`, in mg/dL, and to `until`, for whatever is laid `over` it.
    """
    period = review.period
    sensor = review.record.sensor.within(period)
    tests = review.fingersticks if period.days <= FINGERSTICK_DAYS else review.fingersticks_alone
    in_view = np.r_[sensor.mgdl, tests.mgdl.clip(SENSOR_FLOOR / 2)[tests.mgdl < np.inf], reaching]
    highest = max(in_view.max(), SENSOR_CEILING) if np.isposinf(tests.mgdl).any() else in_view.max()
    is_tall = height > _TALL_PX
    zooms = zooms and not look.narrow
    edges = [period.start.isoformat(), max(period.end, until or period.end).isoformat()]
    layout: dict[str, Any] = {
        "xaxis": look.time_axis(range=edges, fixedrange=not zooms, nticks=4 if look.narrow else 12),
        "yaxis": look.glucose_axis(highest, in_view.min(), is_tall),
        "shapes": [look.target_band()],
        "dragmode": "zoom" if zooms else False,
        "height": height,
    }

    traces: list[Trace] = []
    if len(sensor):
        width = 2 if period.days <= _THICK_LINE_DAYS else 1.1
        traces, shapes = _sensor_marks(sensor, width, look.narrow or not is_tall, look)
        layout["shapes"] += shapes
    if len(tests):
        traces += _fingerstick_marks(tests, len(sensor) > 0, highest, look)
    traces += over
    if with_lanes:
        lanes = draw_lanes(review, look)
        traces += lanes.traces
        _make_room(layout, lanes)
        _mark_notes(layout, review)
    _place_legend(layout, traces, is_tall, look)
    return figure(traces, **layout)


def entry_trace(review: Review, look: Look, *, over: Sequence[Trace] = (), **options: Any) -> Figure:
    """`trace_plot` with a mark on the curve for each entry by hand, which the lanes of a long period do not show."""
    entries = [entry for entry in review.person.hand_entries if review.period.start <= entry.time < review.period.end]
    entries = entries[-_MOST_OVERLAID:]
    if not entries:
        return trace_plot(review, look, over=over, **options)
    time = np.array([entry.time.to_datetime64() for entry in entries])
    mgdl = review.record.glucose.mgdl_at(review.record.clock.elapsed_at(time), GAP_MIN)
    marks = dots(
        time,
        look.values(np.where(np.isnan(mgdl), look.target.low, mgdl)),
        Colour.CARBS,
        _("Entered by you"),
        11,
        ["circle" if entry.is_food else "star" for entry in entries],
        text=[plain(entry_line(entry), 90) for entry in entries],
        hover="%{text}<br>%{x}",
        cliponaxis=False,
    )
    return trace_plot(review, look, over=[*over, marks], **options)


def reading_dots(
    readings: Readings,
    look: Look,
    colour: str,
    name: str,
    size: float,
    most: int,
    symbol: str = "circle",
    **more: Any,
) -> Trace:
    shown = readings.take(extremes(readings.mgdl, most))
    pointing = {"hover": f"{name}: {look.hover()}<br>%{{x}}", "customdata": shown.row.tolist()}
    in_legend = name if len(shown) else ""
    return dots(shown.time, look.values(shown.mgdl), colour, in_legend, size, symbol, **pointing | more)


def selected_dots(readings: Readings, look: Look) -> Trace:
    return reading_dots(readings, look, Colour.CHOSEN, _("Selected"), 6, MOST_POINTS // 2)


def overlays(review: Review, chosen: Sequence[str], look: Look) -> list[Trace]:
    """Each mean is a level stroke across its own day or week, so days with no readings stay empty."""
    traces = []
    if "sd" in chosen:
        days = _thinned(review.by_step(Step.DAY))
        low = look.values(_levels(days["mean"] - days.sd))
        high = look.values(_levels(days["mean"] + days.sd))
        traces.append(ribbon(_spans(days, Step.DAY), low, high, faded(Colour.BOLUS, 0.2), _("Daily average ± SD")))
    for key, step, colour in (("daily", Step.DAY, Colour.BOLUS), ("weekly", Step.WEEK, Colour.SLOW)):
        if key in chosen:
            table = _thinned(review.by_step(step, first_weekday()))
            means = look.values(_levels(table["mean"]))
            hover = f"{_(OVERLAYS[key])}: {look.hover()}"
            traces.append(line(_spans(table, step), means, colour, _(OVERLAYS[key]), 3, hover=hover))
    return traces


def _thinned(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[:: 1 + len(table) // _MOST_OVERLAID]


def _spans(table: pd.DataFrame, step: Step) -> list[str]:
    """Three points a row: its start, its end, and a break."""
    starts = table.index.to_numpy("datetime64[D]")
    ends = step.start_of(starts, steps_on=1, first_weekday=first_weekday())
    return np.datetime_as_string(np.column_stack([starts, ends, ends]).ravel()).tolist()


def _levels(values: pd.Series) -> Array:
    return np.column_stack([values, values, np.full(len(values), np.nan)]).ravel()


def _sensor_marks(sensor: Readings, width: float, is_small: bool, look: Look) -> tuple[list[Trace], list[Shape]]:
    """Lines wherever they will do: every marker is an element of its own, and slows the browser."""
    shows_only_its_range = len(sensor) > 30 * MOST_POINTS
    most = MOST_POINTS // 2 if is_small or shows_only_its_range else MOST_POINTS
    drawn = outline(sensor.mgdl, visible_segments(sensor.elapsed_min, sensor.segment), most)
    time = broken(sensor.time, drawn)
    mgdl = broken(sensor.mgdl, drawn)
    pointing = {"customdata": sensor.row[drawn].tolist(), "hover": f"{look.hover()}<br>%{{x}}"}
    curve = line(time, look.values(mgdl), Colour.GLUCOSE, _("Sensor"), width, **pointing)
    if not shows_only_its_range and has_two_traces(sensor):
        return [curve | {"mode": "markers", "marker": {"size": 3}}], []  # a line would join two traces into one
    if len(sensor) < _FEW_POINTS:
        curve |= {"mode": "lines+markers", "marker": {"size": 4}}

    traces = [curve]
    is_break = np.r_[True, drawn == BREAK, True]
    stands_alone = is_break[:-2] & is_break[2:]
    if stands_alone.any():
        lone = sensor.take(drawn[stands_alone])
        traces.append(reading_dots(lone, look, Colour.GLUCOSE, _("Sensor"), 3, _MOST_LONE_READINGS, showlegend=False))

    shapes = []
    sides = (
        (Side.LOW, look.target.low, _("Low"), Colour.LOW, width + 1.6),
        (Side.HIGH, look.target.high, _("High"), Colour.HIGH, width + 0.7),
    )
    for side, limit, name, colour, side_width in sides:
        is_beyond = side.out_of_range(mgdl, look.target)
        if is_beyond.any():
            part_time, part_mgdl, starts = _part_beyond(time, mgdl, is_beyond, limit)
            shapes.append(strokes(part_time, look.values(part_mgdl), starts, colour, side_width))
            traces.append(line([None], [None], colour, name, side_width))  # only for the legend
    return traces, shapes


def _part_beyond(time: Array, mgdl: Array, is_beyond: Array, limit: float) -> tuple[Array, Array, Array]:
    """The line past a limit, from where it goes out to where it comes back; and which points start a piece."""
    before = np.flatnonzero((is_beyond[:-1] != is_beyond[1:]) & np.isfinite(mgdl[:-1] + mgdl[1:]))
    after = before + 1
    share_of_step = (limit - mgdl[before]) / (mgdl[after] - mgdl[before])
    time = np.insert(time, after, time[before] + (time[after] - time[before]) * share_of_step)
    mgdl = np.insert(mgdl, after, limit)
    kept = np.insert(is_beyond, after, True)
    starts = kept & ~np.r_[False, kept[:-1]]
    return time[kept], mgdl[kept], starts[kept]


def _fingerstick_marks(tests: Readings, beside_sensor: bool, top_mgdl: float, look: Look) -> list[Trace]:
    size = 7 if len(tests) < _FEW_POINTS else 5
    valued = tests.take(np.isfinite(tests.mgdl))
    if beside_sensor:
        traces = [reading_dots(valued, look, Colour.METER, _("Fingerstick"), size, MOST_POINTS // 4, "diamond")]
    else:
        is_low = Side.LOW.out_of_range(valued.mgdl, look.target)
        traces = [
            reading_dots(
                valued.take(~is_low), look, Colour.GLUCOSE, _("Fingerstick"), size, MOST_POINTS // 2, "diamond"
            ),
            reading_dots(valued.take(is_low), look, Colour.LOW, _("Low"), size + 1, MOST_POINTS // 4, "triangle-down"),
        ]

    beyond_range = (
        (-np.inf, SENSOR_FLOOR / 2, Colour.VERY_LOW, "triangle-down"),
        (np.inf, top_mgdl, Colour.VERY_HIGH, "triangle-up"),
    )
    for value, drawn_at, colour, symbol in beyond_range:
        marked = tests.take(tests.mgdl == value)
        if len(marked):
            word = look.notation.number(value)
            heights = look.values(np.full(len(marked), drawn_at))
            lettering = {"mode": "markers+text", "text": word, "textposition": "middle right", "cliponaxis": False}
            pointing = {"hover": _("Fingerstick: {value}", value=word) + "<br>%{x}", "customdata": marked.row.tolist()}
            traces.append(dots(marked.time, heights, colour, "", size + 2, symbol, **lettering, **pointing))
    return traces


def _make_room(layout: dict[str, Any], lanes: Lanes) -> None:
    lanes_px = len(lanes.names) * (_TWO_ROW_LANE_PX if lanes.labels_below_too else _LANE_PX)
    basal_px = 0 if lanes.basal_top is None else _BASAL_PX
    if not lanes_px + basal_px:
        return
    layout["height"] += lanes_px + basal_px
    plot_px = layout["height"] - _MARGINS_PX
    lanes_top = (lanes_px + basal_px) / plot_px
    layout["yaxis"]["domain"] = [lanes_top + 0.01, 1]

    if lanes.names:
        last = len(lanes.names) - 1
        layout["xaxis"]["anchor"] = LANE_AXIS
        layout["yaxis2"] = {
            "domain": [basal_px / plot_px, lanes_top],
            "range": [last + 0.5, -0.5] if lanes.labels_below_too else [last + 0.35, -0.75],
            "tickvals": list(range(last + 1)),
            "ticktext": lanes.names,
            "showgrid": False,
        }
    if lanes.basal_top is not None:
        top_tick = np.floor(lanes.basal_top * 2) / 2
        layout["xaxis"]["anchor"] = BASAL_AXIS
        layout["yaxis3"] = {
            "domain": [0, (basal_px - 6) / plot_px],
            "range": [-0.08 * lanes.basal_top, 1.05 * lanes.basal_top],
            "tickvals": [0, top_tick],
            "ticktext": ["0", insulin_rate(top_tick, "g")],
        }


def _mark_notes(layout: dict[str, Any], review: Review) -> None:
    notes = review.notes
    layout["annotations"] = []
    for note in notes:
        start = max(note.period.start, review.period.start).isoformat()
        end = min(note.period.end, review.period.end).isoformat()
        layout["shapes"].append(box(start, end, 0, 1, faded(Colour.MUTED, 0.16), yref="y domain"))
        words = plain(shown_tag(note.tag) or note.text, 18) if len(notes) <= _MOST_NAMED_NOTES else "✎"
        corner = {"yref": "y domain", "xanchor": "left", "yanchor": "top"}
        layout["annotations"].append(label(words, start, 1, hovertext=plain(note_words(note), 120), **corner))


def _place_legend(layout: dict[str, Any], traces: list[Trace], is_tall: bool, look: Look) -> None:
    entries = sum(trace["showlegend"] for trace in traces)
    fit_on_one_line = 3 if look.narrow else 5
    if entries <= fit_on_one_line or not is_tall:
        # Margins that Plotly has to find make it draw everything twice.
        ticks = [tick for name in ("yaxis2", "yaxis3") for tick in layout.get(name, {}).get("ticktext", [])]
        left_px = max([54, *(_CHARACTER_PX * len(tick) + 10 for tick in ticks)])
        layout["margin"] = {"autoexpand": False, "l": left_px, "r": 18, "t": 38 if is_tall else 4, "b": 40}
        layout["showlegend"] = is_tall
    elif look.narrow:
        layout["legend"] = {"font": {"size": 10}, "entrywidthmode": "fraction", "entrywidth": 0.5, "maxheight": 0.5}
        layout["height"] += 10 * entries
        for trace in traces:
            trace["name"] = wrapped(trace["name"], _NARROW_LEGEND_CHARACTERS)
