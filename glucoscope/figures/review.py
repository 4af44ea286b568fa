"""The Overview's plots."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from glucoscope.analysis.meals import OFFSETS_MIN, Meals
from glucoscope.analysis.profile import Profile, profile
from glucoscope.analysis.rates import Belief
from glucoscope.figures.multiples import SmallPanel, small_multiples
from glucoscope.figures.theme import (
    BOLUS,
    CARBS,
    GLUCOSE,
    MUTED,
    VERY_HIGH,
    Figure,
    Look,
    axis,
    day_axis,
    dots,
    faded,
    figure,
    leads_to,
    level,
    line,
    ribbon,
    time_axis,
)
from glucoscope.model.arrays import Array
from glucoscope.review import Review
from glucoscope.text.words import clock, count, duration


def profiles(named: Sequence[tuple[str, Profile]], look: Look) -> Figure:
    panels = []
    for name, found in named:
        hours, (p5, p25, p50, p75, p95) = (found.minute / 60).tolist(), look.values(found.mgdl)
        number = look.unit.number
        text = [
            f"{clock(minute)}<br>half: {number(b)}–{number(d)}<br>nine in ten: {number(a)}–{number(e)}"
            for minute, (a, b, _, d, e) in zip(found.minute, found.mgdl.T, strict=True)
        ]
        traces = [
            ribbon(hours, p5, p95, faded(GLUCOSE, 0.16), "5–95%"),
            ribbon(hours, p25, p75, faded(GLUCOSE, 0.34), "25–75%"),
            line(hours, p50, GLUCOSE, "Median", 3, text=text, hover=f"Median {look.hover()} at %{{text}}"),
        ]
        every_h = 6 if look.narrow or len(named) > 1 else 3
        ends = {"tickvals": [*range(0, 24, every_h)]} if len(named) > 1 else {}
        panels.append(
            SmallPanel(
                f"<b>{name}</b> · {count(found.days, 'day')}", traces, [look.target_band()], day_axis(every_h, **ends)
            )
        )
    highest = max(np.nanmax(found.mgdl) for _, found in named)
    return small_multiples(
        panels,
        1 if look.narrow else len(panels),
        200 if look.narrow else 250,
        look.glucose_axis(highest),
        hovermode="x",
    )


def meal_curves(meals: Meals, look: Look) -> Figure:
    hours, panels = (OFFSETS_MIN / 60).tolist(), []
    for meal in meals.responses:
        low, middle, high = look.values(meal.quartiles)
        traces = [
            ribbon(hours, low, high, faded(CARBS, 0.22), "25–75%"),
            line(hours, middle, CARBS, "Median", 2.5, hover=f"{look.hover()} after %{{x:.1f}} h"),
        ]
        number = count(meal.count, "dose" if meals.from_doses else "meal")
        rise = f"{look.unit.number(meal.rise_mgdl, signed=True)} after {duration(meal.peak_min)}"
        title = f"<b>{meal.name}</b> · {number}<br>{rise}"
        panels.append(
            SmallPanel(title, traces, [level(0)], {"tickvals": [0, 1, 2, 3], "ticksuffix": " h", "tickangle": 0})
        )
    values = np.array([meal.quartiles for meal in meals.responses])
    yaxis = axis(f"Change, {look.unit}", range=look.values([values.min() - 8, values.max() + 8]))
    return small_multiples(panels, 1 if look.narrow else len(panels), 130 if look.narrow else 200, yaxis)


def belief_curves(belief: Belief) -> Figure:
    shown = slice(None, None, 4)
    percent, (low, high) = 100 * belief.grid[shown], belief.interval
    inside = np.where((belief.grid >= low) & (belief.grid <= high), belief.posterior, np.nan)[shown] * 1000
    traces = [
        ribbon(percent.tolist(), 0 * inside, inside, faded(GLUCOSE, 0.2)),
        line(percent, belief.prior[shown] * 1000, MUTED, "Prior", dash="dot"),
        line(percent, belief.posterior[shown] * 1000, GLUCOSE, "Posterior", 3, hover="%{x:.0f}%"),
        line(percent, belief.likelihood[shown] * 1000, VERY_HIGH, "Likelihood", 1.5, "dash"),
    ]
    return figure(
        traces,
        xaxis=axis("The long-run rate", ticksuffix="%"),
        yaxis=axis("How plausible", showticklabels=False, rangemode="tozero"),
        margin={"l": 24},
        height=240,
    )


def on_board_curves(time: Array, insulin: Array | None, carbs: Array | None, look: Look) -> Figure:
    panels = []
    for name, values, colour, unit in (("Insulin", insulin, BOLUS, "U"), ("Carbs", carbs, CARBS, "g")):
        if values is not None:
            trace = line(
                time,
                values,
                colour,
                fill="tozeroy",
                fillcolor=faded(colour, 0.18),
                hover=f"%{{y:.1f}} {unit} at %{{x|%H:%M}}",
            )
            panels.append(
                SmallPanel(
                    f"{name} on board, {unit}",
                    [trace],
                    xaxis=time_axis(tickformat="%H:%M", tickformatstops=[], nticks=7),
                )
            )
    return small_multiples(panels, 1, 60, {"rangemode": "tozero", "nticks": 3}, margin={"l": 46 if look.narrow else 78})


def slot_dots(sticks: pd.DataFrame, medians: pd.Series, look: Look) -> Figure:
    sticks = sticks.tail(1500)
    places = {slot: index for index, slot in enumerate(medians.index)}
    x = sticks.slot.map(places).to_numpy(float) + np.random.default_rng(0).uniform(-0.22, 0.22, len(sticks))
    hover = f"{look.hover()}<br>%{{customdata|%a %-d %b}}"
    traces = [
        dots(
            x,
            look.values(sticks.value),
            faded(GLUCOSE, 0.55),
            "Fingerstick",
            customdata=sticks.day.dt.strftime("%Y-%m-%d").tolist(),
            hover=hover,
        ),
        dots(
            list(places.values()),
            look.values(medians),
            VERY_HIGH,
            "Median",
            13,
            "diamond",
            hover=f"Median {look.hover()}",
        ),
    ]
    xaxis = {"tickvals": list(places.values()), "ticktext": list(places), "showgrid": False}
    return figure(
        traces,
        xaxis=xaxis,
        yaxis=look.glucose_axis(sticks.value.max(), sticks.value.min()),
        shapes=[look.target_band()],
        meta=leads_to("day"),
        height=300,
    )


def typical_day_plot(review: Review, look: Look) -> Figure:
    return profiles([(str(review.period), profile(review.readings))], look)
