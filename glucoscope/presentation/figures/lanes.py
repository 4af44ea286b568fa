"""Insulin, carbs, basal and events in lanes under the trace. No mark is ever moved, or added to its neighbour."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import MINUTE, Array
from glucoscope.core.kinds import Kind
from glucoscope.core.language.dates import DateStyle, first_weekday
from glucoscope.core.rows import is_one_of
from glucoscope.presentation.figures.plot_locale import plot_date
from glucoscope.presentation.figures.theme import Colour, Look, Trace, dots, faded, line, plain
from glucoscope.presentation.messages.review import days as day_text
from glucoscope.presentation.messages.review import insulin as text
from glucoscope.presentation.messages.translation import _
from glucoscope.review.insulin.doses import Intake
from glucoscope.review.insulin.pump import BasalSteps
from glucoscope.review.insulin.timeline import Lane, Timeline
from glucoscope.review.review import Review

INTAKE_COLOURS = {
    Intake.CARBS: Colour.CARBS,
    Intake.BOLUS: Colour.BOLUS,
    Intake.AUTOMATIC: Colour.AUTOMATIC,
    Intake.UNTYPED: Colour.METER,
    Intake.LONG_ACTING: Colour.GLUCOSE,
    Intake.BASAL: Colour.SLOW,
}
LANE_AXIS = "y2"
BASAL_AXIS = "y3"

_SYMBOLS = {
    Intake.CARBS: "circle",
    Intake.BOLUS: "triangle-down",
    Intake.AUTOMATIC: "triangle-down-open",
    Intake.UNTYPED: "diamond",
    Intake.LONG_ACTING: "square",
    Intake.BASAL: "square",
}
_EVENT_SYMBOLS = {
    Kind.SITE_CHANGE: "cross",
    Kind.RESERVOIR_CHANGE: "cross-open",
    Kind.SENSOR_CHANGE: "hexagon",
    Kind.TEMPORARY_TARGET: "circle-open-dot",
    Kind.ALARM: "x",
}
_LABELS_ACROSS = 24
_LABELS_ACROSS_A_PHONE = 7
_MOST_EVENTS = 200
_SMALLEST_PX = 5
_LARGEST_PX = 17
_LARGE_DOSE_U = 15
_LARGE_MEAL_G = 120


@dataclass(frozen=True)
class Lanes:
    names: list[str]  # from the top lane down
    traces: list[Trace]
    basal_top: float | None  # in U/h; None without a basal lane
    labels_below_too: bool


def timeline_for(review: Review, look: Look) -> Timeline:
    return review.insulin.timeline(_labels_across(look), first_weekday())


def draw_lanes(review: Review, look: Look) -> Lanes:
    timeline = timeline_for(review, look)
    names: list[str] = []
    traces = []
    for lane in timeline.lanes:
        traces += _lane_traces(lane, len(names), timeline, review, look)
        names.append(text.lane_name(lane, timeline))

    events = timeline.events
    if timeline.step is not None:
        events = events[~is_one_of(events.kind, Kind.ALARM)]
    if 0 < len(events) <= _MOST_EVENTS:
        traces.append(_event_marks(events, len(names), look))
        names.append(_("Events"))

    basal_top = None
    if timeline.basal is not None:
        traces += _basal_traces(timeline.basal, look)
        basal_top = float(np.nanmax(np.r_[timeline.basal.rate, timeline.basal.scheduled_rate, 0.5]))
    return Lanes(names, traces, basal_top, timeline.step is None)


def label_rows(time: Array, amounts: Array, apart: Any, rows: int) -> Array:
    """For each mark, the row of labels that has room for it, or -1. The larger amounts choose first."""
    row_of = np.full(len(time), -1)
    for mark in np.argsort(-amounts, kind="stable"):
        taken = set(row_of[np.abs(time - time[mark]) < apart].tolist())
        row_of[mark] = next((row for row in range(rows) if row not in taken), -1)
    return row_of


def _labels_across(look: Look) -> int:
    return _LABELS_ACROSS_A_PHONE if look.narrow else _LABELS_ACROSS


def _lane_traces(lane: Lane, place: int, timeline: Timeline, review: Review, look: Look) -> list[Trace]:
    period = review.period
    is_carbs = lane.intake is Intake.CARBS
    colour = INTAKE_COLOURS[lane.intake]
    large = _LARGE_MEAL_G if is_carbs else _LARGE_DOSE_U
    if timeline.step is None:
        labels = [text.intake_label(lane.intake, value) for value in lane.amount]
        tips = [text.entry_tip(lane, index) for index in range(len(lane.time))]
        if is_carbs:
            tips = _with_foods(tips, review)
        when = "%{x}"
    else:
        labels = [text.intake_label(lane.intake, value, is_mean=True) for value in lane.amount]
        tips = [text.amount_a_day_tip(lane, label) for label in labels]
        when = f"%{{x|{plot_date(DateStyle.DATE)}}}"
        large = lane.amount.max()

    apart = ((period.end - period.start) / (1.1 * _labels_across(look))).to_timedelta64()
    has_two_rows = timeline.step is None and lane.intake is not Intake.AUTOMATIC
    rows = label_rows(lane.time, lane.amount, apart, 2 if has_two_rows else 1)
    sizes = _SMALLEST_PX + (_LARGEST_PX - _SMALLEST_PX) * np.sqrt(np.minimum(lane.amount / large, 1))
    if timeline.step is not None:
        sizes *= 0.65
    marks = dots(
        lane.time,
        [place] * len(lane.time),
        colour,
        size=sizes.round(1).tolist(),
        symbol=_SYMBOLS[lane.intake],
        mode="markers+text",
        text=np.where(rows >= 0, labels, "").tolist(),
        textposition=np.where(rows == 1, "bottom center", "top center").tolist(),
        textfont={"size": 11},
        hovertext=tips,
        hover=f"%{{hovertext}}<br>{when}",
        cliponaxis=False,
        yaxis=LANE_AXIS,
    )
    marks["marker"] |= {"opacity": 0.8, "line": {"width": 1, "color": colour}}

    is_extended = lane.length_min > 0
    if not is_extended.any():
        return [marks]
    starts = lane.time[is_extended]
    ends = starts + lane.length_min[is_extended].round().astype(int) * MINUTE
    running = line(*_dashes(starts, ends, np.full(len(starts), place)), faded(colour, 0.45), width=5, yaxis=LANE_AXIS)
    return [marks, running]


def _with_foods(tips: list[str], review: Review) -> list[str]:
    """The carbs' lane has a mark for each of these rows, in their order."""
    carbs = review.record.events(Kind.CARBS, period=review.period)
    foods = carbs.note[carbs.value > 0]
    return [f"{tip}<br>{plain(food, 90)}" if food else tip for tip, food in zip(tips, foods, strict=True)]


