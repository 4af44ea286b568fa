"""What the Models page compares, and the jobs that give the answer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import dash_mantine_components as dmc
import pandas as pd

from dashboard.components.controls import Choice, Choices, Pager, Switch, option_data
from dashboard.components.view import View
from dashboard.components.widgets import (
    Node,
    attributes,
)
from dashboard.pages.people.cohort import COHORT, Everyone, attribute_options, keyed
from glucoscope.backtest.across.model import TUNED_SUFFIX
from glucoscope.backtest.across.ours import RETRAINED
from glucoscope.backtest.backtest import USUAL_HORIZON_MIN
from glucoscope.backtest.fingerprints import Fingerprints
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.registry import DEFAULT, REGISTRY
from glucoscope.backtest.tables import NEXT_READING
from glucoscope.backtest.trained_on import fingerprints_of
from glucoscope.cohort.folds import EACH, FoldPlan, Folds, assign_folds
from glucoscope.cohort.members import Member
from glucoscope.cohort.pooled import PooledScore, fold_standings, pooled, standing_table, standings_of
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.jobs.job import Job
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.storage.members import CohortAnswers, cohort_cache, gather

_LABELS = {model.name: model.label for model in (*REGISTRY, RETRAINED)}
_HORIZONS = {"30": N_("30 min"), "60": N_("60 min"), "120": N_("120 min"), NEXT_READING: N_("Next fingerstick")}
_EVERYONE = "all"
_MOST_NAMES_LISTED = 300  # typing finds the others
_OWN_DAYS = "own"
_IN_FOLDS = "folds"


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
    return {member.id: translated(member.name) for member in Everyone.of(view).members}


def _attributes(view: View) -> dict[str, str]:
    return {_EVERYONE: _("Everyone together")} | attribute_options(Everyone.of(view).attributes)


def _splits(view: View) -> dict[str, str]:
    """A column of the roster is the user's own table of folds."""
    columns = attribute_options(Everyone.of(view).attributes)
    return {
        _OWN_DAYS: _("Each person's own first days"),
        _IN_FOLDS: _("Other people, in folds"),
        EACH: _("Everyone else"),
        **{key: _("Other people, by “{column}”", column=name) for key, name in columns.items()},
    }


def _models(view: View) -> dict[str, str]:
    return {name: label_of(name) for name in _LABELS if name != RETRAINED.name or view[SPLIT] != _OWN_DAYS}


def label_of(model: str) -> str:
    label = _(_LABELS[model.removesuffix(TUNED_SUFFIX)])
    return _("{model}, tuned", model=label) if model.endswith(TUNED_SUFFIX) else label


SPLIT = Choice("trained-on", N_("Trained on"), _splits, dropdown=True, cleared_by=[COHORT.name])
PEOPLE = PeoplePicker("compared-people", N_("Only these people"), _names, cleared_by=[COHORT.name])
COMPARED = Choices("compared", N_("Models"), _models, default=(DEFAULT, "ar2", "smooth-ar"))
AHEAD = Choice("ahead", N_("How far ahead"), _HORIZONS, default=str(USUAL_HORIZON_MIN))
GROUPED_BY = Choice("grouped-by", N_("Group by"), _attributes, dropdown=True, cleared_by=[COHORT.name])
# Fitting a whole cohort is too much work to start unasked.
STARTED = Switch("started", cleared_by=[COHORT.name, PEOPLE.name, COMPARED.name, SPLIT.name])
MAP_PAGE = Pager("map-page", cleared_by=[COHORT.name, PEOPLE.name, COMPARED.name, SPLIT.name, AHEAD.name])


@dataclass(frozen=True)
class Comparison:
    view: View

    @classmethod
    def of(cls, view: View) -> "Comparison":
        """One for all the cards. Each reads the controls here, and so is drawn again when they change."""
        chosen = tuple(view[control] for control in (COHORT, PEOPLE, COMPARED, SPLIT, AHEAD))
        return view.shared((cls.__name__, chosen), lambda: cls(view))

    @cached_property
    def everyone(self) -> Everyone:
        return Everyone.of(self.view)

    @cached_property
    def members(self) -> list[Member]:
        return [self.everyone.by_id[person_id] for person_id in self.view[PEOPLE]] or self.everyone.members

    @cached_property
    def fits(self) -> CohortAnswers[list[PooledScore]]:
        workspace = self.view.workspace
        if not self.leaves_people_out:
            return gather(workspace, self.members, standings_of, [(self.view[COMPARED],)] * len(self.members))
        if self.folds is None:
            return CohortAnswers(cast(list[Job[Any]], self._fingerprints.jobs), None)
        cache = cohort_cache(workspace, self.everyone.origin, self.members)
        jobs: list[Job[Any]] = [
            Job("", cache, fold_standings, (self.members, self.folds, fold, self.view[COMPARED]))
            for fold in self.folds.tested
        ]
        answers = [job.finished() for job in jobs]
        return CohortAnswers(jobs, None) if None in answers else CohortAnswers([], cast(list[Any], answers))

    @property
    def leaves_people_out(self) -> bool:
        return self.view[SPLIT] != _OWN_DAYS

    @cached_property
    def folds(self) -> Folds | None:
        """Once it is known which records are one person's."""
        if not self.leaves_people_out or self._fingerprints.answers is None:
            return None
        answers = zip(self.members, self._fingerprints.answers, strict=True)
        prints = {member.id: answer for member, answer in answers if not isinstance(answer, GlucoscopeError)}
        return assign_folds(self.members, prints, self.fold_plan)

    @property
    def fold_plan(self) -> FoldPlan:
        if column := keyed(self.everyone.attributes).get(self.view[SPLIT]):
            return FoldPlan(self.everyone.values_of(column))
        return FoldPlan(EACH if self.view[SPLIT] == EACH else None)

    @cached_property
    def _fingerprints(self) -> CohortAnswers[Fingerprints]:
        return gather(self.view.workspace, self.members, fingerprints_of)

    def shown_name(self, name: str) -> str:
        """A table keeps only the English of a simulated person's name."""
        return self._shown_names.get(name, name)

    @cached_property
    def _shown_names(self) -> dict[str, str]:
        return {member.name: translated(member.name) for member in self.members}

    @property
    def unscored(self) -> int:
        """At the horizon. Those who are only trained on were never meant to be scored."""
        tested = len(self.members) if self.folds is None else len(self.folds.tested_ids)
        return tested - self.at_horizon.id.nunique()

    @cached_property
    def summary(self) -> pd.DataFrame:
        return pooled(self.at_horizon)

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
        return self.everyone.values_of(self.grouped_by) if self.grouped_by else None

    @property
    def grouped_by(self) -> str:
        return keyed(self.everyone.attributes).get(self.view[GROUPED_BY], "")
