"""Small SVG drawings that need no script: for a line in the list of people, and for a paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import pandas as pd
from markupsafe import Markup

from glucoscope.cohort.trial.comparison import ArmDay
from glucoscope.core.arrays import DAY_MIN, Array, runs
from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import STANDARD, Target
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.sketches import TEMPLATES, path
from glucoscope.presentation.figures.theme import Colour
from glucoscope.presentation.figures.trial import colours_of
from glucoscope.presentation.messages.cohort.endpoints import label
from glucoscope.presentation.messages.cohort.trial import difference
from glucoscope.review.glucose.profile import Profile

_DAY_WIDTH = 480
_TOP_MGDL = 320
_BOTTOM_MGDL = 40
_LABELLED_MGDL = (STANDARD.low, STANDARD.high, 300)
_DASHES = ("none", "9 5", "2 4")


@dataclass(frozen=True)
class _Curve:
    median: str
    middle_half: str
    colour: str
    dashes: str = "none"
    name: str = ""


def small_day(profile: Profile, target: Target) -> str:
    """The median, the middle half and the target range, on the same scale for everyone."""
    median = _line(profile.minute, profile.percentile(50))
    middle_half = _area(profile.minute, profile.percentile(25), profile.percentile(75))
    return _render("cohort-day.svg", curves=[_Curve(median, middle_half, Colour.GLUCOSE)], target=target, ticks={})


def arm_days(days: Sequence[ArmDay], arms: Sequence[str], unit: Unit, description: str) -> Markup:
    colours = colours_of(arms)
    dashes = dict(zip(arms, cycle(_DASHES)))
    curves = [
        _Curve(
            _line(day.minute, day.median),
            _area(day.minute, day.lower_quartile, day.upper_quartile),
            colours[day.arm],
            dashes[day.arm],
            f"{day.arm} (n = {format_number(day.people, ',')})",
        )
        for day in days
    ]
    ticks = {mgdl: unit.number(mgdl) for mgdl in _LABELLED_MGDL}
    return _render("cohort-day.svg", curves=curves, target=STANDARD, ticks=ticks, description=description)


def forest(table: pd.DataFrame, arms: Sequence[str], unit: Unit, description: str) -> Markup:
    """For endpoints in percent, and one part of the day."""
    reach = table[["difference", "low95", "high95"]].abs().max(axis=None)
    colours = colours_of(arms)
    rows = [
        {
            "name": f"{label(row.endpoint, unit)}: {row.arm}" if len(arms) > 2 else label(row.endpoint, unit),
            "text": difference(row, unit),
            "colour": colours[row.arm],
            "estimate": None if pd.isna(row.difference) else row.difference,
            "interval": None if pd.isna(row.low95) else (row.low95, row.high95),
        }
        for row in table.itertuples()
    ]
    return _render("cohort-forest.svg", rows=rows, reach=reach if reach > 0 else 1, description=description)


def _render(template: str, **values: object) -> Markup:
    frame = {"width": _DAY_WIDTH, "top": _TOP_MGDL, "bottom": _BOTTOM_MGDL, "Colour": Colour}
    return Markup(TEMPLATES.get_template(template).render(frame | values))


def _line(minute: Array, mgdl: Array) -> str:
    return path(minute * _DAY_WIDTH / DAY_MIN, _TOP_MGDL - mgdl.clip(_BOTTOM_MGDL, _TOP_MGDL))


def _area(minute: Array, lower: Array, upper: Array) -> str:
    """Closed on its own around each stretch that has values."""
    outlines = []
    for start, stop in np.column_stack(runs(np.isfinite(lower))):
        there_and_back = np.concatenate([minute[start:stop], minute[start:stop][::-1]])
        outlines.append(_line(there_and_back, np.concatenate([upper[start:stop], lower[start:stop][::-1]])))
    return "".join(outlines)
