"""Models: which forecast works across a cohort, and for whom it does not."""

import math
from typing import Any

import pandas as pd
from dash import html

from dashboard.components.cards import HIDDEN, Panel, block, card
from dashboard.components.controls import Choice
from dashboard.components.downloads import File, Table, download, in_english
from dashboard.components.page import Page
from dashboard.components.progress import is_stopped, job_status
from dashboard.components.view import WHOLE_RECORD, View
from dashboard.components.widgets import (
    Node,
    field_row,
    go_button,
    notice,
    small_print,
    table,
)
from dashboard.pages.forecast import choices
from dashboard.pages.model_choices import (
    AHEAD,
    COMPARED,
    GROUPED_BY,
    MAP_PAGE,
    PEOPLE,
    SPLIT,
    STARTED,
    Comparison,
    label_of,
)
from dashboard.pages.people.cohort import COHORT
from glucoscope.backtest.across.model import TUNED_SUFFIX, Stage
from glucoscope.backtest.across.ours import RETRAINED
from glucoscope.backtest.choosing import resolve_models
from glucoscope.backtest.registry import DEFAULT
from glucoscope.backtest.tables import NEXT_READING
from glucoscope.backtest.trained_on import with_unknown
from glucoscope.cohort.pooled import (
    differences,
    pooled,
    ratio_map,
)
from glucoscope.core.errors import Unavailable
from glucoscope.core.language.numbers import format_number
from glucoscope.presentation.messages.backtest import pooled as text
from glucoscope.presentation.messages.backtest.across import same_person
from glucoscope.presentation.messages.backtest.phrases import too_good_to_be_true
from glucoscope.presentation.messages.cohort.attributes import value_label
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.backtest_manifest import BacktestPlan, backtest_manifest
from glucoscope.storage.manifest import as_json

_PEOPLE_A_PAGE = 20
_MOST_REPEATS_NAMED = 5
_FULL_COLOUR_AT = 0.35  # this far from a ratio of 1
_COLUMNS = (
    *(N_("Model"), N_("Error ratio"), N_("95% interval"), N_("People")),
    *(N_("Times best"), N_("Highest ratio"), N_("Lows warned of"), N_("False warnings a day")),
)


@block("models-job")
def status(view: View) -> Node:
    if not (view[STARTED] and view[COMPARED]):
        return None
    try:
        jobs = Comparison.of(view).fits.jobs
    except Unavailable:  # the first card says why
        return None
    return job_status(view, jobs, _("Fitting the models to each person")) if jobs else None


def _controls(view: View) -> Node:
    return field_row([control.labelled(view) for control in (COHORT, PEOPLE, SPLIT, AHEAD, GROUPED_BY, COMPARED)])


@card("choose-models", N_("Across people"), settings=_controls, by_period=False)
def headline(view: View) -> Panel:
    comparison = Comparison.of(view)
    if not view[COMPARED]:
        return Panel(_("Choose a model to compare"), empty=True)
    if not comparison.is_ready:
        return _unanswered(comparison)
    best = comparison.summary.iloc[0]
    horizon_min = None if view[AHEAD] == NEXT_READING else int(view[AHEAD])
    finding = text.pooled_finding(best, label_of(best.model), horizon_min, comparison.unscored)
    return Panel(
        *finding, body=[_too_good(comparison.summary), *(small_print(note) for note in _notes(comparison) if note)]
    )


@card(
    "pooled",
    N_("Each model"),
    method=text.method,
    downloads={"pooled": N_("Table (CSV)"), "backtest-manifest": N_("Manifest to repeat this (JSON)")},
    by_period=False,
    hidden=True,
)
def models(view: View) -> Panel:
    comparison = _answered(view)
    if comparison is None:
        return HIDDEN
    summary = pooled(comparison.at_horizon, comparison.groups)
    summary["worst_person"] = summary.worst_person.map(comparison.shown_name)
    is_grouped = comparison.groups is not None
    if is_grouped:
        summary["group"] = [value_label(comparison.grouped_by, group) for group in summary.group]
    title = _("Best first in each group") if is_grouped else _("Best first")
    if not comparison.leaves_people_out:
        label = _("Models by group") if is_grouped else _("Models across people")
        return Panel(title, body=_pooled_table(summary, label))
    body = [
        [html.H3(text.stage_name(stage)), _pooled_table(summary[summary.stage == stage], text.stage_name(stage))]
        for stage in Stage
        if (summary.stage == stage).any()
    ]
    return Panel(title, body=body, method=[html.P(text.method_across()), html.P(text.what_each_does_across())])


