"""Whether the bands and the chances of a low mean what they say."""

from dash import Input, html

from dashboard.pages.forecast.choices import Backtests, forecast_panel
from dashboard.pages.panels import HIDDEN, Panel, card
from dashboard.pages.widgets import slider
from glucoscope.figures.scores import coverage_dots, reliability
from glucoscope.forecast.ladder import DEFAULT
from glucoscope.forecast.low_warnings import LowRisk
from glucoscope.model.limits import LOW
from glucoscope.text.words import count


def cards() -> list[html.Section]:
    bands = (
        "Bands come from each model's own earlier errors, and widen or narrow as outcomes arrive. None uses the future."
    )
    lows = (
        "A low counts as warned of if the default's chance of a low reached the threshold within the horizon before it "
        "began. Moments over the threshold less than 30 minutes apart are one warning, false if no low followed."
    )
    threshold = slider("threshold", "Warn at this chance of a low, in percent", 5, 90, 5, 25, (5, 25, 50, 75, 90))
    return [
        card("calibration", "Calibration", 6, height=350, method=bands, hidden=True),
        card("warnings", "Lows", 6, height=250, below=threshold, method=lows, hidden=True),
    ]


@forecast_panel("calibration")
def calibration(tests: Backtests) -> Panel:
    row = tests.board.set_index("model").loc[tests.focus.name]
    title = f"{row.label}’s 80% band held {row.held80:.0f}% of the time, and its 95% band {row.held95:.0f}%"
    return Panel(
        title,
        f"Honest bands sit on the dotted lines. Over {count(row.moments, 'moment')}, {tests.ahead}.",
        coverage_dots(tests.board),
    )


@forecast_panel("warnings", Input("threshold", "value"))
def warnings(tests: Backtests, threshold: int) -> Panel:
    result, view = tests.of(DEFAULT), tests.view
    if tests.task.is_log or not result or result.p_low is None:
        return HIDDEN
    chances = result.p_low
    risk = view.remember(f"risk:{tests.column}", lambda: LowRisk.of(tests.task, chances, tests.column, view.period))
    found = risk.warnings(threshold / 100)
    title = f"Warned of {found.warned} of {count(found.lows, 'low')}" if found.lows else "No lows to warn of"
    if found.median_lead_min is not None:
        title += f", a median {found.median_lead_min:.0f} minutes ahead"
    text = (
        f"Had the default warned at a {threshold}% chance of going under {view.unit.format(LOW)} within "
        f"{risk.horizon_min} minutes, over {risk.days:.0f} days. "
        "The plot sets its stated chances against what followed."
    )
    checked = risk.reliability()
    return Panel(
        f"{title}, with {found.false_a_day:.1f} false warnings a day",
        text,
        reliability(checked) if len(checked) else None,
    )
