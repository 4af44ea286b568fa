"""Groups: their sizes and scores, and whether distraction points tell them apart."""

from typing import Any

import pandas as pd

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Choice
from dashboard.components.downloads import Table, download, in_english
from dashboard.components.view import View
from dashboard.components.widgets import (
    notice,
    table,
)
from dashboard.pages.distraction.study import STUDY, as_download, study_of
from glucoscope.core.language.numbers import format_number, format_percent
from glucoscope.presentation.figures.distraction import (
    group_sizes,
    roc_curves,
    score_against_distractions,
    score_densities,
)
from glucoscope.presentation.messages.response_times import sentences as text
from glucoscope.presentation.messages.translation import N_, _

_MOST_GROUPS = 30


def _group_names(view: View) -> dict[str, str]:
    """The address holds a group's number, since its name may be a diagnosis."""
    return {str(number): name for number, name in enumerate(study_of(view).groups().group, start=1)}


def _group_labels(view: View) -> dict[str, str]:
    return {number: text.group_label(name) for number, name in _group_names(view).items()}


def _last_group(view: View) -> str:
    return list(_group_names(view))[-1]


SOUGHT = Choice(
    "sought", N_("Group to find"), _group_labels, default=_last_group, dropdown=True, cleared_by=[STUDY.name]
)


@card("groups", N_("Groups"), 6, height=90, downloads={"groups": N_("Table (CSV)")}, by_period=False)
def sizes(view: View) -> Panel:
    study = study_of(view)
    largest = study.groups().nlargest(_MOST_GROUPS, "people").sort_index()
    header = (_("Group"), _("People"), _("Tests"), _("Score"), _("Points per test"), _("Distraction rate"))
    body = table(header, [_row(group) for group in largest.itertuples()], _("Groups"))
    return Panel(*text.groups_finding(study.counts(), study.rule), group_sizes(largest), body)


@card("densities", N_("Scores"), 6, height=260, by_period=False)
def scores(view: View) -> Panel:
    study = study_of(view)
    if not study.trials.has_scores:
        return HIDDEN
    spread = study.scores()
    return Panel(*text.scores_finding(spread), score_densities(spread, study.groups().group))


@card("against", N_("Score against distractions"), 6, height=390, method=text.line_method, by_period=False)
def scores_against_points(view: View) -> Panel:
    study = study_of(view)
    if not study.trials.has_scores:
        return HIDDEN
    result = study.scores_against_points()
    drawn = score_against_distractions(result, study.groups().group)
    return Panel(*text.trend_finding(result), drawn)


@card(
    "separation",
    N_("Does it separate the groups?"),
    6,
    height=290,
    controls=[SOUGHT],
    method=text.auc_method,
    by_period=False,
)
def separation(view: View) -> Panel:
    result = study_of(view).separation(_group_names(view)[view[SOUGHT]])
    warning = notice(
        _("“Own group” already knows each person's group."),
        _("So its AUC is not a fair test, and the answer above does not use it."),
        warning=True,
    )
    return Panel(*text.separation_finding(result), roc_curves(result), warning)


@download("groups", who="members")
@in_english()
def group_table(view: View) -> Table:
    study = study_of(view)
    return as_download(study, study.groups())


def _row(group: Any) -> list[str]:
    score = "–" if pd.isna(group.score) else format_number(group.score, ".2f")
    counts = [format_number(group.people, ","), format_number(group.tests, ",")]
    return [
        text.group_label(group.group),
        *counts,
        score,
        format_number(group.distractions, ".2f"),
        format_percent(group.rate, ".1f"),
    ]
