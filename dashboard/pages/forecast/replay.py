"""One moment: the forecasts made then, what went into them, and what happened."""

import htpy as h

from dashboard.kit import HIDDEN, PERSON, Moment, Panel, plot, step_buttons
from dashboard.pages.forecast.choices import Shown, forecast_card
from glucoscope import backtest
from glucoscope.backtest.registry import DEFAULT, EXPLAINABLE, PROPHET
from glucoscope.presentation.figures import replay as figures
from glucoscope.presentation.messages.backtest import replay as said

AT = Moment(figures.MOMENT_PARAMETER, cleared_by=(PERSON,))


@forecast_card("replay", "Replay", 8, scored=False, height=440)
def replay(shown: Shown) -> Panel:
    view = shown.view
    moment = _moment(shown)
    forecast = shown.backtest.said(shown.focus.name, moment, shown.horizon)
    p_low = shown.backtest.said(DEFAULT, moment, shown.horizon).p_low if shown.has(DEFAULT) else None
    overview = figures.overview_figure(view.person, moment, view.period, view.look)
    return Panel(
        *said.replay_finding(moment, shown.focus.label, forecast, p_low, view.look.notation),
        figure=figures.replay_figure(view.person, moment, shown.drawn, shown.focus.name, view.look),
        body=[h.p(".note")[said.CLICK_HINT], plot(overview, "The test part", figures.OVERVIEW_HEIGHT, zooms=True)],
        controls=step_buttons("moment", _leading_to(moment.stepped(-1)), _leading_to(moment.stepped(1))),
    )


@forecast_card("parts", "What moved the forecast", 4, scored=False, height=440, method=said.PARTS_METHOD)
def parts(shown: Shown) -> Panel:
    if not shown.has(EXPLAINABLE):
        return HIDDEN
    result = shown.backtest.result(EXPLAINABLE)
    moment = _moment(shown)
    forecast = shown.backtest.said(EXPLAINABLE, moment, shown.horizon)
    drawn = figures.parts_figure(moment, result, shown.view.look)
    return Panel(*said.parts_finding(result, forecast, shown.view.unit), figure=drawn)


@forecast_card(
    "day-ahead",
    "The day ahead",
    5,
    scored=False,
    folded=True,
    height=290,
    method=said.DAY_AHEAD_METHOD,
    by_period=False,
)
def day_ahead(shown: Shown) -> Panel:
    if not shown.has(PROPHET):
        return HIDDEN
    view = shown.view
    day = shown.backtest.day_ahead(_moment(shown))
    drawn = figures.day_ahead_figure(view.person, day, shown.backtest.result(PROPHET).look, view.look)
    return Panel(*said.day_ahead_finding(day, view.look.notation), figure=drawn)


@forecast_card("components", "Prophet's components", 7, scored=False, folded=True, height=290, by_period=False)
def components(shown: Shown) -> Panel:
    if not shown.has(PROPHET):
        return HIDDEN
    curves = shown.backtest.components()
    drawn = figures.components_figure(curves, shown.backtest.result(PROPHET).look, shown.view.look)
    return Panel(*said.components_finding(curves, shown.view.look.notation), figure=drawn)


def _moment(shown: Shown) -> backtest.Moment:
    return shown.backtest.moment(shown.view[AT])


def _leading_to(moment: backtest.Moment | None) -> dict[str, str] | None:
    return None if moment is None else {AT.name: moment.time.isoformat()}
