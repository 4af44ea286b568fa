"""The trial and the comparison that the address asks for."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

from dashboard.components.controls import Choice, Choices, Control, Slider
from dashboard.components.view import View
from dashboard.components.widgets import Node, field_row
from dashboard.pages.people.cohort import COHORT, Everyone, attribute_options, keyed
from glucoscope.cohort.trial.comparison import Comparison
from glucoscope.cohort.trial.endpoints import Measured, Sufficiency, measure
from glucoscope.cohort.trial.plan import Plan
from glucoscope.cohort.trial.trial import Trial
from glucoscope.cohort.trial.windows import Window, arms_in, covariates_in, periods_by_person, visits_in_order
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.limits import ENOUGH_DAYS, ENOUGH_WEAR
from glucoscope.presentation.messages.cohort import trial as words
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.annotations import stored_windows
from glucoscope.storage.members import CohortAnswers, gather

_NO_BASELINE = "none"


@dataclass(frozen=True)
class Enrolled:
    everyone: Everyone

    @classmethod
    def of(cls, view: View) -> "Enrolled":
        everyone = Everyone.of(view)
        return view.shared((cls.__name__, everyone.origin), lambda: cls(everyone))

    @cached_property
    def windows(self) -> list[Window]:
        return stored_windows(self.everyone.members, self.everyone.annotations)

    @cached_property
    def visits(self) -> list[str]:
        return visits_in_order(self.windows)

    @cached_property
    def measured(self) -> CohortAnswers[list[Measured]]:
        periods = periods_by_person(self.windows)
        members = [self.everyone.by_id[person_id] for person_id in periods]
        return gather(self.everyone.workspace, members, measure, [(own,) for own in periods.values()])


def _visits(view: View) -> dict[str, str]:
    return keyed(Enrolled.of(view).visits)


def _last_visit(view: View) -> str:
    return next(reversed(_visits(view)), "")


def _baselines(view: View) -> dict[str, str]:
    follow_up = view[FOLLOW_UP]
    earlier = takewhile(lambda option: option[0] != follow_up, _visits(view).items())
    return dict(earlier) | {_NO_BASELINE: _("No baseline")}


def _arms(view: View) -> dict[str, str]:
    return keyed(arms_in(Enrolled.of(view).windows))


def _covariates(view: View) -> dict[str, str]:
    return attribute_options(covariates_in(Enrolled.of(view).windows))


@dataclass(frozen=True)
class _AllByDefault(Choices):
    def parse(self, text: str, view: View) -> tuple[str, ...]:
        return super().parse(text or ",".join(_covariates(view)), view)


FOLLOW_UP = Choice("follow-up", N_("Follow-up"), _visits, default=_last_visit, dropdown=True, cleared_by=[COHORT.name])
# Translators: the first visit of a clinical trial, and “Follow-up” a later one.
BASELINE = Choice("baseline", N_("Baseline"), _baselines, dropdown=True, cleared_by=[COHORT.name])
REFERENCE = Choice("reference", N_("Reference arm"), _arms, dropdown=True, cleared_by=[COHORT.name])
COVARIATES = _AllByDefault("covariates", N_("Adjust for"), _covariates, cleared_by=[COHORT.name])
PART = Choice("hours", N_("Part of the day"), words.PARTS)
LEAST_DAYS = Slider("least-days", N_("Minimum days"), lowest=1, highest=28, default=ENOUGH_DAYS)
LEAST_WEAR = Slider("least-wear", N_("Minimum sensor wear, %"), lowest=0, highest=100, step=5, default=ENOUGH_WEAR)


def plan_controls(view: View) -> Node:
    if not _arms(view):
        return None
    controls: list[Control[Any]] = [BASELINE, FOLLOW_UP, REFERENCE, PART]
    if _covariates(view):
        controls.append(COVARIATES)
    return field_row([control.labelled(view) for control in controls])


def trial_of(view: View) -> Trial:
    """Refused while there are no windows, or their endpoints are not ready."""
    enrolled = Enrolled.of(view)
    answers = enrolled.measured.answers
    if not answers:
        raise GlucoscopeError(words.WAITING if enrolled.windows else words.NO_WINDOWS)
    rule = Sufficiency(int(view[LEAST_DAYS]), view[LEAST_WEAR])
    return Trial.of(enrolled.everyone.members, enrolled.windows, answers, rule)


def comparison_of(view: View) -> Comparison:
    trial = trial_of(view)
    visits = _visits(view)
    covariates = keyed(covariates_in(Enrolled.of(view).windows))
    plan = Plan(
        follow_up=visits[view[FOLLOW_UP]],
        reference=_arms(view).get(view[REFERENCE], ""),
        baseline=visits.get(view[BASELINE]),
        covariates=tuple(covariates[key] for key in view[COVARIATES]),
    )
    return view.shared((view[COHORT], trial.rule, plan), lambda: Comparison(trial, plan))
