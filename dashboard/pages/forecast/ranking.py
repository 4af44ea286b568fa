"""The verdict and the leaderboard."""

from typing import Any

import pandas as pd
from dash import html

from dashboard.pages.downloads import Table, download, download_button, view_settings
from dashboard.pages.forecast.choices import CHOICES, Backtests, forecast_panel
from dashboard.pages.panels import Panel, card, panel
from dashboard.pages.view import VIEW, View
from dashboard.pages.widgets import table
from glucoscope.forecast.backtest import predictions
from glucoscope.forecast.ladder import BASELINE, LADDER, models_for
from glucoscope.forecast.scores import score_table
from glucoscope.forecast.verdict import Lead, verdict
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.period import day_label
from glucoscope.text.words import count

_MOST_DOWNLOADED = 10_000  # moments; each is a row for every model and horizon
_ABOUT = {model.name: model.about for model in LADDER}


def verdict_card(controls: html.Div) -> html.Section:
    return card("verdict", "Verdict", below=controls)


def leaderboard_card() -> html.Section:
    method = (
        "Models learn from the first two thirds of the readings, and are scored on the same moments of the rest. RMSE "
        "and MAE are typical errors, and MARD is the error as a share of the real value. Skill is how much of the RMSE "
        "of “stays the same” a model removes. Zone A is Clarke's: within 20%, or low when the real value is."
    )
    actions = [download_button("scores", "Scores CSV"), download_button("predictions", "Predictions CSV")]
    return card("leaderboard", "Leaderboard", method=method, actions=actions, hidden=True)


@panel("verdict", CHOICES, graph=False, view=VIEW)
def say_which(view: View, chosen: list[Any]) -> Panel:
    tests = Backtests(view, *chosen[:3])
    moments = tests.moments
    if len(tests.working) < 2:
        return Panel("No forecasts to compare yet", "Each model shows here as soon as it has run.")
    found = verdict(moments, tests.working, BASELINE.label)
    lead = found.over_baseline
    if found.best.name == BASELINE.name:
        title, text = f"No model beats “stays the same” {tests.ahead}", ""
    else:
        title = f"{found.best.label} is best {tests.ahead}, with {lead.percent:.0f}% less error than “stays the same”"
        text = _chance(lead)
        if (second := found.over_runner_up) and second.over != BASELINE.label:
            text += f" Its lead over the next, {second.over}, is {second.percent:.1f}%"
            text += ", also more than chance." if second.is_clear else ", which may be chance."
    since = day_label(pd.Timestamp(tests.task.readings.time[tests.task.split]))
    basis = (
        f" Its typical error (RMSE) is {view.unit.format(found.rmse)}, over {count(len(moments.places), 'moment')} on "
        f"{count(found.days, 'day')} of this period. The models learned only from data before {since}."
    )
    total = len(models_for(view.record))
    return Panel(
        f"So far, with {len(tests.ready)} of {total} models run: " * (len(tests.ready) < total) + title, text + basis
    )


def _chance(lead: Lead) -> str:
    if lead.interval is None:
        return "There are too few days to tell whether that is more than chance."
    low, high = lead.interval
    return (
        f"That {'is more than' if lead.is_clear else 'may be'} chance: "
        f"resampling whole days gives {low:.0f}% to {high:.0f}%."
    )


@forecast_panel("leaderboard", graph=False)
def rank(tests: Backtests) -> Panel:
    unit, board = tests.view.unit, tests.board

    def size(mgdl: float) -> str:
        return f"{unit.convert(mgdl):.{unit.decimals + 1}f}"

    def share(percent: float) -> str:
        return "–" if pd.isna(percent) else f"{percent:z.1f}%".replace("-", "−")

    header = ("Model", "RMSE", "MAE", "MARD", "Skill", "80% band held", "Width", "95% band held", "Width", "Zone A")
    rows = [
        (
            row.label,
            size(row.rmse),
            size(row.mae),
            share(row.mard),
            share(row.skill),
            share(row.held80),
            unit.number(row.width80),
            share(row.held95),
            unit.number(row.width95),
            share(row.zone_a),
        )
        for row in board.itertuples()
    ]
    failed = [
        html.P(f"{each.label} gave no forecast. {each.failure}", className="note")
        for each in tests.ready
        if each.failure
    ]
    about = [html.P([html.Strong(f"{each.label}. "), f"{_ABOUT[each.name]} {each.note}"]) for each in tests.ready]
    body: list[Any] = [
        table(header, rows, "Leaderboard"),
        *failed,
        html.Details([html.Summary("What each model is"), *about]),
    ]
    beating = int((board.skill > 0.005).sum())
    title = f"{beating} of {count(len(board) - 1, 'model')} beat “stays the same” {tests.ahead}"
    return Panel(
        title,
        f"Best first, on the same {count(board.moments[0], 'moment')}. Errors and widths are in {unit}.",
        body=body,
    )


@download("scores")
def scores(view: View) -> Table:
    tests = Backtests(view)
    tests.require_scores()
    return score_table(tests.task, tests.working, view.period).round(3), view_settings(view, **_split(tests))


@download("predictions")
def every_forecast(view: View) -> Table:
    tests = Backtests(view)
    if view.period.holds(tests.task.tested_time).sum() > _MOST_DOWNLOADED:
        raise GlucoscopeError(
            "That is too many forecasts for a browser. Choose a shorter period, or use `glucoscope backtest`."
        )
    rows = pd.concat([predictions(tests.task, result, view.period) for result in tests.working])
    return rows, view_settings(view, **_split(tests))


def _split(tests: Backtests) -> dict[str, object]:
    return {"test_from": tests.task.readings.time[tests.task.split]}
