"""Small SVG drawings of a day's trace."""

from dataclasses import dataclass
from urllib.parse import quote

import jinja2
import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array, minute_of_day
from glucoscope.core.limits import Target
from glucoscope.core.readings import FingerstickLog
from glucoscope.presentation.figures.downsample import broken, outline
from glucoscope.presentation.messages.review.days import day_share
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.results import DayReview

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("glucoscope.presentation.figures"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TOP_MGDL = 400

_TOP_WITHOUT_DIABETES_MGDL = 250
_BOTTOM_MGDL = 20
_WIDTH = 288
_POINTS_A_DAY = 96


@dataclass(frozen=True)
class DaySketch:
    """Paths run across the given width, and downwards in mg/dL from TOP_MGDL, stretched where the top is lower."""

    date: pd.Timestamp
    share: str
    curve: str
    lows: str
    as_dots: bool
    range_top: float
    range_height: float
    target: Target


def day_sketch(day: DayReview, target: Target, width: int = _WIDTH, points: int = _POINTS_A_DAY) -> DaySketch:
    readings = day.readings
    top = TOP_MGDL if target.has_diabetes else _TOP_WITHOUT_DIABETES_MGDL
    stretch = (TOP_MGDL - _BOTTOM_MGDL) / (top - _BOTTOM_MGDL)
    mgdl = readings.mgdl.clip(_BOTTOM_MGDL, top)
    drawn = outline(mgdl, readings.segment, points)
    x = broken(minute_of_day(readings.time) * width / DAY_MIN, drawn)
    mgdl = broken(mgdl, drawn)
    y = stretch * (top - mgdl)
    return DaySketch(
        date=day.date,
        share=day_share(day),
        curve=path(x, y),
        lows=path(x, np.where(Side.LOW.out_of_range(mgdl, target), y, np.nan)),
        as_dots=isinstance(readings, FingerstickLog),
        range_top=stretch * (top - target.high),
        range_height=stretch * (target.high - target.low),
        target=target,
    )


def day_image(day: DayReview, target: Target) -> str:
    """The sketch as a data URL."""
    svg = TEMPLATES.get_template("sketch.svg").render(day=day_sketch(day, target))
    return f"data:image/svg+xml,{quote(svg, safe=' =/:')}"


def path(x: Array, y: Array) -> str:
    """Broken at each NaN. Every piece starts with a stroke of no length, so that a lone point shows as a dot."""
    is_known = np.isfinite(y)
    starts = (is_known & ~np.r_[False, is_known[:-1]])[is_known]
    points = np.column_stack([x, y])[is_known].round().astype(int).tolist()
    commands = [
        f"M{across} {down}L{across} {down}" if is_start else f" {across} {down}"
        for (across, down), is_start in zip(points, starts, strict=True)
    ]
    return "".join(commands)
