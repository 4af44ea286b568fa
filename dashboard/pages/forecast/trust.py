"""Whether the bands and the chances of a low mean what they say."""

from dashboard.components.cards import HIDDEN, Panel
from dashboard.components.controls import Slider
from dashboard.components.widgets import (
    table,
)
from dashboard.pages.forecast.choices import Shown, forecast_card
from glucoscope.backtest.registry import DEFAULT
from glucoscope.backtest.scoring.low_warnings import USUAL_THRESHOLD_PERCENT
from glucoscope.backtest.split import SensorSplit
from glucoscope.core.language.numbers import format_number, format_percent
from glucoscope.presentation.figures.scores import coverage_dots, reliability
from glucoscope.presentation.messages.backtest import trust as text
from glucoscope.presentation.messages.translation import N_, _

THRESHOLD = Slider(
    "threshold",
    N_("Warn at this chance of a low, in percent"),
    lowest=5,
    highest=90,
    step=5,
    default=USUAL_THRESHOLD_PERCENT,
)


@forecast_card(
    "warnings", N_("Warnings of lows"), 6, height=250, settings=THRESHOLD.labelled, method=text.warnings_method
)
def warnings(shown: Shown) -> Panel:
    if not (isinstance(shown.backtest.split, SensorSplit) and shown.has(DEFAULT)):
        return HIDDEN
    risk = shown.backtest.low_risk(shown.horizon)
    bins = risk.reliability()
    finding = text.warnings_finding(risk.warnings(shown.view[THRESHOLD]), shown.view.unit)
    return Panel(*finding, figure=reliability(bins) if bins else None)


@forecast_card("calibration", N_("Are the bands right?"), 6, folded=True, height=350, method=text.bands_method)
def calibration(shown: Shown) -> Panel:
    backtest = shown.backtest
    unit = shown.view.unit
    header = (_("Forecast made"), _("Moments"), _("Inside 80% band"), _("Band width"), _("Interval score"))
    rows = [
        (
            text.situation_name(situation, unit),
            format_number(band.moments, ","),
            format_percent(band.held),
            unit.number(band.width),
            unit.number(band.interval_score),
        )
        for situation, band in backtest.band_by_situation(shown.focus.name, shown.horizon).items()
    ]
    banded = [score for score in backtest.leaderboard(shown.horizon) if score.bands[0].moments]
    if not banded:  # the leaderboard says why
        return HIDDEN
    return Panel(
        *text.calibration_finding(backtest.score(shown.focus.name, shown.horizon), shown.horizon_min),
        figure=coverage_dots(banded),
        body=table(header, rows, _("Bands by kind of moment")) if rows else None,
    )