def _scored_models(view: View) -> dict[str, str]:
    comparison = _answered(view)
    return {} if comparison is None else {model: label_of(model) for model in comparison.summary.model}


def _other_models(view: View) -> dict[str, str]:
    return {model: label for model, label in _scored_models(view).items() if model != view[FIRST]}


FIRST = Choice("model", N_("This model"), _scored_models, dropdown=True)
SECOND = Choice("against", N_("Other model"), _other_models, dropdown=True)


@card(
    "difference",
    N_("Two models"),
    settings=lambda view: field_row(FIRST.labelled(view), SECOND.labelled(view)),
    method=text.difference_method,
    downloads={"model-differences": N_("Table (CSV)")},
    by_period=False,
    hidden=True,
)
def difference(view: View) -> Panel:
    comparison = _answered(view)
    if comparison is None or not view[SECOND]:
        return HIDDEN
    pair = (view[FIRST], view[SECOND])
    paired = differences(comparison.at_horizon[comparison.at_horizon.model.isin(pair)])
    if paired.empty:
        return Panel(_("Nobody has scores from both models"), empty=True)
    row = paired[paired.model == pair[0]].iloc[0]
    warning = notice("", text.too_good_in_pair(row.too_good), warning=True) if row.too_good else None
    return Panel(*text.difference_finding(row, *map(label_of, pair)), body=warning)


@card("map", N_("Person by model"), downloads={"standings": N_("Table (CSV)")}, by_period=False, hidden=True)
def person_map(view: View) -> Panel:
    comparison = _answered(view)
    if comparison is None:
        return HIDDEN
    summary = comparison.summary
    best_first = summary.model.tolist()
    ratios = ratio_map(comparison.at_horizon, best_first)
    shown, pager = MAP_PAGE.turn(view, ratios, _PEOPLE_A_PAGE)
    too_good = comparison.at_horizon[comparison.at_horizon.too_good]
    marked = set(zip(too_good.id, too_good.model, strict=True))
    rows = []
    for (person_id, filed_as), row in shown.iterrows():
        name = comparison.shown_name(filed_as)
        cells = [
            [_cell(comparison, person_id, name, model, row[model]), _mark((person_id, model) in marked)]
            for model in best_first
        ]
        rows.append([name, *cells])
    best = summary.iloc[0]
    return Panel(
        *text.map_finding(
            label_of(best.model), best.loses_to_last_value, best.people, not comparison.leaves_people_out
        ),
        body=[table([_("Person"), *map(label_of, best_first)], rows, _("Error ratio by person and model")), pager],
    )


@download("pooled", who="admins")
@in_english()
def pooled_download(view: View) -> Table:
    comparison = Comparison.of(view)
    return Table(with_unknown(pooled(comparison.standings, comparison.groups).round(4)), _settings(comparison))


@download("standings", who="admins")
@in_english()
def standings_download(view: View) -> Table:
    comparison = Comparison.of(view)
    standings = comparison.standings.drop(columns=["id", "label", "same_as"], errors="ignore")
    return Table(with_unknown(standings.round(4)), _settings(comparison))


@download("model-differences", who="admins")
@in_english()
def differences_download(view: View) -> Table:
    comparison = Comparison.of(view)
    return Table(differences(comparison.standings).round(4), _settings(comparison))


@download("backtest-manifest", who="admins")
@in_english()
def manifest_download(view: View) -> File:
    comparison = Comparison.of(view)
    scores = comparison.standings.assign(skill=100 * (1 - comparison.standings.ratio))
    fold_plan = comparison.fold_plan if comparison.leaves_people_out else None
    plan = BacktestPlan(resolve_models(view[COMPARED], [RETRAINED]), (), None, fold_plan, comparison.folds)
    return File("json", as_json(backtest_manifest(view.workspace, comparison.members, plan, scores)).encode())


