"""Models: which forecast works across a cohort, and for whom it does not."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import htpy as h
import pandas as pd

from dashboard.kit import (
    HIDDEN,
    Choice,
    Choices,
    Page,
    Pager,
    Panel,
    Switch,
    Table,
    View,
    block,
    card,
    download,
    download_button,
    field,
    go_button,
    job_status,
    table,
)
from dashboard.kit.view import WHOLE_RECORD
from dashboard.pages.forecast import choices
from dashboard.pages.people.cohort import COHORT, Everyone, keyed
from glucoscope.backtest.backtest import USUAL_HORIZON_MIN
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.registry import DEFAULT, REGISTRY
from glucoscope.backtest.tables import NEXT_READING
from glucoscope.cohort.pooled import PooledScore, pooled, ratio_map, standing_table, standings_of
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.presentation.messages.backtest import pooled as said
from glucoscope.presentation.messages.backtest.phrases import ahead
from glucoscope.storage.members import CohortAnswers, gather

_LABELS = {model.name: model.label for model in REGISTRY}
_HORIZONS = {"30": "30 min", "60": "60 min", "120": "120 min", NEXT_READING: "Next fingerstick"}
_EVERYONE = "all"
_PEOPLE_A_PAGE = 40
_FULL_COLOUR_AT = 0.35  # this far from a ratio of 1
_COLUMNS = (
    *("Model", "Ratio", "95% interval", "People"),
    *("Wins", "Worst person", "Lows warned of", "False warnings a day"),
)


def _attributes(view: View) -> dict[str, str]:
    return {_EVERYONE: "Everyone together"} | keyed(Everyone.of(view).attributes)


COMPARED = Choices("compared", "Models", _LABELS, default=(DEFAULT, "ar2", "smooth-ar"))
AHEAD = Choice("ahead", "How far ahead", _HORIZONS, default=str(USUAL_HORIZON_MIN))
GROUPED_BY = Choice("grouped-by", "By", _attributes, dropdown=True, cleared_by=[COHORT.name])
# Fitting a whole cohort is too much work to start unasked.
STARTED = Switch("started", cleared_by=[COHORT.name, COMPARED.name])
MAP_PAGE = Pager("map-page", cleared_by=[COHORT.name, COMPARED.name, AHEAD.name])


@dataclass(frozen=True)
class Comparison:
    view: View

    @cached_property
    def everyone(self) -> Everyone:
        return Everyone.of(self.view)

    @cached_property
    def gathering(self) -> CohortAnswers[list[PooledScore]]:
        members = self.everyone.members
        return gather(self.view.workspace, members, standings_of, [(self.view[COMPARED],)] * len(members))

    @property
    def is_ready(self) -> bool:
        return bool(self.view[COMPARED]) and self.gathering.answers is not None

    @cached_property
    def standings(self) -> pd.DataFrame:
        """At every horizon."""
        if self.gathering.answers is None:
            raise Unavailable(Reason.NONE_READY)
        scored = [answer for answer in self.gathering.answers if not isinstance(answer, GlucoscopeError)]
        return standing_table(standing for standings in scored for standing in standings)

    @cached_property
    def at_horizon(self) -> pd.DataFrame:
        chosen = self.standings[self.standings.horizon_min.astype(str) == self.view[AHEAD]]
        if chosen.empty:
            raise Unavailable(Reason.NOBODY_AT_HORIZON)
        return chosen

    @property
    def groups(self) -> dict[str, str] | None:
        attribute = keyed(self.everyone.attributes).get(self.view[GROUPED_BY])
        return None if attribute is None else self.everyone.values_of(attribute)


@block("models-job")
def status(view: View) -> h.Node:
    if not (view[STARTED] and view[COMPARED]):
        return None
    jobs = Comparison(view).gathering.jobs
    return job_status(view, jobs, "Fitting the models to each person") if jobs else None


def _controls(view: View) -> h.Node:
    controls = (COHORT, AHEAD, GROUPED_BY, COMPARED)
    return h.div(".fields")[[field(control.label, control.widget(view)) for control in controls]]


@card("choose-models", "Across people", settings=_controls, by_period=False)
def headline(view: View) -> Panel:
    comparison = Comparison(view)
    if not view[COMPARED]:
        return Panel(*said.NO_MODEL, empty=True)
    if not comparison.is_ready and view[STARTED]:
        return Panel(*said.WAITING, empty=True)
    if not comparison.is_ready:
        return Panel(*said.NOT_STARTED, body=go_button("Compare", "button primary", to={STARTED.name: 1}))
    best = pooled(comparison.at_horizon).iloc[0]
    when = ahead(None if view[AHEAD] == NEXT_READING else int(view[AHEAD]))
    unscored = len(comparison.everyone.members) - comparison.at_horizon.id.nunique()
    return Panel(*said.pooled_finding(best, _LABELS[best.model], when, unscored))


@card("pooled", "Each model", method=said.METHOD, downloads=[download_button("pooled")], by_period=False, hidden=True)
def models(view: View) -> Panel:
    comparison = _answered(view)
    if comparison is None:
        return HIDDEN
    rows = pooled(comparison.at_horizon, comparison.groups).to_dict("records")
    if comparison.groups is None:
        body = table(_COLUMNS, map(_pooled_cells, rows), "Models across people")
        return Panel("Best first", body=body)
    cells = [[row["group"] or said.NO_GROUP, *_pooled_cells(row)] for row in rows]
    return Panel("Best first in each group", body=table(("Group", *_COLUMNS), cells, "Models by group", text_columns=2))


@card("map", "Person by model", downloads=[download_button("standings")], by_period=False, hidden=True)
def person_map(view: View) -> Panel:
    comparison = _answered(view)
    if comparison is None:
        return HIDDEN
    summary = pooled(comparison.at_horizon)
    best_first = summary.model.tolist()
    ratios = ratio_map(comparison.at_horizon, best_first)
    shown, pager = MAP_PAGE.turn(view, ratios, _PEOPLE_A_PAGE)
    rows = [
        [name, *(_cell(view, person_id, name, model, row[model]) for model in best_first)]
        for (person_id, name), row in shown.iterrows()
    ]
    best = summary.iloc[0]
    return Panel(
        *said.map_finding(_LABELS[best.model], best.loses_to_last_value, best.people),
        body=[table(["Person", *map(_LABELS.get, best_first)], rows, "Error ratio by person and model"), pager],
    )


@download("pooled")
def pooled_download(view: View) -> Table:
    comparison = Comparison(view)
    return Table(pooled(comparison.standings, comparison.groups).round(4), _settings(comparison))


@download("standings")
def standings_download(view: View) -> Table:
    comparison = Comparison(view)
    return Table(comparison.standings.drop(columns=["id", "label"]).round(4), _settings(comparison))


def _answered(view: View) -> Comparison | None:
    """The first card says why there is nothing to show."""
    comparison = Comparison(view)
    try:
        return comparison if comparison.is_ready and len(comparison.at_horizon) else None
    except Unavailable:
        return None


def _settings(comparison: Comparison) -> dict[str, object]:
    missing = [name for name in comparison.view[COMPARED] if name not in set(comparison.standings.model)]
    return {
        "ratio": "RMSE over the last value's, with no unit",
        "period": "the last third of each record",
        "people_without_scores": len(comparison.everyone.members) - comparison.standings.id.nunique(),
        "missing_models": ", ".join(missing) or "none",
    }


def _pooled_cells(row: dict[str, Any]) -> list[str]:
    has_days = not math.isnan(row["lows"])
    return [
        _LABELS[row["model"]],
        f"{row['ratio']:.3f}",
        said.interval(row),
        f"{row['people']:,}",
        f"{row['wins']:,}",
        f"{row['worst_person']}: {row['worst']:.2f}",
        f"{row['lows_warned']:,.0f} of {row['lows']:,.0f}" if has_days else "–",
        f"{row['false_warnings_a_day']:.1f}" if has_days else "–",
    ]


def _cell(view: View, person_id: str, name: str, model: str, ratio: float) -> h.Node:
    if math.isnan(ratio):
        return "–"
    destination = {
        "path": "/forecast",
        "person": person_id,
        "period": WHOLE_RECORD,
        choices.FOCUS.name: model,
        choices.HORIZON.name: view[AHEAD],
    }
    button = go_button(f"{ratio:.2f}", "", f"{name}, {_LABELS[model]}: {ratio:.2f}", to=destination)
    strength = min(abs(ratio - 1) / _FULL_COLOUR_AT, 1)
    return h.span(class_=["ratio", {"worse": ratio > 1}], style=f"--strength: {strength:.2f}")[button]


PAGE = Page("/models", "Models", [status, headline, models, person_map], about_one_person=False)
