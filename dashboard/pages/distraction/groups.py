"""Groups: their sizes and scores, and whether distraction points tell them apart."""

from dataclasses import replace

import pandas as pd
from dash import Input, html

from dashboard.pages.distraction.study import Study, study_download, study_panel
from dashboard.pages.downloads import download_button
from dashboard.pages.panels import HIDDEN, Panel, card
from dashboard.pages.view import View
from dashboard.pages.widgets import choices, notice, select, table
from glucoscope.figures.distraction import group_sizes, roc_curves, score_against_distractions, score_densities
from glucoscope.quality.old.distraction import SPREADS, by_group, by_participant, by_test, distraction_points
from glucoscope.quality.old.separation import Roc, roc, score_line
from glucoscope.text.words import count

_MOST_GROUPS = 30


def cards() -> list[html.Section]:
    line = "Each point is the mean of one person's tests. The line's 95% interval resamples people."
    area = (
        "AUC is the chance that someone from the group has more distraction points a test than someone outside it: 0.5 "
        "is a coin toss. Its 95% interval resamples people."
    )
    return [
        card("groups", "Groups", 6, height=90, actions=[download_button("groups")]),
        card("densities", "Scores", 6, height=260),
        card("against", "Score against distractions", 6, height=390, method=line),
        card(
            "separation",
            "Does it separate the groups?",
            6,
            height=290,
            controls=select("sought", "Group to find", width=150),
            method=area,
        ),
    ]


@study_panel("groups")
def sizes(_: View, study: Study) -> Panel:
    groups = by_group(study.people)
    shown = groups.nlargest(_MOST_GROUPS, "people").sort_index()
    rows = [
        (
            each.group,
            each.people,
            each.tests,
            "–" if pd.isna(each.score) else f"{each.score:.2f}",
            f"{each.distractions:.2f}",
            f"{each.rate:.1f}%",
        )
        for each in shown.itertuples()
    ]
    body = table(("Group", "People", "Tests", "Score", "Points a test", "Rate"), rows, "Groups")
    title = f"{count(len(study.people), 'person', 'people')} in {count(len(groups), 'group')}"
    return Panel(
        title,
        "Means by person and then by group, so that everyone counts once. "
        f"Points are by the SD of {SPREADS[study.rule.spread].lower()}.",
        group_sizes(shown),
        body,
    )


@study_panel("densities")
def densities(_: View, study: Study) -> Panel:
    if not study.trials.has_scores:
        return HIDDEN
    groups = by_group(study.people)
    best = groups.loc[groups.score.idxmax()]
    title = (
        f"The mean score is highest in {best.group}, at {best.score:.1f}"
        if len(groups) > 1
        else f"The mean score is {best.score:.1f}"
    )
    return Panel(
        title,
        f"How the scores of {count(int(study.tests.score.count()), 'test')} are spread.",
        score_densities(study.tests),
    )


@study_panel("against", clicks=True)
def against(_: View, study: Study) -> Panel:
    if not study.trials.has_scores:
        return HIDDEN
    lines = {str(name): score_line(people) for name, people in study.people.groupby("group")}
    fitted = {name: line.r for name, line in lines.items() if line}
    if fitted and max(fitted.values()) < -0.2:
        title = "People with more distraction points score lower"
    elif fitted and min(fitted.values()) > 0.2:
        title = "People with more distraction points score higher"
    else:
        title = "Score and distraction points show no common trend"
    text = "".join(f"r = {r:.2f} in {name}. " for name, r in fitted.items()).replace("= -", "= −")
    return Panel(
        title, f"{text}Click a point to open its participant.", score_against_distractions(study.people, lines)
    )


@study_panel("separation", Input("sought", "value"))
def separation(_: View, study: Study, sought: str | None) -> Panel:
    names = sorted(set(study.people.group))
    group = sought if sought and sought in names else names[-1]
    # The group's own SD uses the label, so the rule with one SD for all is always shown beside it.
    other = replace(study.rule, spread="everyone" if study.rule.spread == "group" else "group")
    people = {
        study.rule.spread: study.people,
        other.spread: by_participant(by_test(distraction_points(study.trials, other))),
    }
    curves = {spread: roc(own, group) for spread, own in people.items()}
    fair = "everyone" if study.rule.spread == "group" else study.rule.spread
    low, high = curves[fair].interval
    title = (
        "Not clearly: the difference may be chance"
        if low <= 0.5 <= high
        else (
            f"Yes: by the SD of {SPREADS[fair].lower()}, there are {'more' if low > 0.5 else 'fewer'} distraction "
            f"points in {group}"
        )
    )
    text = " ".join(f"With the SD of {SPREADS[spread].lower()}, {_area(curve)}." for spread, curve in curves.items())
    warning = notice(
        "“Own group” uses the label.",
        "The rule must be told each person's group, so its AUC is no fair test. The answer above does not rest on it.",
        tone="warning",
    )
    drawn = roc_curves({f"SD of {SPREADS[spread].lower()}": curve for spread, curve in curves.items()})
    return Panel(
        title,
        f"Finding {group}. {text}",
        drawn,
        warning,
        others={"sought": {"data": choices({name: name for name in names}), "placeholder": group}},
    )


def _area(curve: Roc) -> str:
    return f"the AUC is {curve.auc:.2f} ({curve.interval[0]:.2f} to {curve.interval[1]:.2f})"


study_download("groups", lambda study: by_group(study.people))
