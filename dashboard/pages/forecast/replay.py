"""One moment: the forecasts made then, what went into them, and what happened."""

from dash import html

from dashboard.components import controls
from dashboard.components.cards import HIDDEN, Panel
from dashboard.components.graph import plot
from dashboard.components.view import PERSON
from dashboard.components.widgets import small_print, step_buttons
from dashboard.pages.forecast.choices import Shown, forecast_card
from glucoscope.backtest.registry import DEFAULT, EXPLAINABLE, PROPHET
from glucoscope.backtest.replay import Moment
from glucoscope.presentation.figures import replay as figures
from glucoscope.presentation.messages.backtest import replay as text
from glucoscope.presentation.messages.translation import N_, _

AT = controls.Moment(figures.MOMENT_PARAMETER, cleared_by=(PERSON,))

_OVERVIEW = "test-part"
_STEPS_KNOWN = 8  # each way, so that quick presses of Next need no answer in between


@forecast_card("replay", N_("One forecast"), 8, scored=False, height=440)
def replay(shown: Shown) -> Panel:
    view = shown.view
    moment = _moment(shown)
    forecast = shown.backtest.forecast_at(shown.focus.name, moment, shown.horizon)
    p_low = shown.backtest.forecast_at(DEFAULT, moment, shown.horizon).p_low if shown.has(DEFAULT) else None
    hint = small_print(_("Click a point in either plot to see the forecast from that time."))
    overview = figures.overview_figure(view.person, moment, view.period, view.look)
    overview_plot = plot(_OVERVIEW, overview, _("The days used for testing"), figures.OVERVIEW_HEIGHT, zooms=True)
    times = moment.steps_around(_STEPS_KNOWN)
    places = [{AT.name: time.isoformat()} for time in times]
    return Panel(
        *text.replay_finding(moment, shown.focus, forecast, p_low, view.look.notation),
        figure=figures.replay_figure(view.person, moment, shown.drawn, shown.focus.name, view.look),
        body=[hint, html.Div(overview_plot, id=_OVERVIEW)],
        controls=step_buttons("moment", places, times.index(moment.time), (_("Previous moment"), _("Next moment"))),
    )


@forecast_card("parts", N_("What moved the forecast"), 4, scored=False, height=440, method=text.effects_method)
def effects(shown: Shown) -> Panel:
    if not shown.has(EXPLAINABLE):
        return HIDDEN
    result = shown.backtest.result(EXPLAINABLE)
    moment = _moment(shown)
    forecast = shown.backtest.forecast_at(EXPLAINABLE, moment, shown.horizon)
    drawn = figures.effects_figure(moment, result, shown.view.look)
    return Panel(*text.effects_finding(result, forecast, shown.view.unit), figure=drawn)


@forecast_card(
    "day-ahead",
    N_("The day ahead"),
    scored=False,
    folded=True,
    height=290,
    method=text.day_ahead_method,
    by_period=False,
)
def day_ahead(shown: Shown) -> Panel:
    if not shown.has(PROPHET):
        return HIDDEN
    view = shown.view
    day = shown.backtest.day_ahead(_moment(shown))
    drawn = figures.day_ahead_figure(view.person, day, shown.backtest.result(PROPHET).look, view.look)
    return Panel(*text.day_ahead_finding(day, view.look.notation), figure=drawn)


@forecast_card("components", N_("The parts of Prophet's curve"), scored=False, folded=True, height=290, by_period=False)
def components(shown: Shown) -> Panel:
    if not shown.has(PROPHET):
        return HIDDEN
    curves = shown.backtest.components()
    drawn = figures.components_figure(curves, shown.backtest.result(PROPHET).look, shown.view.look)
    return Panel(*text.components_finding(curves, shown.view.look.notation), figure=drawn)


def _moment(shown: Shown) -> Moment:
    return shown.backtest.moment(shown.view[AT])
