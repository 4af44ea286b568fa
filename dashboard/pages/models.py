"""Models: which forecast works across a cohort, and for whom it does not."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import dash_mantine_components as dmc
import pandas as pd

from dashboard.components.cards import HIDDEN, Panel, block, card
from dashboard.components.controls import Choice, Choices, Pager, Switch, option_data
from dashboard.components.downloads import Table, download
from dashboard.components.page import Page
from dashboard.components.progress import is_stopped, job_status
from dashboard.components.view import WHOLE_RECORD, View
from dashboard.components.widgets import (
    Node,
    attributes,
    field_row,
    go_button,
    table,
)
from dashboard.pages.forecast import choices
from dashboard.pages.people.cohort import COHORT, Everyone, keyed
from glucoscope.backtest.backtest import USUAL_HORIZON_MIN
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.registry import DEFAULT, REGISTRY
from glucoscope.backtest.tables import NEXT_READING
from glucoscope.cohort.members import Member
from glucoscope.cohort.pooled import PooledScore, pooled, ratio_map, standing_table, standings_of
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.presentation.messages.backtest import pooled as text
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.members import CohortAnswers, gather

_LABELS = {model.name: model.label for model in REGISTRY}
_HORIZONS = {"30": N_("30 min"), "60": N_("60 min"), "120": N_("120 min"), NEXT_READING: N_("Next fingerstick")}
_EVERYONE = "all"
_PEOPLE_A_PAGE = 20
_MOST_NAMES_LISTED = 300  # typing finds the others
_FULL_COLOUR_AT = 0.35  # this far from a ratio of 1
_COLUMNS = (
    *(N_("Model"), N_("Ratio"), N_("95% interval"), N_("People")),
    *(N_("Wins"), N_("Worst person"), N_("Lows warned of"), N_("False warnings a day")),
)


class PeoplePicker(Choices):
    """A list that can be searched, since a cohort has too many people for chips. Choosing nobody means everyone."""

    def widget(self, view: View) -> Node:
        return dmc.MultiSelect(
            id=self.id,
            data=option_data(_names(view)),
            value=list(view[self]),
            placeholder=_("Add someone") if view[self] else _("Everyone"),
            nothingFoundMessage=_("Nobody by that name"),
            searchable=True,
            limit=_MOST_NAMES_LISTED,
            size="xs",
            className="people-picker",
            **attributes(aria_label=_(self.label)),
        )


def _names(view: View) -> dict[str, str]:
    return {member.id: member.name for member in Everyone.of(view).members}


def _attributes(view: View) -> dict[str, str]:
    return {_EVERYONE: _("Everyone together")} | keyed(Everyone.of(view).attributes)


PEOPLE = PeoplePicker("compared-people", N_("Only these people"), _names, cleared_by=[COHORT.name])
COMPARED = Choices("compared", N_("Models"), _LABELS, default=(DEFAULT, "ar2", "smooth-ar"))
AHEAD = Choice("ahead", N_("How far ahead"), _HORIZONS, default=str(USUAL_HORIZON_MIN))
GROUPED_BY = Choice("grouped-by", N_("By"), _attributes, dropdown=True, cleared_by=[COHORT.name])
# Fitting a whole cohort is too much work to start unasked.
STARTED = Switch("started", cleared_by=[COHORT.name, PEOPLE.name, COMPARED.name])
MAP_PAGE = Pager("map-page", cleared_by=[COHORT.name, PEOPLE.name, COMPARED.name, AHEAD.name])


@dataclass(frozen=True)
class Comparison:
    view: View

    @cached_property
    def everyone(self) -> Everyone:
        return Everyone.of(self.view)

    @cached_property
    def members(self) -> list[Member]:
        return [self.everyone.by_id[person_id] for person_id in self.view[PEOPLE]] or self.everyone.members

    @cached_property
    def fits(self) -> CohortAnswers[list[PooledScore]]:
        return gather(self.view.workspace, self.members, standings_of, [(self.view[COMPARED],)] * len(self.members))

    @property
    def is_ready(self) -> bool:
        return bool(self.view[COMPARED]) and self.fits.answers is not None

    @cached_property
    def standings(self) -> pd.DataFrame:
        """At every horizon."""
        if self.fits.answers is None:
            raise Unavailable(Reason.NONE_READY)
        scored = [answer for answer in self.fits.answers if not isinstance(answer, GlucoscopeError)]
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
def status(view: View) -> Node:
    if not (view[STARTED] and view[COMPARED]):
        return None
    jobs = Comparison(view).fits.jobs
    return job_status(view, jobs, _("Fitting the models to each person")) if jobs else None


def _controls(view: View) -> Node:
    return field_row([control.labelled(view) for control in (COHORT, PEOPLE, AHEAD, GROUPED_BY, COMPARED)])


@card("choose-models", N_("Across people"), settings=_controls, by_period=False)
def headline(view: View) -> Panel:
    comparison = Comparison(view)
    if not view[COMPARED]:
        return Panel(_("Choose a model to compare"), empty=True)
    if not comparison.is_ready:
        return _unanswered(comparison)
    best = pooled(comparison.at_horizon).iloc[0]
    horizon_min = None if view[AHEAD] == NEXT_READING else int(view[AHEAD])
    unscored = len(comparison.members) - comparison.at_horizon.id.nunique()
    return Panel(*text.pooled_finding(best, _label(best.model), horizon_min, unscored))


@card("pooled", N_("Each model"), method=text.method, downloads={"pooled": "CSV"}, by_period=False, hidden=True)
def models(view: View) -> Panel:
    comparison = _answered(view)
    if comparison is None:
        return HIDDEN
    rows = pooled(comparison.at_horizon, comparison.groups).to_dict("records")
    header = [_(column) for column in _COLUMNS]
    if comparison.groups is None:
        return Panel(_("Best first"), body=table(header, map(_pooled_cells, rows), _("Models across people")))
    cells = [[row["group"] or _("Not given"), *_pooled_cells(row)] for row in rows]
    return Panel(_("Best first in each group"), body=table([_("Group"), *header], cells, _("Models by group"), 2))


@card("map", N_("Person by model"), downloads={"standings": "CSV"}, by_period=False, hidden=True)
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
        *text.map_finding(_label(best.model), best.loses_to_last_value, best.people),
        body=[table([_("Person"), *map(_label, best_first)], rows, _("Error ratio by person and model")), pager],
    )


@download("pooled", who="admins")
def pooled_download(view: View) -> Table:
    comparison = Comparison(view)
    return Table(pooled(comparison.standings, comparison.groups).round(4), _settings(comparison))


@download("standings", who="admins")
def standings_download(view: View) -> Table:
    comparison = Comparison(view)
    return Table(comparison.standings.drop(columns=["id", "label"]).round(4), _settings(comparison))


def _unanswered(comparison: Comparison) -> Panel:
    view = comparison.view
    if not view[STARTED]:
        start = go_button(_("Compare"), "button primary", started=1, scroll="choose-models")
        return Panel(*text.not_started(len(comparison.members)), body=start)
    if is_stopped(view, comparison.fits.jobs):
        advice = _("“Run the rest” goes on, or choose fewer people or models.")
        return Panel(_("Stopped before the comparison was ready"), advice, empty=True)
    return Panel(_("Fitting the models to each person"), _("The comparison shows here when all have run."), empty=True)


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
        "people_without_scores": len(comparison.members) - comparison.standings.id.nunique(),
        "missing_models": ", ".join(missing) or "none",
    }


def _pooled_cells(row: dict[str, Any]) -> list[str]:
    has_days = not math.isnan(row["lows"])
    return [
        _label(row["model"]),
        f"{row['ratio']:.3f}",
        "–" if math.isnan(row["low95"]) else _("{low95:.3f} to {high95:.3f}", **row),
        f"{row['people']:,}",
        f"{row['wins']:,}",
        f"{row['worst_person']}: {row['worst']:.2f}",
        _("{lows_warned:,.0f} of {lows:,.0f}", **row) if has_days else "–",
        f"{row['false_warnings_a_day']:.1f}" if has_days else "–",
    ]


def _cell(view: View, person_id: str, name: str, model: str, ratio: float) -> Node:
    if math.isnan(ratio):
        return "–"
    destination = {
        "path": "/forecast",
        "person": person_id,
        "period": WHOLE_RECORD,
        choices.FOCUS.name: model,
        choices.HORIZON.name: view[AHEAD],
    }
    shown = f"{ratio:.2f}"
    look = "ratio worse" if ratio > 1 else "ratio"
    button = go_button(shown, look, f"{name}, {_label(model)}: {shown}", to=destination)
    button.style = {"--strength": round(min(abs(ratio - 1) / _FULL_COLOUR_AT, 1), 2)}
    return button


def _label(model: str) -> str:
    return _(_LABELS[model])


PAGE = Page("/models", N_("Models"), [status, headline, models, person_map], about_one_person=False, on_first_screen=2)
