"""What a comparison compares, and whether a trial's windows allow it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from glucoscope.cohort.labels import spelled_as_in
from glucoscope.cohort.reasons import NoComparison
from glucoscope.cohort.trial.windows import Window, by_person, covariates_in, visits_in_order
from glucoscope.core.errors import Unavailable

FEWEST_IN_AN_ARM = 2


@dataclass(frozen=True)
class Plan:
    follow_up: str
    reference: str  # the arm that the others are set against
    baseline: str | None = None  # with none, the groups are compared as they are
    covariates: tuple[str, ...] | None = None  # with None, all that the windows have

    def spelled_as_in(self, windows: Sequence[Window]) -> "Plan":
        visits = [window.visit for window in windows]
        return replace(
            self,
            follow_up=spelled_as_in(visits, self.follow_up),
            reference=spelled_as_in((window.arm for window in windows), self.reference),
            baseline=self.baseline and spelled_as_in(visits, self.baseline),
        )

    @property
    def visits_by_role(self) -> dict[str, str]:
        baseline = {"baseline": self.baseline} if self.baseline else {}
        return baseline | {"follow_up": self.follow_up}

    @property
    def visits(self) -> list[str]:
        return list(self.visits_by_role.values())


def check_plan(plan: Plan, windows: Sequence[Window]) -> None:
    visits = visits_in_order(windows)
    for visit in plan.visits:
        if visit not in visits:
            raise Unavailable(NoComparison.UNKNOWN_VISIT, visit=visit, visits=", ".join(visits))
    if plan.baseline == plan.follow_up:
        raise Unavailable(NoComparison.SAME_VISIT)
    _check_arms(plan.reference, windows)
    covariate_table(plan, windows)


def covariate_table(plan: Plan, windows: Sequence[Window]) -> pd.DataFrame:
    """A row for each person, by their id. A value is the baseline's, or else the first that is given."""
    offered = covariates_in(windows)
    grouped = by_person(windows)
    table = pd.DataFrame(index=list(grouped))
    for name in offered if plan.covariates is None else plan.covariates:
        if name not in offered:
            raise Unavailable(NoComparison.UNKNOWN_COVARIATE, covariate=name)
        givers = [_window_giving(name, own_windows, plan.baseline) for own_windows in grouped.values()]
        table[name] = _values(name, givers)
    return table


def _check_arms(reference: str, windows: Sequence[Window]) -> None:
    first_windows = [own_windows[0] for own_windows in by_person(windows).values()]
    for window in first_windows:
        if not window.arm:
            raise Unavailable(NoComparison.NO_ARM, row=window.row, person=window.person)
    sizes = Counter(window.arm for window in first_windows)
    if len(sizes) == 1:
        raise Unavailable(NoComparison.ONE_ARM, row=windows[0].row, last_row=windows[-1].row, arm=windows[0].arm)
    if reference not in sizes:
        raise Unavailable(NoComparison.UNKNOWN_ARM, arm=reference, arms=", ".join(sizes))
    for window in first_windows:
        if sizes[window.arm] < FEWEST_IN_AN_ARM:
            raise Unavailable(NoComparison.SMALL_ARM, row=window.row, arm=window.arm, needed=FEWEST_IN_AN_ARM)


def _window_giving(covariate: str, own_windows: list[Window], baseline: str | None) -> Window:
    for window in sorted(own_windows, key=lambda window: window.visit != baseline):
        if dict(window.covariates).get(covariate):
            return window
    first = own_windows[0]
    raise Unavailable(NoComparison.NO_COVARIATE, row=first.row, person=first.person, covariate=covariate)


def _values(covariate: str, givers: list[Window]) -> list[float] | list[str]:
    """Numbers or text. One "adult" among ages would silently make every age a class of its own, so a mix is refused."""
    texts = [dict(window.covariates)[covariate] for window in givers]
    numbers = [_number_in(text) for text in texts]
    if all(map(math.isnan, numbers)):
        return texts
    for window, text, number in zip(givers, texts, numbers, strict=True):
        if not math.isfinite(number):
            raise Unavailable(NoComparison.MIXED_COVARIATE, row=window.row, covariate=covariate, text=text)
    return numbers


def _number_in(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan
