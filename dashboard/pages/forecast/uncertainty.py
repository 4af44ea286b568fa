"""A model's own bands and chances of a low, beside the calibrated ones."""

from collections.abc import Sequence

from dashboard.components.cards import HIDDEN, Panel
from dashboard.components.widgets import table
from dashboard.pages.forecast import cells
from dashboard.pages.forecast.choices import Shown, forecast_card
from glucoscope.backtest.scoring.scores import BandScore
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest import trust as text
from glucoscope.presentation.messages.translation import N_, _, translated

_COLUMNS = (
    N_("Model"),
    *(
        N_("Inside 80% band"),
        N_("Band width"),
        N_("Interval score"),
        N_("Inside 95% band"),
        N_("Band width"),
        N_("Interval score"),
    ),
    N_("Brier score"),
)


@forecast_card("own-uncertainty", N_("The models' own bands"), folded=True, method=text.own_uncertainty_method)
def own_uncertainty(shown: Shown) -> Panel:
    unit = shown.view.unit
    board = [score for score in shown.backtest.leaderboard(shown.horizon) if score.has_own_uncertainty]
    if not board:
        return HIDDEN
    rows = []
    for score in board:
        model = translated(score.label)
        rows.append([_("{model}, as given", model=model), *_figures(score.own_bands, score.own_brier, unit)])
        rows.append([_("{model}, calibrated", model=model), *_figures(score.bands, score.brier, unit)])
    body = table([_(column) for column in _COLUMNS], rows, _("The models' own bands"))
    return Panel(*text.own_uncertainty_finding(board, shown.focus.name, shown.horizon_min, unit), body=body)


def _figures(bands: Sequence[BandScore], brier: float, unit: Unit) -> list[str]:
    figures = []
    for band in bands:
        figures += [cells.share(band.held), unit.number(band.width), unit.number(band.interval_score)]
    return [*figures, cells.number(brier, ".4f")]
