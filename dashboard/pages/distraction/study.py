"""The study and the rule that the page's cards share."""

import pandas as pd

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Choice, Options, Slider, Switch
from dashboard.components.downloads import Table, download, in_english
from dashboard.components.person_header import person_options
from dashboard.components.view import View
from dashboard.components.widgets import (
    Node,
    field_row,
)
from glucoscope.core.trials import ResponseTrials
from glucoscope.presentation.messages.origins import ORIGIN_LABELS
from glucoscope.presentation.messages.response_times import sentences as text
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.response_times.distraction import DistractionRule, Spread
from glucoscope.response_times.study import Study

_SPREADS = {
    Spread.GROUP.value: N_("Own group"),
    Spread.EVERYONE.value: N_("Everyone"),
    Spread.TEST.value: N_("Own test"),
}


def _studies(view: View) -> Options:
    """The simulated study leaves the picker once there are real ones, but its address still works."""
    options = dict(person_options(view, is_study=True))
    for entry in view.workspace.entries():
        if entry.is_study and entry.id == view.parameters.get(STUDY.name):
            options.setdefault(_(ORIGIN_LABELS[entry.origin]), {entry.id: translated(entry.name)})
    return options


STUDY: Choice = Choice("study", N_("Study"), _studies, dropdown=True)
WIDTH = Slider("rule-k", N_("Width k, in SD"), lowest=1, highest=4, step=0.25, default=DistractionRule.k)
SPREAD = Choice("rule-spread", N_("Whose SD"), _SPREADS)
ROBUST = Switch("rule-robust", N_("Robust: median and MAD of log times"))


def study_of(view: View) -> Study:
    entry = view.workspace.entry(view[STUDY], is_study=True)
    trials = view.workspace.data(entry)
    assert isinstance(trials, ResponseTrials)
    rule = DistractionRule(view[WIDTH], Spread(view[SPREAD]), view[ROBUST])
    return Study(trials, rule, view.workspace.cache(entry.id))


def as_download(study: Study, rows: pd.DataFrame) -> Table:
    settings = {"study": study.trials.name, "rule": text.rule_formula(study.rule)}
    return Table(rows.drop(columns="number", errors="ignore").round(4), settings)


def _settings(view: View) -> Node:
    return field_row([control.labelled(view) for control in (STUDY, WIDTH, SPREAD, ROBUST)])


@card(
    "rule",
    # Translators: responses in a test that were unusually slow or fast. They are data points, not a score.
    N_("Distraction points"),
    settings=_settings,
    downloads={"trials": N_("Trials (CSV)"), "tests": N_("Tests (CSV)")},
    by_period=False,
)
def counts(view: View) -> Panel:
    study = study_of(view)
    return Panel(*text.counts_finding(study.trials.name, study.counts(), study.rule))


@download("trials", who="members")
@in_english()
def trial_table(view: View) -> Table:
    study = study_of(view)
    return as_download(study, study.points())


@download("tests", who="members")
@in_english()
def table_of_tests(view: View) -> Table:
    study = study_of(view)
    return as_download(study, study.tests())
