"""Flags on the trace."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import thin
from glucoscope.presentation.figures.theme import Colour, Figure, Look, Trace, box, dots, faded, leads_to, upright
from glucoscope.presentation.figures.trace import trace_plot
from glucoscope.presentation.messages.quality.flags import LABELS
from glucoscope.presentation.messages.translation import _
from glucoscope.review.quality.effect import before_exclusions
from glucoscope.review.quality.flags import NOT_A_READING
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.quality.point_ids import point_ids
from glucoscope.review.quality.reasons import FlagReason
from glucoscope.review.review import Review

TRACE_PX = 340
CLOSE_UP_PX = 220

_COLOURS_AND_SYMBOLS = {
    FlagReason.SPIKE: (Colour.CHOSEN, "triangle-up"),
    FlagReason.COMPRESSION: (Colour.BOLUS, "triangle-down"),
    FlagReason.STUCK: (Colour.SLOW, "square"),
    FlagReason.NOISE: (Colour.CARBS, "x"),
    FlagReason.UNSTEADY: (Colour.CARBS, "diamond"),
    FlagReason.AFTER_GAP: (Colour.MUTED, "triangle-right"),
    FlagReason.AT_LIMIT: (Colour.BOLUS, "bowtie"),
    FlagReason.METER_DISAGREES: (Colour.METER, "star"),
    FlagReason.TWO_TRACES: (Colour.METER, "hourglass"),
    FlagReason.CLOCK_CHANGE: (Colour.MUTED, "hexagon"),
    FlagReason.IMPLAUSIBLE_DOSE: (Colour.BOLUS, "star"),
    FlagReason.IMPLAUSIBLE_MEAL: (Colour.CARBS, "star"),
}
_MOST_MARKS = 120  # of one reason
_MOST_RINGS = 360
_MOST_SHAPES = 40
_VISIBLE_MIN_A_DAY = 4  # a shorter stretch is too thin to shade
_LOWEST_ENTRY_MGDL = 240
_ENTRY_HEADROOM = 1.1


def flagged_trace(
    inspection: Inspection,
    look: Look,
    reasons: Sequence[FlagReason] = tuple(FlagReason),
    chosen: pd.Timestamp | None = None,
    *,
    is_close_up: bool = False,
) -> Figure:
    """Every reading, with rings on the excluded ones. A click puts a point's id in the parameter `point`."""
    # Point ids are of the original's rows, which entries by hand would shift.
    review = before_exclusions(Review(replace(inspection.person, notes=()), inspection.span))
    flags = inspection.flags(reasons)
    entries = flags[flags["first"] == NOT_A_READING].head(_MOST_SHAPES)
    # A dose or a clock change has no glucose value, so its mark stands above all readings, on a line of its own.
    entry_mgdl = _ENTRY_HEADROOM * review.readings.mgdl.max(initial=_LOWEST_ENTRY_MGDL)
    drawn = trace_plot(
        review,
        look,
        over=[*_rings(inspection, look), *_marks(flags, entry_mgdl, look)],
        with_lanes=False,
        height=CLOSE_UP_PX if is_close_up else TRACE_PX,
        zooms=not is_close_up,
        reaching=entry_mgdl if len(entries) else look.target.high,
    )
    for trace in drawn["data"]:
        if "customdata" in trace:
            trace["customdata"] = point_ids(inspection.person.original, trace["customdata"])
    layout = drawn["layout"]
    layout["shapes"] += _shades(flags[flags.length_min > _VISIBLE_MIN_A_DAY * review.period.days])
    layout["shapes"] += [upright(time.isoformat(), layer="below") for time in entries.time]
    if chosen is not None:
        layout["shapes"].append(upright(chosen.isoformat(), Colour.CHOSEN, "solid", layer="below"))
    if is_close_up:
        layout["showlegend"] = False
        layout["xaxis"]["nticks"] = 5
    layout["meta"] = leads_to("point")
    return drawn


def _marks(flags: pd.DataFrame, entry_mgdl: float, look: Look) -> list[Trace]:
    size = 9 if look.narrow else 12
    traces = []
    for reason, (colour, symbol) in _COLOURS_AND_SYMBOLS.items():
        alike = flags[flags.reason == reason]
        if alike.empty:
            continue
        shown = alike.iloc[thin(len(alike), _MOST_MARKS)]
        heights = look.values(np.where(shown["first"] == NOT_A_READING, entry_mgdl, shown.value))
        name = _(LABELS[reason])
        hover = f"{name}<br>%{{x}}"
        traces.append(dots(shown.time, heights, colour, name, size, symbol, hover=hover, customdata=shown.row.tolist()))
    return traces


def _shades(flags: pd.DataFrame) -> list[dict[str, Any]]:
    shades = []
    for flag in flags.nlargest(_MOST_SHAPES, "length_min").itertuples():
        colour, _symbol = _COLOURS_AND_SYMBOLS[flag.reason]
        shades.append(box(flag.start.isoformat(), flag.end.isoformat(), 0, 1, faded(colour, 0.16), yref="y domain"))
    return shades


def _rings(inspection: Inspection, look: Look) -> list[Trace]:
    excluded = inspection.excluded_readings()
    if not len(excluded):
        return []
    shown = excluded.take(thin(len(excluded), _MOST_RINGS))
    ring = {"symbol": "circle-open", "size": 8, "color": Colour.MUTED}
    return [dots(shown.time, look.values(shown.mgdl), Colour.MUTED, _("Excluded"), marker=ring)]
