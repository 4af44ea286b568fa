"""The verdict and the leaderboard."""

import math

import htpy as h

from dashboard.kit import Panel, Table, View, card, download, download_button, table, view_settings
from dashboard.pages.forecast.choices import Shown, backtest_of, controls, forecast_card, ready_backtest
from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.results import Failure
from glucoscope.backtest.scores import Score
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest import ranking as said
from glucoscope.presentation.messages.backtest.phrases import cautions
from glucoscope.presentation.messages.refusals import explain

_MOST_DOWNLOADED = 10_000  # moments; each is a row for every model and horizon
_COLUMNS = (
    *("Model", "RMSE", "MAE", "MARD", "Skill"),
    *("80% band held", "Width", "Interval score", "95% band held", "Width", "Zone A"),
)
_WAITING = Panel(said.NOTHING_TO_COMPARE, explain(Unavailable(Reason.NONE_READY)), empty=True)


@card("verdict", "Verdict", settings=controls)
def verdict(view: View) -> Panel:
    whole = backtest_of(view)
    whole.require_measured()
    models = len(whole.compared_models)
    if len(whole.waiting()) == models:
        return _WAITING
    shown = Shown(view, ready_backtest(view))
    run = len(shown.backtest.compared_models)
    if run < min(2, models):
        return _WAITING
    finding = said.verdict_finding(shown.backtest.verdict(shown.horizon), view.unit, run, models)
    notes = [cautions(shown.backtest.results)]
    if whole.person.original.digest != view.person.original.digest:
        notes.append(said.cut_short(whole.person.original.span))
    return Panel(*finding, body=[h.p(".note")[note] for note in notes if note])


@forecast_card(
    "leaderboard",
    "Leaderboard",
    method=said.LEADERBOARD_METHOD,
    downloads=[download_button("scores", "Scores CSV"), download_button("predictions", "Predictions CSV")],
)
def leaderboard(shown: Shown) -> Panel:
    unit = shown.view.unit
    board = shown.backtest.leaderboard(shown.horizon)
    runs = shown.backtest.runs
    body: list[h.Node] = [
        table(_COLUMNS, [_row(score, unit) for score in board], "Leaderboard"),
        [h.p(".note")[said.failure_sentence(run)] for run in runs if isinstance(run, Failure)],
        h.details[
            h.summary["What each model is"],
            [h.p[h.strong[f"{run.look.label}. "], said.about(run)] for run in runs],
        ],
    ]
    return Panel(*said.leaderboard_finding(board, shown.horizon_min, unit), body=body)


@download("scores")
def scores(view: View) -> Table:
    whole = backtest_of(view)
    ready = whole.ready()
    return Table(ready.scores().round(3), _settings(view, whole, ready))


@download("predictions")
def predictions(view: View) -> Table:
    whole = backtest_of(view)
    if whole.origin_count > _MOST_DOWNLOADED:
        raise GlucoscopeError(said.TOO_MANY_TO_DOWNLOAD)
    ready = whole.ready()
    return Table(ready.predictions(), _settings(view, whole, ready))


def _settings(view: View, whole: Backtest, ready: Backtest) -> dict[str, object]:
    not_run = [model.name for model in whole.compared_models if model not in ready.compared_models]
    missing = said.missing_models(not_run, list(ready.failures()))
    return view_settings(view, test_from=whole.split.test_from.isoformat(), missing_models=missing)


def _row(score: Score, unit: Unit) -> list[str]:
    narrow, wide = score.bands
    return [
        score.label,
        _size(score.rmse, unit),
        _size(score.mae, unit),
        _share(score.mard),
        _share(score.skill),
        _share(narrow.held),
        _width(narrow.width, unit),
        _width(narrow.interval_score, unit),
        _share(wide.held),
        _width(wide.width, unit),
        _share(score.zone_a),
    ]


def _size(mgdl: float, unit: Unit) -> str:
    return f"{unit.convert(mgdl):.{unit.decimals + 1}f}"


def _width(mgdl: float, unit: Unit) -> str:
    return "–" if math.isnan(mgdl) else unit.number(mgdl)


def _share(percent: float) -> str:
    return "–" if math.isnan(percent) else f"{percent:z.1f}%".replace("-", "−")
