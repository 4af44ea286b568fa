"""Glucose lined up on meals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.presentation.figures.theme import (
    SERIES,
    Colour,
    Figure,
    Look,
    Trace,
    dots,
    faded,
    figure,
    label,
    leads_to,
    line,
    plain,
    upright,
)
from glucoscope.presentation.messages.review.meals import NamedGroups
from glucoscope.presentation.messages.translation import _
from glucoscope.review.meals.groups import MealGroup
from glucoscope.review.meals.measures import OFFSETS_MIN, PEAK_WITHIN_MIN

MOST_LINES = 100
MOST_OVERLAID_LINES = 20  # of each group

_HOURS = OFFSETS_MIN / 60
_DASHES = ("solid", "dash", "dot", "dashdot")
_LONGEST_LEGEND = 28
_LABEL_SHIFT_PX = 16


def meal_curves(group: MealGroup, look: Look) -> Figure:
    """Each meal as a thin line that leads to its day, under the median with the title's two numbers on it."""
    latest = np.arange(len(group))[-MOST_LINES:]
    went_low = group.meals.low_after.to_numpy()[latest]
    points = (group.start, group.furthest)
    hours = [point.minute / 60 for point in points]
    values = look.values([point.mgdl for point in points])
    traces = [
        _thin_lines(group, latest[~went_low], faded(Colour.GLUCOSE, 0.35), _("Each meal"), look),
        _thin_lines(group, latest[went_low], faded(Colour.LOW, 0.7), _("Went low"), look),
        line(_HOURS, look.values(group.median), Colour.GLUCOSE, _("Typical (median)"), 4),
        dots(hours, values, Colour.GLUCOSE, size=11),
    ]
    above = {"yshift": _LABEL_SHIFT_PX, "font": {"size": 15}}
    numbers = [
        label(f"<b>{look.notation.number(point.mgdl)}</b>", hour, value, xanchor=anchor, **above)
        for point, hour, value, anchor in zip(points, hours, values, ("right", "center"), strict=True)
    ]
    return _on_meal_axes(traces, group.curves[latest], look, annotations=numbers)


def overlaid(groups: NamedGroups, look: Look, with_meals: bool = True) -> Figure:
    """The median of each group, over its meals as thin lines or alone."""
    thin = []
    medians = []
    drawn = [group.median[None] for _name, group in groups]
    for (name, group), colour, dash in zip(groups, SERIES, _DASHES, strict=False):
        if with_meals:
            latest = np.arange(len(group))[-MOST_OVERLAID_LINES:]
            thin.append(_thin_lines(group, latest, faded(colour, 0.28), "", look))
            drawn.append(group.curves[latest])
        medians.append(line(_HOURS, look.values(group.median), colour, plain(name, _LONGEST_LEGEND), 3.5, dash))
    return _on_meal_axes([*thin, *medians], np.concatenate(drawn), look)


def hour_labels() -> dict[int, str]:
    return {0: _("Meal")} | {hour: _("{hours} h", hours=hour) for hour in range(1, PEAK_WITHIN_MIN // 60 + 1)}


def _thin_lines(group: MealGroup, places: Array, colour: str, name: str, look: Look) -> Trace:
    """One trace for them all, with a break after each."""
    meals = group.meals.iloc[places]
    mgdl = np.column_stack([group.curves[places], np.full(len(places), np.nan)])
    names = [
        f"{look.notation.moment(time)}<br>{plain(words)}".removesuffix("<br>")
        for time, words in zip(meals.time, meals.label, strict=True)
    ]
    return line(
        np.tile(np.r_[_HOURS, _HOURS[-1]], len(places)),
        look.values(mgdl.ravel()),
        colour,
        name if len(places) else "",
        1,
        text=np.repeat(names, mgdl.shape[1]).tolist(),
        customdata=np.repeat(meals.time.to_numpy("datetime64[D]").astype(str), mgdl.shape[1]).tolist(),
        hover=f"{look.hover()}<br>%{{text}}",
    )


def _on_meal_axes(traces: Sequence[Trace], mgdl: Array, look: Look, **layout: Any) -> Figure:
    ticks = hour_labels()
    xaxis = {
        "range": [float(_HOURS[0]), float(_HOURS[-1]) + 0.1],
        "tickvals": list(ticks),
        "ticktext": list(ticks.values()),
        "tickangle": 0,
    }
    return figure(
        traces,
        xaxis=xaxis,
        yaxis=look.glucose_axis(float(np.nanmax(mgdl)), float(np.nanmin(mgdl))),
        shapes=[look.target_band(), upright(0)],
        meta=leads_to("day"),
        **layout,
    )
