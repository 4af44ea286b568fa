"""Small SVG drawings that need no script: a day's trace, the calendar, and the paths of the daily profile."""

from dataclasses import dataclass

import jinja2
import numpy as np
import pandas as pd

from glucoscope.analysis.daily import by_day
from glucoscope.figures.downsample import broken, outline
from glucoscope.model.arrays import DAY_MIN, Array, minute_of_day
from glucoscope.model.limits import Target
from glucoscope.model.period import DAY, Period
from glucoscope.model.readings import Readings

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("glucoscope.figures"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TOP_MGDL = 400

_POINTS_A_DAY = 96


@dataclass(frozen=True)
class DaySketch:
    """Paths have minutes, in fives, across and mg/dL downwards from TOP_MGDL."""

    date: pd.Timestamp
    curve: str = ""
    lows: str = ""
    in_range: float | None = None
    apart: bool = False  # fingersticks


def day_sketches(readings: Readings, period: Period, target: Target, is_log: bool) -> list[DaySketch]:
    """One for every day of the period, with or without readings."""
    readings = readings.within(period)
    shares, sketches = by_day(readings, target).in_range, []
    for date in pd.date_range(period.start.normalize(), period.end - pd.Timedelta(seconds=1), freq=DAY):
        own = readings.take(readings.day == date.to_datetime64().astype("datetime64[D]"))
        if not len(own):
            sketches.append(DaySketch(date))
            continue
        drawn = outline(own.mgdl, own.segment, _POINTS_A_DAY)
        x = broken(minute_of_day(own.time) * 288 / DAY_MIN, drawn)
        y = broken(TOP_MGDL - np.minimum(own.mgdl, TOP_MGDL), drawn)
        lows = np.where(y > TOP_MGDL - target.low, y, np.nan)
        sketches.append(DaySketch(date, path(x, y), path(x, lows), float(shares[date]), is_log))
    return sketches


def calendar(days: list[DaySketch], target: Target, marked: Array) -> str:
    dates = set(pd.DatetimeIndex(marked))
    return TEMPLATES.get_template("calendar.html").render(days=days, target=target, marked=dates, top=TOP_MGDL)


def path(x: Array, y: Array) -> str:
    """Broken at each NaN. Every piece starts with a stroke of no length, so that a lone point shows as a dot."""
    known = np.isfinite(y)
    starts = (known & ~np.r_[False, known[:-1]])[known]
    points = zip(x[known].round().astype(int).tolist(), y[known].round().astype(int).tolist(), starts, strict=True)
    return "".join(f"M{a} {b}L{a} {b}" if start else f" {a} {b}" for a, b, start in points)
