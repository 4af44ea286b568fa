"""The chance at bedtime of a low before morning."""

from dashboard.components.cards import HIDDEN, Panel
from dashboard.components.view import WHOLE_RECORD
from dashboard.components.widgets import Node, details, go_button, small_print, table
from dashboard.pages.forecast.choices import Shown, forecast_card
from glucoscope.backtest.night_scores import NightScores
from glucoscope.backtest.split import SensorSplit
from glucoscope.core.errors import Unavailable
from glucoscope.core.language.numbers import format_number, format_percent
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.scores import night_chances
from glucoscope.presentation.messages.backtest import nights as text
from glucoscope.presentation.messages.translation import N_, _


@forecast_card("nights", N_("Nights"), 6, scored=False, height=250, method=text.method)
def nights(shown: Shown) -> Panel:
    if not isinstance(shown.backtest.split, SensorSplit):
        return HIDDEN
    try:
        shown.backtest.require_measured()
    except Unavailable:  # the verdict's card says why
        return HIDDEN
    view = shown.view
    scores = shown.backtest.night_scores()
    more_nights = None
    if scores.auc is None and view.period != view.person.original.span:
        more_nights = go_button(_("Use the whole record"), period=WHOLE_RECORD, scroll="nights")
    evidence = details(
        _("Details: the chances and what happened"),
        small_print(text.how_well_told_apart(scores)),
        _calibration(scores),
        _contrasts(scores, view.unit),
    )
    finding = text.nights_finding(scores, view.look.notation)
    return Panel(*finding, figure=night_chances(scores, view.look), body=[more_nights, evidence])


def _calibration(scores: NightScores) -> Node:
    rows = [
        (_("About {chance:.0f}%", chance=group.said), format_number(group.count, ","), format_percent(group.seen))
        for group in scores.reliability
    ]
    return table((_("Forecast chance"), _("Nights"), _("Had a low")), rows, _("Forecast chances of a low in the night"))


def _contrasts(scores: NightScores, unit: Unit) -> Node:
    header = (_("On average"), _("Nights with a low"), _("Other nights"), _("Clear difference"))
    rows = [
        (_(text.TRAIT_NAMES[contrast.trait]), *text.means(contrast, unit), _("Yes") if contrast.is_clear else _("No"))
        for contrast in scores.contrasts
    ]
    return table(header, rows, _("How the nights differed")) if rows else None
