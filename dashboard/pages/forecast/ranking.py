"""The verdict and the leaderboard."""

import gzip

from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.downloads import File, Table, download, in_english, view_settings
from dashboard.components.progress import is_stopped
from dashboard.components.view import View
from dashboard.components.widgets import (
    Node,
    details,
    notice,
    small_print,
    table,
)
from dashboard.pages.forecast import cells
from dashboard.pages.forecast.choices import Shown, backtest_of, controls, forecast_card, ready_backtest
from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.registry import DEFAULT
from glucoscope.backtest.results import Failure
from glucoscope.backtest.scoring.scores import Score
from glucoscope.backtest.split import SensorSplit
from glucoscope.backtest.tables import rounded_scores
from glucoscope.backtest.trained_on import with_unknown
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest import ranking as text
from glucoscope.presentation.messages.backtest.across import trained_on_line
from glucoscope.presentation.messages.backtest.phrases import cautions, too_good_warning
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.readers.export import to_csv

_MOST_DOWNLOADED = 10_000  # moments; each is a row for every model and horizon
_PACKING_LEVEL = 4  # more takes several times as long, for a few percent
_COLUMNS = (
    *(N_("Model"), N_("RMSE"), N_("MAE"), N_("MARD"), N_("Error removed")),
    *(
        N_("Inside 80% band"),
        N_("Band width"),
        N_("Interval score"),
        N_("Inside 95% band"),
        N_("Band width"),
        N_("Zone A"),
    ),
)


class PackedTable(Table):
    """For a long table: gzipped, and with its settings on the first row alone."""

    def as_file(self) -> File:
        first = Table(self.rows[:1], self.settings).as_file().content
        rest = to_csv(self.rows[1:].assign(settings="", glucoscope_version=""), header=False).encode()
        return File("csv.gz", gzip.compress(first + rest, _PACKING_LEVEL))


@card("verdict", N_("Best forecast"), settings=controls)
def verdict(view: View) -> Panel:
    whole = backtest_of(view)
    whole.require_measured()
    models = len(whole.compared_models)
    if len(whole.waiting()) == models:
        return _nothing_to_compare(view)
    shown = Shown(view, ready_backtest(view))
    run = len(shown.backtest.compared_models)
    if run < min(2, models):
        return _nothing_to_compare(view)
    found = shown.backtest.verdict(shown.horizon)
    title, evidence = text.verdict_finding(found, view.unit)
    if run < models and is_stopped(view, whole.jobs()):
        title = _("Stopped after {run} of {models} models: {verdict}", run=run, models=models, verdict=title)
    elif run < models:
        title = _("So far, after {run} of {models} models: {verdict}", run=run, models=models, verdict=title)
    notes = [cautions(shown.backtest.results)]
    if shown.has(DEFAULT) and isinstance(whole.split, SensorSplit):
        notes.insert(0, trained_on_line(whole.trained_on_person(DEFAULT)))
    if whole.person.original.digest != view.person.original.digest:
        notes.append(text.cut_short(whole.person.original.span))
    too_good = too_good_warning(shown.backtest.results)
    body = [
        too_good and notice("", too_good, warning=True),
        *(small_print(note) for note in notes if note),
        details(_("Details"), small_print(text.verdict_details(found))),
    ]
    return Panel(title, evidence, body=body)


@forecast_card(
    "leaderboard",
    N_("All models"),
    method=text.leaderboard_method,
    downloads={"scores": N_("Scores (CSV)"), "predictions": N_("Predictions (CSV, compressed)")},
)
def leaderboard(shown: Shown) -> Panel:
    unit = shown.view.unit
    board = shown.backtest.leaderboard(shown.horizon)
    runs = shown.backtest.runs
    descriptions = [html.P([html.Strong(f"{translated(run.look.label)}. "), text.about(run)]) for run in runs]
    body = [
        table([_(column) for column in _COLUMNS], [_row(score, unit) for score in board], _("All models")),
        [small_print(text.failure_sentence(run)) for run in runs if isinstance(run, Failure)],
        _further_scores(board, unit),
        details(_("What each model is"), descriptions),
    ]
    return Panel(*text.leaderboard_finding(board, shown.horizon_min, unit), body=body)


@download("scores", who="members")
@in_english()
def scores(view: View) -> Table:
    whole = backtest_of(view)
    ready = whole.ready()
    return Table(with_unknown(rounded_scores(ready.scores(), 3)), _settings(view, whole, ready))


@download("predictions", who="members")
@in_english()
def predictions(view: View) -> Table:
    whole = backtest_of(view)
    if whole.origin_count > _MOST_DOWNLOADED:
        raise GlucoscopeError(
            Message("That is too many forecasts for a browser. Choose a shorter period, or use `glucoscope backtest`.")
        )
    ready = whole.ready()
    return PackedTable(ready.predictions(), _settings(view, whole, ready))


def _nothing_to_compare(view: View) -> Panel:
    if is_stopped(view, backtest_of(view).jobs()):
        return Panel(
            _("Stopped before there were forecasts to compare"), _("Press “Run the rest” to go on."), empty=True
        )
    return Panel(_("No forecasts to compare yet"), explain(Unavailable(Reason.NONE_READY)), empty=True)


def _settings(view: View, whole: Backtest, ready: Backtest) -> dict[str, object]:
    """They name the models that are missing, or the download would look whole."""
    missing = [f"{model.name} (not run yet)" for model in whole.compared_models if model not in ready.compared_models]
    missing += [f"{name} (gave no forecast)" for name in ready.failures()]
    return view_settings(view, test_from=whole.split.test_from.isoformat(), missing_models=", ".join(missing) or "none")


def _further_scores(board: list[Score], unit: Unit) -> Node:
    title = _("Bias, gRMSE and time gain")
    rows = [
        [
            translated(score.label),
            cells.size(score.bias, unit, signed=True),
            cells.size(score.glucose_rmse, unit),
            cells.number(score.time_gain_min, ".0f"),
        ]
        for score in board
    ]
    header = (_("Model"), _("Bias"), _("gRMSE"), _("Time gain, minutes"))
    return details(title, table(header, rows, title), small_print(text.further_scores_method()))


def _row(score: Score, unit: Unit) -> list[str]:
    narrow, wide = score.bands
    return [
        translated(score.label),
        cells.size(score.rmse, unit),
        cells.size(score.mae, unit),
        cells.share(score.mard),
        cells.share(score.skill),
        cells.share(narrow.held),
        unit.number(narrow.width),
        unit.number(narrow.interval_score),
        cells.share(wide.held),
        unit.number(wide.width),
        cells.share(score.zone_a),
    ]
