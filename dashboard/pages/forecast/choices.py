"""The horizon and the models that the page's cards share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dashboard.components.cards import FULL_WIDTH, HIDDEN, Card, Panel, block
from dashboard.components.controls import Choice, Choices, Switch
from dashboard.components.progress import job_status
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import (
    Node,
    field_row,
    go_button,
)
from glucoscope.backtest.backtest import USUAL_HORIZON_MIN, Backtest, recorded_in
from glucoscope.backtest.live import without_changing_days
from glucoscope.backtest.registry import BASELINE, DEFAULT
from glucoscope.backtest.results import Result
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.person import Person
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.storage.sites.connecting import local_now

_ALL = "all"


def backtest_of(view: View) -> Backtest:
    """With every model, whether or not it has run. A card asks only `ready_backtest` for answers."""
    person = _person(view)
    outside = [model for model in recorded_in(person) if view[ELSEWHERE] in (_ALL, model.name)]
    key = ("backtest", *(model.name for model in outside))
    return view.shared(key, lambda: Backtest(person, period=view.period, outside=outside))


def ready_backtest(view: View) -> Backtest:
    """The cards of one request show the same models, also if another arrives meanwhile."""
    whole = backtest_of(view)
    return view.shared(("ready", whole.digest), whole.ready)


def _person(view: View) -> Person:
    """A connected record is cut short, or every refresh would fit all the models again."""
    is_connected = view.shared("is connected", lambda: local_now(view.workspace, view.person.id) is not None)
    return without_changing_days(view.person) if is_connected else view.person


def _outside_models(view: View) -> dict[str, str]:
    """Only moments that all models have are scored, so there must be a way to leave these out."""
    labels = {model.name: translated(model.label) for model in recorded_in(_person(view))}
    if not labels:
        return {}
    everything = {_ALL: _("All of them")} if len(labels) > 1 else {}
    return everything | labels | {"none": _("Leave them out")}


def working_models(view: View) -> dict[str, str]:
    return {result.name: translated(result.label) for result in ready_backtest(view).results}


def _horizons(view: View) -> dict[str, str]:
    return {str(minutes): str(minutes) for minutes in backtest_of(view).split.horizons_min if minutes}


HORIZON = Choice("horizon", N_("Minutes ahead"), _horizons, default=str(USUAL_HORIZON_MIN))
FOCUS = Choice("focus", N_("Model to look at"), working_models, default=DEFAULT, dropdown=True)
BESIDE = Choices("models", N_("Also show"), working_models, default=(BASELINE, DEFAULT))
ELSEWHERE = Choice("elsewhere", N_("Forecasts made elsewhere"), _outside_models, dropdown=True, cleared_by=(PERSON,))
MORE = Switch("more")


@dataclass(frozen=True)
class Shown:
    """The models that have run so far, as the page's controls show them."""

    view: View
    backtest: Backtest

    @cached_property
    def horizon(self) -> int:
        """To ask the backtest with. A fingerstick log has no choice, and takes any."""
        return int(self.view[HORIZON] or USUAL_HORIZON_MIN)

    @property
    def horizon_min(self) -> int | None:
        """To speak of."""
        return self.horizon if self.view[HORIZON] else None

    @cached_property
    def focus(self) -> Result:
        return self.backtest.result(self.view[FOCUS])

    @property
    def drawn(self) -> list[Result]:
        names = {*self.view[BESIDE], self.focus.name}
        return [result for result in self.backtest.results if result.name in names]

    def has(self, name: str) -> bool:
        return any(result.name == name for result in self.backtest.results)


def forecast_card(
    name: str,
    topic: str,
    span: int = FULL_WIDTH,
    scored: bool = True,
    folded: bool = False,
    **options: Any,
) -> Callable[[Callable[[Shown], Panel]], Card]:
    """A card that waits unseen while there is nothing to show. The verdict's card says why, once for all."""

    def as_card(make: Callable[[Shown], Panel]) -> Card:
        def panel(view: View) -> Panel:
            if folded and not view[MORE]:
                return HIDDEN
            shown = _shown(view, scored)
            return HIDDEN if shown is None else make(shown)

        return Card(name, topic, panel, span, hidden=True, **options)

    return as_card


def controls(view: View) -> Node:
    return field_row([control.labelled(view) for control in (HORIZON, FOCUS, ELSEWHERE, BESIDE)])


@block("job")
def status(view: View) -> Node:
    try:
        jobs = backtest_of(view).jobs()
    except GlucoscopeError:  # the verdict's card gives the reason
        return None
    return job_status(view, jobs, _("Fitting the models"))


@block("fold")
def fold(view: View) -> Node:
    if _shown(view, scored=False) is None:
        return None
    if view[MORE]:
        return go_button(_("Hide the details"), "button", more=None, scroll="fold")
    invitation = _("Show the details: bands, error grids, largest errors, the day ahead")
    return go_button(invitation, "button wraps", more=1, scroll="fold")


def _shown(view: View, scored: bool) -> Shown | None:
    try:
        shown = Shown(view, ready_backtest(view))
        if scored:
            shown.backtest.leaderboard(shown.horizon)
    except GlucoscopeError:
        return None
    return shown if len(shown.backtest.failures()) < len(shown.backtest.runs) else None