def _notes(comparison: Comparison) -> list[str]:
    standings = comparison.at_horizon
    of_default = standings[standings.model.isin([DEFAULT, DEFAULT + TUNED_SUFFIX])].drop_duplicates("id")
    trained_on = int(of_default.trained_on_person.sum())
    unknown = int(of_default.trained_on_person.isna().sum())
    repeats = comparison.folds.repeats(comparison.members) if comparison.folds else []
    return [
        text.trained_on_note(trained_on, unknown, comparison.leaves_people_out) if len(of_default) else "",
        *(same_person(name, first) for name, first in repeats[:_MOST_REPEATS_NAMED]),
    ]


def _too_good(summary: pd.DataFrame) -> Node:
    warning = too_good_to_be_true([label_of(model) for model in summary.model[summary.too_good > 0]])
    return notice("", warning, warning=True) if warning else None


def _mark(is_too_good: bool) -> Node:
    return small_print(_("Too good to be true")) if is_too_good else None


def _pooled_table(summary: pd.DataFrame, label: str) -> Node:
    rows = summary.to_dict("records")
    header = [_(column) for column in _COLUMNS]
    if "group" not in summary:
        return table(header, map(_pooled_cells, rows), label)
    cells = [[row["group"] or _("Not given"), *_pooled_cells(row)] for row in rows]
    return table([_("Group"), *header], cells, label, 2)


def _unanswered(comparison: Comparison) -> Panel:
    view = comparison.view
    if not view[STARTED]:
        start = go_button(_("Compare"), "button primary", started=1, scroll="choose-models")
        return Panel(*text.not_started(len(comparison.members), comparison.leaves_people_out), body=start)
    if is_stopped(view, comparison.fits.jobs):
        advice = _("Press “Run the rest” to go on, or choose fewer people or models.")
        return Panel(_("Stopped before the comparison was ready"), advice, empty=True)
    return Panel(_("Fitting the models to each person"), _("The comparison shows here when all have run."), empty=True)


def _answered(view: View) -> Comparison | None:
    """The first card says why there is nothing to show."""
    comparison = Comparison.of(view)
    try:
        return comparison if comparison.is_ready and len(comparison.at_horizon) else None
    except Unavailable:
        return None


def _settings(comparison: Comparison) -> dict[str, object]:
    missing = [name for name in comparison.view[COMPARED] if name not in set(comparison.standings.model)]
    return {
        "ratio": "RMSE over the last value's, with no unit",
        "period": "the last third of each record",
        "split": "people" if comparison.leaves_people_out else "time",
        "people_without_scores": len(comparison.members) - comparison.standings.id.nunique(),
        "missing_models": ", ".join(missing) or "none",
    }


def _pooled_cells(row: dict[str, Any]) -> list[str]:
    has_days = not math.isnan(row["lows"])
    return [
        text.with_too_good_mark(label_of(row["model"]), row["too_good"]),
        format_number(row["ratio"], ".3f"),
        "–" if math.isnan(row["low95"]) else _("{low95:.3f} to {high95:.3f}", **row),
        format_number(row["people"], ","),
        format_number(row["wins"], ","),
        _("{worst_person}: {worst:.2f}", **row),
        _("{lows_warned:,.0f} of {lows:,.0f}", **row) if has_days else "–",
        format_number(row["false_warnings_a_day"], ".1f") if has_days else "–",
    ]


def _cell(comparison: Comparison, person_id: str, name: str, model: str, ratio: float) -> Node:
    if math.isnan(ratio):
        return "–"
    shown = format_number(ratio, ".2f")
    look = "ratio worse" if ratio > 1 else "ratio"
    style = {"--strength": round(min(abs(ratio - 1) / _FULL_COLOUR_AT, 1), 2)}
    if comparison.leaves_people_out:  # the Forecast page would show another model's numbers
        return html.Span(shown, className=look, style=style)
    destination = {
        "path": "/forecast",
        "person": person_id,
        "period": WHOLE_RECORD,
        choices.FOCUS.name: model,
        choices.HORIZON.name: comparison.view[AHEAD],
    }
    button = go_button(shown, look, f"{name}, {label_of(model)}: {shown}", to=destination)
    button.style = style
    return button


PAGE = Page(
    "/models",
    N_("Models"),
    [status, headline, models, difference, person_map],
    about_one_person=False,
    on_first_screen=2,
)
