"""Groups: their sizes and scores, and whether distraction points tell them apart."""

from typing import Any

import pandas as pd

from dashboard.kit import HIDDEN, Choice, Panel, Table, View, card, download, download_button, notice, table
from dashboard.pages.distraction.study import STUDY, as_download, study_of
from glucoscope.presentation.figures.distraction import (
    group_sizes,
    roc_curves,
    score_against_distractions,
    score_densities,
)
from glucoscope.presentation.messages.response_times import sentences as words

_MOST_GROUPS = 30
_HEADER = ("Group", "People", "Tests", "Score", "Points a test", "Rate")


def _group_names(view: View) -> dict[str, str]:
    """The address holds a group's number, since its name may be a diagnosis."""
    return {str(number): name for number, name in enumerate(study_of(view).groups().group, start=1)}


def _last_group(view: View) -> str:
    return list(_group_names(view))[-1]


SOUGHT = Choice("sought", "Group to find", _group_names, default=_last_group, dropdown=True, cleared_by=[STUDY.name])


@card("groups", "Groups", 6, height=90, downloads=[download_button("groups")], by_period=False)
def sizes(view: View) -> Panel:
    study = study_of(view)
    largest = study.groups().nlargest(_MOST_GROUPS, "people").sort_index()
    body = table(_HEADER, [_row(group) for group in largest.itertuples()], "Groups")
    return Panel(words.groups_title(study.counts()), words.groups_text(study.rule), group_sizes(largest), body)


@card("densities", "Scores", 6, height=260, by_period=False)
def scores(view: View) -> Panel:
    study = study_of(view)
    if not study.trials.has_scores:
        return HIDDEN
    spread = study.scores()
    return Panel(words.scores_title(spread), words.scores_text(spread), score_densities(spread, study.groups().group))


@card("against", "Score against distractions", 6, height=390, method=words.LINE_METHOD, by_period=False)
def scores_against_points(view: View) -> Panel:
    study = study_of(view)
    if not study.trials.has_scores:
        return HIDDEN
    result = study.scores_against_points()
    drawn = score_against_distractions(result, study.groups().group)
    return Panel(words.trend_title(result), words.trend_text(result), drawn)


@card(
    "separation",
    "Does it separate the groups?",
    6,
    height=290,
    controls=[SOUGHT],
    method=words.AUC_METHOD,
    by_period=False,
)
def separation(view: View) -> Panel:
    result = study_of(view).separation(_group_names(view)[view[SOUGHT]])
    warning = notice(words.LABEL_WARNING_TITLE, words.LABEL_WARNING, tone="warning")
    return Panel(words.separation_title(result), words.separation_text(result), roc_curves(result), warning)


@download("groups")
def group_table(view: View) -> Table:
    study = study_of(view)
    return as_download(study, study.groups())


def _row(group: Any) -> list[str]:
    score = "–" if pd.isna(group.score) else f"{group.score:.2f}"
    counts = [f"{group.people:,}", f"{group.tests:,}"]
    return [group.group, *counts, score, f"{group.distractions:.2f}", f"{group.rate:.1f}%"]
