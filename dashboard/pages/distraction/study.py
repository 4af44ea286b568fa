"""The study and the rule that the page's cards share."""

import htpy as h
import pandas as pd

from dashboard.kit import Choice, Panel, Slider, Switch, Table, View, card, download, download_button, field
from glucoscope.core.trials import ResponseTrials
from glucoscope.presentation.messages.response_times import sentences as words
from glucoscope.response_times.distraction import DistractionRule, Spread
from glucoscope.response_times.study import Study


def _studies(view: View) -> dict[str, dict[str, str]]:
    by_origin: dict[str, dict[str, str]] = {}
    for entry in view.workspace.entries():
        if entry.is_study:
            by_origin.setdefault(entry.origin, {})[entry.id] = entry.name
    return by_origin


STUDY = Choice("study", "Study", _studies, dropdown=True)
WIDTH = Slider("rule-k", "Width k, in SD", lowest=1, highest=4, step=0.25, default=DistractionRule.k)
SPREAD = Choice("rule-spread", "Whose SD", {spread.value: label for spread, label in words.SPREADS.items()})
ROBUST = Switch("rule-robust", "Robust: median and MAD of log times")


def study_of(view: View) -> Study:
    entry = view.workspace.entry(view[STUDY], is_study=True)
    trials = view.workspace.data(entry)
    assert isinstance(trials, ResponseTrials)
    rule = DistractionRule(view[WIDTH], Spread(view[SPREAD]), view[ROBUST])
    return Study(trials, rule, view.workspace.cache(entry.id))


def as_download(study: Study, rows: pd.DataFrame) -> Table:
    settings = {"study": study.trials.name, "rule": words.rule_in_words(study.rule)}
    return Table(rows.drop(columns="number", errors="ignore").round(4), settings)


def _settings(view: View) -> h.Node:
    fields = [field(control.label, control.widget(view)) for control in (STUDY, WIDTH, SPREAD)]
    return h.div(".fields")[fields, ROBUST.widget(view)]


@card(
    "rule",
    "Distraction points",
    settings=_settings,
    downloads=[download_button("trials", "Trials CSV"), download_button("tests", "Tests CSV")],
    by_period=False,
)
def counts(view: View) -> Panel:
    study = study_of(view)
    totals = study.counts()
    return Panel(words.counts_title(totals), words.counts_text(study.trials.name, totals, study.rule))


@download("trials")
def trial_table(view: View) -> Table:
    study = study_of(view)
    return as_download(study, study.points())


@download("tests")
def table_of_tests(view: View) -> Table:
    study = study_of(view)
    return as_download(study, study.tests())
