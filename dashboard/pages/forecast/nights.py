"""The chance at bedtime of a low before morning."""

import htpy as h

from dashboard.kit import HIDDEN, Panel, go_button, table
from dashboard.kit.view import WHOLE_RECORD
from dashboard.pages.forecast.choices import Shown, forecast_card
from glucoscope.backtest.night_scores import NightScores
from glucoscope.backtest.split import SensorSplit
from glucoscope.core.errors import Unavailable
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.scores import night_chances
from glucoscope.presentation.messages.backtest import nights as said


@forecast_card("nights", "Nights", 6, scored=False, height=250, method=said.METHOD)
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
        more_nights = go_button("Use the whole record", period=WHOLE_RECORD)
    details = h.details[h.summary["Chances against what followed"], _calibration(scores), _contrasts(scores, view.unit)]
    finding = said.nights_finding(scores, view.look.notation)
    return Panel(*finding, figure=night_chances(scores, view.look), body=[more_nights, details])


def _calibration(scores: NightScores) -> h.Node:
    rows = [(f"About {group.said:.0f}%", f"{group.count:,}", f"{group.seen:.0f}%") for group in scores.reliability]
    return table(("Stated chance", "Nights", "Went low"), rows, "Stated chances of a low in the night")


def _contrasts(scores: NightScores, unit: Unit) -> h.Node:
    if not scores.contrasts:
        return None
    rows = [
        (
            said.TRAIT_NAMES[contrast.trait],
            said.trait_value(contrast.trait, contrast.with_low, unit),
            said.trait_value(contrast.trait, contrast.without, unit),
            "Yes" if contrast.is_clear else "No",
        )
        for contrast in scores.contrasts
    ]
    return table(("On average", "With a low", "Without", "More than chance"), rows, "What set the nights apart")
