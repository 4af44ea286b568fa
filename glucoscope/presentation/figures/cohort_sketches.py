"""Small SVG drawings that need no script: for a line in the list of people, and for a paper."""

from collections.abc import Sequence

import htpy as h
import numpy as np
import pandas as pd

from glucoscope.cohort.comparison import ArmDay
from glucoscope.core.arrays import DAY_MIN, Array, runs
from glucoscope.core.limits import STANDARD, Target
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.sketches import path
from glucoscope.presentation.figures.theme import BAND_COLOURS, Colour
from glucoscope.presentation.figures.trial import colours_of
from glucoscope.presentation.messages.cohort.endpoints import label
from glucoscope.presentation.messages.cohort.trial import difference
from glucoscope.review.glucose.profile import Profile
from glucoscope.review.glucose.ranges import Shares

_DAY_WIDTH = 480
_TOP_MGDL = 320
_BOTTOM_MGDL = 40
_DAY_HEIGHT = _TOP_MGDL - _BOTTOM_MGDL
_FOREST_WIDTH = 760
_FOREST_LEFT = 260
_FOREST_RIGHT = 600
_FOREST_ROW = 24
_DASHES = ("", "9 5", "2 4")


def band_bar(shares: Shares, description: str) -> h.Element:
    lefts = np.cumsum([0, *shares.percents[:-1]])
    bands = [
        h.rect(x=f"{left:.2f}", width=f"{percent:.2f}", height="1", fill=str(colour))
        for left, percent, colour in zip(lefts, shares.percents, BAND_COLOURS, strict=True)
    ]
    return _stretched("band-bar", "0 0 100 1", description)[bands]


def small_day(profile: Profile, target: Target, description: str) -> h.Element:
    """The median, the middle half and the target range, on the same scale for everyone."""
    return _stretched("small-day", f"0 0 {_DAY_WIDTH} {_DAY_HEIGHT}", description)[
        _target_band(target),
        _between(profile.minute, profile.percentile(25), profile.percentile(75), Colour.GLUCOSE),
        _curve(profile.minute, profile.percentile(50), Colour.GLUCOSE),
    ]


def arm_days(days: Sequence[ArmDay], arms: Sequence[str], unit: Unit, description: str) -> h.Element:
    colours = colours_of(arms)
    parts = [_target_band(STANDARD)]
    for number, day in enumerate(days):
        colour = colours[day.arm]
        dashes = _DASHES[arms.index(day.arm) % len(_DASHES)]
        key_y = 10 + 20 * number
        parts += [
            _between(day.minute, day.lower_quartile, day.upper_quartile, colour),
            _curve(day.minute, day.median, colour, dashes),
            h.path(d=f"M10 {key_y}h30", stroke=colour, stroke_width="2", stroke_dasharray=dashes),
            _text(46, key_y, f"{day.arm} (n = {day.people:,})"),
        ]
    for mgdl in (STANDARD.low, STANDARD.high, _TOP_MGDL - 20):
        parts.append(_text(-6, _TOP_MGDL - mgdl, unit.number(mgdl), "end"))
    for hour in range(0, 25, 6):
        parts.append(_text(_DAY_WIDTH * hour / 24, _DAY_HEIGHT + 14, f"{hour:02}:00", "middle"))
    frame = h.rect(width=_DAY_WIDTH, height=_DAY_HEIGHT, fill="none", stroke=Colour.MUTED.value)
    box = f"-40 -6 {_DAY_WIDTH + 64} {_DAY_HEIGHT + 32}"
    return h.svg(viewBox=box, role="img", aria_label=description, font_size="15")[parts, frame]


def forest(table: pd.DataFrame, arms: Sequence[str], unit: Unit, description: str) -> h.Element:
    """For endpoints in percent, and one part of the day."""
    reach = table[["difference", "low95", "high95"]].abs().max(axis=None)
    middle = (_FOREST_LEFT + _FOREST_RIGHT) / 2
    scale = (middle - _FOREST_LEFT) / reach if reach > 0 else 0
    colours = colours_of(arms)
    height = _FOREST_ROW * len(table)
    parts = [h.path(d=f"M{middle} 0v{height}", stroke=Colour.MUTED.value), _text(middle, height + 10, "0", "middle")]
    for number, row in enumerate(table.itertuples()):
        y = _FOREST_ROW * (number + 0.5)
        name = label(row.endpoint, unit)
        parts.append(_text(0, y, f"{name}: {row.arm}" if len(arms) > 2 else name))
        parts.append(_text(_FOREST_WIDTH, y, difference(row, unit), "end"))
        if pd.notna(row.low95):
            stroke = f"M{middle + scale * row.low95:.1f} {y}H{middle + scale * row.high95:.1f}"
            parts.append(h.path(d=stroke, stroke=colours[row.arm], stroke_width="2"))
        if pd.notna(row.difference):
            parts.append(h.circle(cx=f"{middle + scale * row.difference:.1f}", cy=str(y), r="4", fill=colours[row.arm]))
    box = f"0 0 {_FOREST_WIDTH} {height + 20}"
    return h.svg(viewBox=box, role="img", aria_label=description, font_size="12")[parts]


def _stretched(name: str, box: str, description: str) -> h.Element:
    return h.svg(class_=name, viewBox=box, preserveAspectRatio="none", role="img", aria_label=description)


def _text(x: float, y: float, words: str, anchor: str = "start") -> h.Element:
    return h.text(x=f"{x:g}", y=f"{y:g}", text_anchor=anchor, dominant_baseline="middle")[words]


def _target_band(target: Target) -> h.Element:
    top = f"{_TOP_MGDL - target.high:g}"
    height = f"{target.high - target.low:g}"
    return h.rect(y=top, width=_DAY_WIDTH, height=height, fill=Colour.IN_RANGE.value, opacity="0.14")


def _curve(minute: Array, mgdl: Array, colour: str, dashes: str = "") -> h.Element:
    return h.path(
        d=path(_across(minute), _down(mgdl)),
        fill="none",
        stroke=str(colour),
        stroke_width="1.6",
        stroke_dasharray=dashes or None,
        vector_effect="non-scaling-stroke",
    )


def _between(minute: Array, lower: Array, upper: Array, colour: str) -> h.Element:
    """Closed on its own around each stretch that has values."""
    outlines = []
    for start, stop in np.column_stack(runs(np.isfinite(lower))):
        x = _across(minute[start:stop])
        y = _down(np.concatenate([upper[start:stop], lower[start:stop][::-1]]))
        outlines.append(path(np.concatenate([x, x[::-1]]), y))
    return h.path(d="".join(outlines), fill=str(colour), opacity="0.2")


def _across(minute: Array) -> Array:
    return minute * _DAY_WIDTH / DAY_MIN


def _down(mgdl: Array) -> Array:
    return _TOP_MGDL - mgdl.clip(_BOTTOM_MGDL, _TOP_MGDL)
