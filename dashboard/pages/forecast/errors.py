"""Where the errors lie: by slice, on the clinical grids, at their worst, and as a distribution."""

import htpy as h

from dashboard.kit import Choice, Panel, View, go_button, table
from dashboard.pages.forecast.choices import Shown, backtest_of, forecast_card, working_models
from dashboard.pages.forecast.replay import AT
from glucoscope.backtest.grids import GRIDS
from glucoscope.backtest.slices import Cut, Miss
from glucoscope.backtest.split import SensorSplit
from glucoscope.presentation.figures.scores import error_grid, error_lines, paired_histograms
from glucoscope.presentation.messages.backtest import errors as said
from glucoscope.presentation.messages.review.notation import Notation

_CUTS = {Cut.HORIZON: "Horizon", Cut.HOUR: "Time of day", Cut.MEAL: "After meals", Cut.RANGE: "Range"}
_MISS_COLUMNS = ("Forecast made", "Then", "Said", "Real", "Miss")


def _cuts(view: View) -> dict[str, str]:
    has_horizons = isinstance(backtest_of(view).split, SensorSplit)
    return {cut.value: label for cut, label in _CUTS.items() if has_horizons or cut is not Cut.HORIZON}


CUT = Choice("slice", "Error by", _cuts)
GRID = Choice("grid-kind", "Grid", {key: grid.name for key, grid in GRIDS.items()})
SPREAD_OF = Choice("spread-of", "Model", working_models, default="window-trees", dropdown=True)


@forecast_card("slices", "Error by", 6, folded=True, height=330, controls=[CUT])
def slices(shown: Shown) -> Panel:
    view = shown.view
    errors = shown.backtest.errors_by(Cut(view[CUT]), shown.horizon)
    finding = said.slices_finding(errors, shown.focus, shown.horizon_min, view.unit)
    return Panel(*finding, figure=error_lines(errors, shown.drawn, view.look))


@forecast_card("grid", "Error grid", 6, folded=True, height=380, controls=[GRID], method=said.GRID_METHOD)
def grid(shown: Shown) -> Panel:
    zoning = shown.backtest.zoning(shown.focus.name, shown.view[GRID], shown.horizon)
    finding = said.zoning_finding(zoning, shown.focus.label, shown.horizon_min)
    return Panel(*finding, figure=error_grid(zoning, shown.view.look))


@forecast_card("misses", "Worst misses", 6, folded=True)
def misses(shown: Shown) -> Panel:
    unit = shown.view.unit
    worst = shown.backtest.worst_misses(shown.focus.name, shown.horizon)
    body = table(_MISS_COLUMNS, [_miss_row(miss, shown.view.look.notation) for miss in worst], "Worst misses")
    return Panel(*said.misses_finding(worst, shown.focus.label, shown.horizon_min, unit), body=body)


@forecast_card("spread", "Forecast against real values", folded=True, height=280, controls=[SPREAD_OF])
def spread(shown: Shown) -> Panel:
    result = shown.backtest.result(shown.view[SPREAD_OF])
    distributions = shown.backtest.distributions(result.name, shown.horizon)
    drawn = paired_histograms(distributions, result.look, shown.view.look)
    return Panel(*said.distributions_finding(distributions, result.label), figure=drawn)


def _miss_row(miss: Miss, notation: Notation) -> list[h.Node]:
    unit = notation.unit
    return [
        go_button(notation.moment(miss.time), to={AT.name: miss.time.isoformat()}, scroll="replay"),
        unit.number(miss.now),
        unit.number(miss.forecast),
        unit.number(miss.real),
        unit.number(miss.error, signed=True),
    ]
