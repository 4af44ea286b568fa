"""A trial's differences, and each arm's typical day."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import pandas as pd

from glucoscope.cohort.trial.comparison import ArmDay
from glucoscope.presentation.figures.multiples import SmallPanel, small_multiples
from glucoscope.presentation.figures.theme import (
    SERIES,
    SYMBOLS,
    Figure,
    Look,
    Trace,
    axis,
    dots,
    faded,
    figure,
    line,
    plain,
    ribbon,
    upright,
    wrapped,
)
from glucoscope.presentation.messages.cohort.endpoints import share_label
from glucoscope.presentation.messages.cohort.trial import difference, hours_of
from glucoscope.presentation.messages.translation import _

_LONGEST_NAME = 24
_NARROW_LABEL_CHARACTERS = 20
_ROW_PX = 38
_ARM_PX = 14
_AXES_PX = 90
_ROW_SHARE = 0.6  # of a row's height, over which its arms are spread
_DASHES = ("solid", "dash", "dot")


def colours_of(arms: Sequence[str]) -> dict[str, str]:
    return dict(zip(arms, cycle(SERIES)))


def forest_plot(table: pd.DataFrame, arms: Sequence[str], look: Look) -> Figure:
    """For endpoints in percent, and one part of the day. `arms` has the reference first."""
    reference, *others = arms
    endpoints = table.endpoint.unique().tolist()
    colours = colours_of(arms)
    traces = []
    for number, (arm, symbol) in enumerate(zip(others, cycle(SYMBOLS))):
        rows = table[table.arm == arm]
        offset = _ROW_SHARE * ((number + 0.5) / len(others) - 0.5)
        intervals = {
            "array": (rows.high95 - rows.difference).tolist(),
            "arrayminus": (rows.difference - rows.low95).tolist(),
            "color": colours[arm],
            "width": 0,
        }
        marks = dots(
            rows.difference,
            np.arange(len(rows)) + offset,
            colours[arm],
            plain(arm, _LONGEST_NAME),
            10,
            symbol,
            hover="%{text}",
        )
        traces.append(marks | {"error_x": intervals, "text": [difference(row, look.unit) for row in rows.itertuples()]})
    names = [share_label(endpoint, look.unit) for endpoint in endpoints]
    if look.narrow:
        names = [wrapped(name, _NARROW_LABEL_CHARACTERS) for name in names]
    # Translators: a short axis title. They are percentage points, compared with the trial's reference arm.
    against = _("Points against {arm}", arm=plain(reference, _LONGEST_NAME))
    return figure(
        traces,
        xaxis=axis(f"{against}<br>{hours_of(table.part.iloc[0])}"),
        yaxis={"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.5, -0.5]},
        shapes=[upright(0, dash="solid", layer="below")],
        showlegend=True,
        height=_AXES_PX + len(names) * (_ROW_PX + _ARM_PX * (len(others) - 1)),
    )


def arm_days_plot(days_by_visit: Mapping[str, Sequence[ArmDay]], arms: Sequence[str], look: Look) -> Figure:
    colours = colours_of(arms)
    dashes = dict(zip(arms, cycle(_DASHES)))
    xaxis = look.day_axis(6)
    # Side by side, one panel's last label would run into the next one's first.
    xaxis |= {name: xaxis[name][:-1] for name in ("tickvals", "ticktext")}
    panels = []
    for visit, days in days_by_visit.items():
        traces = [trace for day in days for trace in _arm_traces(day, colours[day.arm], dashes[day.arm], look)]
        panels.append(SmallPanel(f"<b>{plain(visit, _LONGEST_NAME)}</b>", traces, [look.target_band()], xaxis))
    tops = [np.nanmax(day.upper_quartile) for days in days_by_visit.values() for day in days]
    columns = 1 if look.narrow else len(panels)
    return small_multiples(panels, columns, 220, look.glucose_axis(max(tops, default=0)))


def _arm_traces(day: ArmDay, colour: str, dash: str, look: Look) -> list[Trace]:
    hours = (day.minute / 60).tolist()
    middle_half = ribbon(hours, look.values(day.lower_quartile), look.values(day.upper_quartile), faded(colour, 0.15))
    name = plain(day.arm, _LONGEST_NAME)
    return [middle_half, line(hours, look.values(day.median), colour, name, 2.5, dash, hover=look.hover())]
