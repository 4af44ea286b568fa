"""The study and the rule that the page's cards share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Input, Output, State, callback, html

from dashboard.pages.downloads import Table, download, download_button
from dashboard.pages.panels import Panel, card, in_browser, panel
from dashboard.pages.view import VIEW, View, parameter
from dashboard.pages.widgets import KEPT, field, grouped_options, segmented, select, slider
from glucoscope.model.trials import Trials
from glucoscope.quality.old.distraction import SPREADS, Rule, by_participant, by_test, distraction_points
from glucoscope.store.workspace import Entry
from glucoscope.text.words import count

_CHOICES = (("url-study", "data"), ("rule-k", "value"), ("rule-spread", "value"), ("rule-robust", "checked"))


@dataclass(frozen=True)
class Study:
    """The trials under one rule, and the same by test and by person."""

    entry: Entry
    trials: Trials
    rule: Rule
    points: pd.DataFrame
    tests: pd.DataFrame
    people: pd.DataFrame


def study_of(view: View, study_id: str | None, k: float, spread: str, robust: bool) -> Study:
    entry, rule = view.workspace.entry(study_id, is_study=True), Rule(float(k), spread, bool(robust))

    def apply() -> Study:
        trials = view.workspace.data(entry)
        assert isinstance(trials, Trials)
        tests = by_test(points := distraction_points(trials, rule))
        return Study(entry, trials, rule, points, tests, by_participant(tests))

    return view.workspace.cache(entry.id).remember(f"study:{entry}:{rule}", apply)


def study_panel(name: str, *dependencies: Any, **options: Any) -> Callable[[Callable[..., Panel]], None]:
    def register(make: Callable[..., Panel]) -> None:
        @panel(name, *(Input(*choice) for choice in _CHOICES), *dependencies, by_period=False, view=VIEW, **options)
        def fill(view: View, *values: Any) -> Panel:
            return make(view, study_of(view, *values[: len(_CHOICES)]), *values[len(_CHOICES) :])

    return register


def study_download(name: str, pick: Callable[[Study], pd.DataFrame]) -> None:
    @download(name, *(State(*choice) for choice in _CHOICES))
    def table(view: View, *values: Any) -> Table:
        study = study_of(view, *values)
        return pick(study).drop(columns="number", errors="ignore").round(4), {
            "study": study.entry.name,
            "rule": study.rule,
        }


def rule_card() -> html.Section:
    fields = [
        field("Study", select("study", "Study", width=240)),
        slider("rule-k", "Width k, in SD", 1, 4, 0.25, 2, (1, 2, 3, 4)),
        field("Whose SD", segmented("rule-spread", "Whose SD", SPREADS, **KEPT)),
        dmc.Switch(id="rule-robust", label="Robust: median and MAD of log times", size="sm", checked=False, **KEPT),
    ]
    below = html.Details([html.Summary("Study and rule"), html.Div(fields, className="fields")], open=True)
    return card(
        "rule",
        "Distraction points",
        below=below,
        actions=[download_button("trials", "Trials CSV"), download_button("tests", "Tests CSV")],
    )


@study_panel("rule", graph=False)
def counts(view: View, study: Study) -> Panel:
    slow, fast, trials = int(study.points.slow.sum()), int(study.points.fast.sum()), len(study.points)
    title = f"{count(slow + fast, 'distraction point')} in {count(trials, 'trial')}: {slow:,} slow and {fast:,} fast"
    text = (
        f"{study.entry.name}: {count(len(study.tests), 'test')} by {count(len(study.people), 'participant')}. "
        f"A trial is a distraction point when its time lies outside its test's {study.rule}."
    )
    return Panel(title, text)


@callback(Output("study", "data"), Output("study", "value"), VIEW, parameter("study"))
def offer_studies(parameters: dict[str, Any] | None, study_id: str | None) -> tuple[list[dict[str, Any]], str | None]:
    studies = [entry for entry in View(parameters or {}).workspace.entries() if entry.is_study]
    return grouped_options(studies), study_id or studies[0].id


study_download("trials", lambda study: study.points)
study_download("tests", lambda study: study.tests)
in_browser("followChoice", Input("study", "value"))
