"""Whether the bands and the chances of a low mean what they say."""

import htpy as h

from dashboard.kit import HIDDEN, Panel, Slider, View, field, table
from dashboard.pages.forecast.choices import Shown, forecast_card
from glucoscope.backtest.low_warnings import USUAL_THRESHOLD_PERCENT
from glucoscope.backtest.registry import DEFAULT
from glucoscope.backtest.split import SensorSplit
from glucoscope.presentation.figures.scores import coverage_dots, reliability
from glucoscope.presentation.messages.backtest import trust as said

THRESHOLD = Slider(
    "threshold",
    "Warn at this chance of a low, in percent",
    lowest=5,
    highest=90,
    step=5,
    default=USUAL_THRESHOLD_PERCENT,
)

_SITUATION_COLUMNS = ("Forecast made", "Moments", "80% band held", "Width", "Interval score")


def _threshold(view: View) -> h.Node:
    return field(THRESHOLD.label, THRESHOLD.widget(view))


@forecast_card("warnings", "Lows", 6, height=250, settings=_threshold, method=said.WARNINGS_METHOD)
def warnings(shown: Shown) -> Panel:
    if not (isinstance(shown.backtest.split, SensorSplit) and shown.has(DEFAULT)):
        return HIDDEN
    risk = shown.backtest.low_risk(shown.horizon)
    bins = risk.reliability()
    finding = said.warnings_finding(risk.warnings(shown.view[THRESHOLD]), shown.view.unit)
    return Panel(*finding, figure=reliability(bins) if bins else None)


@forecast_card("calibration", "Calibration", 6, folded=True, height=350, method=said.BANDS_METHOD)
def calibration(shown: Shown) -> Panel:
    backtest = shown.backtest
    unit = shown.view.unit
    rows = [
        (
            said.situation_name(score.situation, unit),
            f"{score.moments:,}",
            f"{score.band.held:.0f}%",
            unit.number(score.band.width),
            unit.number(score.band.interval_score),
        )
        for score in backtest.band_by_situation(shown.focus.name, shown.horizon)
    ]
    banded = [score for score in backtest.leaderboard(shown.horizon) if score.bands[0].moments]
    if not banded:  # the leaderboard says why
        return HIDDEN
    return Panel(
        *said.calibration_finding(backtest.score(shown.focus.name, shown.horizon), shown.horizon_min),
        figure=coverage_dots(banded),
        body=table(_SITUATION_COLUMNS, rows, "Bands by kind of moment") if rows else None,
    )