def _event_marks(events: pd.DataFrame, place: int, look: Look) -> Trace:
    tips = [plain(day_text.entry_line(event, look.notation), 90) for event in events.itertuples()]
    symbols = [_EVENT_SYMBOLS.get(kind, "star") for kind in events.kind]
    marks = dots(events.time, [place] * len(events), Colour.MUTED, size=9, symbol=symbols, hover="%{text}<br>%{x}")
    marks["marker"]["line"] = {"width": 1, "color": Colour.MUTED}
    return marks | {"text": tips, "yaxis": LANE_AXIS, "cliponaxis": False}


def _basal_traces(steps: BasalSteps, look: Look) -> list[Trace]:
    traces = []
    areas = ((_("Basal"), ~steps.automated, Colour.SLOW), (_("Automatic basal"), steps.automated, Colour.AUTOMATIC))
    for name, belongs, colour in areas:
        shown = belongs & (steps.rate > 0)
        if shown.any():
            x, y = _blocks(steps.start[shown], steps.end[shown], steps.rate[shown])
            traces.append(line(x, y, colour, name, 0, fill="tozeroy", fillcolor=faded(colour, 0.55)))

    differs = np.abs(steps.scheduled_rate - steps.rate) > 1e-6
    if differs.any():
        x, y = _dashes(*_joined(steps.start[differs], steps.end[differs], steps.scheduled_rate[differs]))
        traces.append(line(x, y, Colour.MUTED, _("As programmed"), 1.2, "dot"))
    if steps.suspended.any():
        stopped = steps.suspended
        x, y = _dashes(*_joined(steps.start[stopped], steps.end[stopped], np.zeros(stopped.sum())))
        traces.append(line(x, y, Colour.METER, _("Insulin stopped"), 7))

    middles = steps.start + (steps.end - steps.start) // 2
    tips = [text.basal_tip(steps, index, look.notation) for index in range(len(middles))]
    traces.append(line(middles, steps.rate, Colour.SLOW, width=0, text=tips, hover="%{text}"))
    return [trace | {"yaxis": BASAL_AXIS} for trace in traces]


def _blocks(starts: Array, ends: Array, heights: Array) -> tuple[Array, Array]:
    ground = np.zeros(len(heights))
    x = np.column_stack([starts, starts, ends, ends])
    y = np.column_stack([ground, heights, heights, ground])
    return x.ravel(), y.ravel()


def _joined(starts: Array, ends: Array, heights: Array) -> tuple[Array, Array, Array]:
    """Steps that touch at one height become one."""
    goes_on = (np.abs(starts[1:] - ends[:-1]) < MINUTE) & (heights[1:] == heights[:-1])
    is_first = np.r_[True, ~goes_on]
    return starts[is_first], ends[np.r_[~goes_on, True]], heights[is_first]


def _dashes(starts: Array, ends: Array, heights: Array) -> tuple[Array, Array]:
    x = np.column_stack([starts, ends, ends])
    y = np.column_stack([heights, heights, np.full(len(heights), np.nan)])
    return x.ravel(), y.ravel()
