"""One moment: the forecasts made then, what went into them, and what happened."""

from dataclasses import replace
from typing import Any

import numpy as np
from dash import html

from dashboard.pages.forecast.choices import Backtests, forecast_panel
from dashboard.pages.panels import HIDDEN, Panel, card, follow_clicks, graph
from dashboard.pages.view import parameter, parse_time
from dashboard.pages.widgets import step_buttons, step_targets
from glucoscope.figures.replay import (
    MODEL_COLOURS,
    components_figure,
    day_ahead_figure,
    parts_figure,
    replay_figure,
    test_part,
)
from glucoscope.forecast.backtest import Result
from glucoscope.forecast.ladder import DEFAULT, EXPLAINABLE, PROPHET
from glucoscope.forecast.models.prophet_curve import DAILY
from glucoscope.forecast.replay import Moment, day_ahead, well_seen
from glucoscope.model.limits import LOW
from glucoscope.model.period import moment_label
from glucoscope.text.words import clock

_AT = parameter("at")
_FEW_HOURS = " Hours with hardly any fingersticks are left out."


def replay_cards() -> list[html.Section]:
    hint = html.P("Click any moment, above or in this view of the period, to forecast from there.", className="note")
    below, steps = [hint, graph("moments-graph", 130)], step_buttons("replay", "moment")
    parts = "In this model, insulin can never raise glucose and carbs can never lower it."
    return [
        card("replay", "Replay", 8, height=440, controls=steps, below=below, hidden=True),
        card("parts", "What moved the forecast", 4, height=440, method=parts, hidden=True),
    ]


def prophet_cards() -> list[html.Section]:
    day = "Prophet's bands here are the spread of its errors in the 14 days up to the moment."
    return [
        card("day-ahead", "The day ahead", 5, height=290, method=day, hidden=True),
        card("components", "Prophet's components", 7, height=290, hidden=True),
    ]


def _moment(tests: Backtests, at: str | None) -> Moment:
    time = parse_time(at)
    return Moment.nearest(tests.task, time) if time else Moment.opening(tests.task, tests.view.period)


@forecast_panel("replay", _AT, scored=False, on_top=True, clicks=True)
def replay(tests: Backtests, at: str | None) -> Panel:
    moment, main, look = _moment(tests, at), tests.focus, tests.view.look
    before, after = (
        {"at": other.time.isoformat()} if other.place != moment.place else None
        for other in map(moment.stepped, (-1, 1))
    )
    others = step_targets("replay", before, after)
    others["moments-graph"] = {"figure": test_part(moment, moment.tested_within(tests.view.period), look)}
    drawn = replay_figure(moment, tests.drawn, main.name, look)
    return Panel(_outcome(tests, moment, main), _circumstances(tests, moment, main), drawn, others=others)


def _outcome(tests: Backtests, moment: Moment, result: Result) -> str:
    unit, real = tests.view.unit, tests.task.tested_outcomes[moment.place, tests.column]
    said = (
        f"On {moment_label(moment.time)}, {result.label} said {unit.format(result.mgdl[moment.place, tests.column])} "
        f"{tests.ahead}"
    )
    return f"{said}; it was {unit.number(real)}" if np.isfinite(real) else f"{said}; there is no reading to check it by"


def _circumstances(tests: Backtests, moment: Moment, result: Result) -> str:
    unit, (low, high) = tests.view.unit, result.bands(moment.place, tests.column)[:2]
    insulin, carbs = moment.on_board()
    acting = [
        f"{amount:.{decimals}f} {name}"
        for amount, decimals, name in ((insulin, 1, "U of insulin"), (carbs, 0, "g of carbs"))
        if amount is not None
    ]
    text = f"Glucose was {unit.number(moment.mgdl)}" + f", with about {' and '.join(acting)} on board" * bool(acting)
    text += f". The 80% band was {unit.number(low)} to {unit.number(high)}."
    if (default := tests.of(DEFAULT)) and default.p_low is not None:
        text += (
            f" The default put the chance of going under {unit.number(LOW)} at "
            f"{default.p_low[moment.place, tests.column]:.0%}."
        )
    return text


@forecast_panel("parts", _AT, scored=False)
def parts(tests: Backtests, at: str | None) -> Panel:
    if not (result := tests.of(EXPLAINABLE)):
        return HIDDEN
    moment = _moment(tests, at)
    sizes: dict[str, Any] = {name: part[moment.place, tests.column] for name, part in result.parts.items()}
    name = max(sizes, key=lambda name: abs(sizes[name]))
    unit = tests.view.unit
    title = f"In the “{result.label}” model, {name.lower()} counted most"
    text = (
        f"This is the one model that can be taken apart. It forecast {unit.format(sum(sizes.values()), signed=True)}, "
        f"{tests.ahead}, with {unit.number(sizes[name], signed=True)} from {name.lower()}. {result.note}"
    )
    return Panel(title, text, parts_figure(moment, result, tests.view.look))


@forecast_panel("day-ahead", _AT, scored=False, by_period=False)
def next_day(tests: Backtests, at: str | None) -> Panel:
    if not (result := tests.of(PROPHET)):
        return HIDDEN
    moment, unit = _moment(tests, at), tests.view.unit
    time, mgdl, bands = day_ahead(moment, result)
    title = (
        f"Prophet's curve for the next day runs from {unit.number(np.nanmin(mgdl))} to {unit.format(np.nanmax(mgdl))}"
    )
    width = unit.number(np.nanmean(bands[1] - bands[0]))
    text = (
        f"From {moment_label(moment.time)}. It knows only the daily and weekly rhythm, so its 80% band is {width} wide."
    )
    text += _FEW_HOURS * tests.task.is_log
    return Panel(title, text, day_ahead_figure(moment, time, mgdl, bands, MODEL_COLOURS[result.name], tests.view.look))


@forecast_panel("components", scored=False)
def components(tests: Backtests) -> Panel:
    if not (result := tests.of(PROPHET)):
        return HIDDEN
    minute, daily = result.curves[DAILY]
    daily = np.where(well_seen(tests.task, minute), daily, np.nan)
    span = tests.view.unit.format(np.nanmax(daily) - np.nanmin(daily))
    title = f"The daily rhythm spans {span}, and peaks around {clock(minute[np.nanargmax(daily)])}"
    drawn = components_figure(replace(result, curves=result.curves | {DAILY: (minute, daily)}), tests.view.look)
    return Panel(title, "Prophet's forecast is the sum of these three." + _FEW_HOURS * tests.task.is_log, drawn)


follow_clicks("moments-graph")
