"""Where the errors lie: by slice, on the clinical grids, at their worst, and as a distribution."""

from dashboard.components.cards import Panel
from dashboard.components.controls import Choice
from dashboard.components.view import View
from dashboard.components.widgets import Node, go_button, table
from dashboard.pages.forecast.choices import Shown, backtest_of, forecast_card, working_models
from dashboard.pages.forecast.replay import AT
from glucoscope.backtest.scoring.grids import GRIDS
from glucoscope.backtest.scoring.slices import Miss, SliceBy
from glucoscope.backtest.split import SensorSplit
from glucoscope.presentation.figures.scores import error_grid, error_lines, paired_histograms
from glucoscope.presentation.messages.backtest import errors as text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.translation import N_, _

_SLICINGS = {
    SliceBy.HORIZON: N_("How far ahead"),
    SliceBy.HOUR: N_("Time of day"),
    SliceBy.MEAL: N_("After meals"),
    SliceBy.RANGE: N_("Glucose range"),
}


def _slicings(view: View) -> dict[str, str]:
    has_horizons = isinstance(backtest_of(view).split, SensorSplit)
    return {by.value: _(label) for by, label in _SLICINGS.items() if has_horizons or by is not SliceBy.HORIZON}


SLICE_BY = Choice("slice", N_("What to split the errors by"), _slicings)
GRID = Choice("grid-kind", N_("Kind of error grid"), {key: grid.name for key, grid in GRIDS.items()})
SPREAD_OF = Choice("spread-of", N_("Model"), working_models, default="window-trees", dropdown=True)


@forecast_card("slices", N_("When errors are largest"), 6, folded=True, height=330, controls=[SLICE_BY])
def slices(shown: Shown) -> Panel:
    view = shown.view
    errors = shown.backtest.errors_by(SliceBy(view[SLICE_BY]), shown.horizon)
    finding = text.slices_finding(errors, shown.focus, shown.horizon_min, view.unit)
    return Panel(*finding, figure=error_lines(errors, shown.drawn, view.look))


@forecast_card("grid", N_("Error grid"), 6, folded=True, height=380, controls=[GRID], method=text.grid_method)
def grid(shown: Shown) -> Panel:
    zones = shown.backtest.grid_zones(shown.focus.name, shown.view[GRID], shown.horizon)
    finding = text.zones_finding(zones, shown.focus, shown.horizon_min)
    return Panel(*finding, figure=error_grid(zones, shown.view.look))


@forecast_card("misses", N_("Largest errors"), 6, folded=True)
def misses(shown: Shown) -> Panel:
    unit = shown.view.unit
    worst = shown.backtest.worst_misses(shown.focus.name, shown.horizon)
    header = (_("Forecast made"), _("Glucose then"), _("Forecast"), _("Real value"), _("Forecast error"))
    body = table(header, [_miss_row(miss, shown.view.look.notation) for miss in worst], _("Largest errors"))
    return Panel(*text.misses_finding(worst, shown.focus, shown.horizon_min, unit), body=body)


@forecast_card("spread", N_("Forecast against real values"), folded=True, height=280, controls=[SPREAD_OF])
def spread(shown: Shown) -> Panel:
    result = shown.backtest.result(shown.view[SPREAD_OF])
    distributions = shown.backtest.distributions(result.name, shown.horizon)
    drawn = paired_histograms(distributions, result.look, shown.view.look)
    return Panel(*text.distributions_finding(distributions, result), figure=drawn)


def _miss_row(miss: Miss, notation: Notation) -> list[Node]:
    unit = notation.unit
    return [
        go_button(notation.moment(miss.time), to={AT.name: miss.time.isoformat()}, scroll="replay"),
        unit.number(miss.now),
        unit.number(miss.forecast),
        unit.number(miss.real),
        unit.number(miss.error, signed=True),
    ]
