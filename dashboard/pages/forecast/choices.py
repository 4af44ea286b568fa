"""The horizon and the models that the page's cards share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import Input, Output, State, callback, dcc, html, no_update

from dashboard.pages.forecast.job import RESULTS
from dashboard.pages.panels import HIDDEN, Panel, hold_back, in_browser, panel
from dashboard.pages.view import LATER_VIEW, VIEW, View
from dashboard.pages.widgets import KEPT, choices, field, segmented, select
from glucoscope.forecast.backtest import Result
from glucoscope.forecast.ladder import BASELINE, DEFAULT, LADDER, models_for
from glucoscope.forecast.scores import Moments, leaderboard, withheld
from glucoscope.forecast.task import HORIZONS_MIN, Model, Task
from glucoscope.model.errors import GlucoscopeError
from glucoscope.store.forecasts import finished, task_of
from glucoscope.text.words import duration

CHOICES = Input("choices", "data")


@dataclass(frozen=True)
class Backtests:
    """The models that have run so far, at the chosen horizon."""

    view: View
    horizon: str = "30"
    beside: Sequence[str] = ()
    focus_name: str = DEFAULT.name

    @property
    def task(self) -> Task:
        return task_of(self.view.person)

    @cached_property
    def ready(self) -> list[Result]:
        return finished(self.view.person)[0]

    @property
    def working(self) -> list[Result]:
        return [result for result in self.ready if not result.failure]

    @property
    def column(self) -> int:
        return int(np.abs(self.task.horizons_min - int(self.horizon)).argmin())

    @property
    def ahead(self) -> str:
        return "at the next reading" if self.task.is_log else f"{duration(self.task.horizons_min[self.column])} ahead"

    def require_scores(self) -> None:
        record = self.view.record
        if reason := self.view.person.cache.remember(f"withheld:{record.digest}", lambda: withheld(record)):
            raise GlucoscopeError(reason)

    @cached_property
    def moments(self) -> Moments:
        self.require_scores()
        return self.view.remember(
            f"moments:{self.column}", lambda: Moments.of(self.task, self.column, self.view.period)
        )

    @property
    def board(self) -> pd.DataFrame:
        key = f"board:{self.column}:{[result.name for result in self.working]}"
        return self.view.remember(key, lambda: leaderboard(self.moments, self.working))

    def of(self, model: Model) -> Result | None:
        return next((result for result in self.working if result.name == model.name), None)

    def named(self, name: str) -> Result:
        """Where that one has not run, another that has; every card names the model that it shows."""
        return next((result for result in self.working if result.name == name), self.of(DEFAULT) or self.working[0])

    @property
    def focus(self) -> Result:
        return self.named(self.focus_name)

    @property
    def drawn(self) -> list[Result]:
        return [result for result in self.working if result.name in (*self.beside, self.focus.name)]


def controls() -> html.Div:
    horizons = segmented(
        "horizon", "Minutes ahead", {str(horizon): str(horizon) for horizon in HORIZONS_MIN}, "30", **KEPT
    )
    chips = dmc.ChipGroup(_chips(list(LADDER)), id="models", multiple=True, value=[BASELINE.name, DEFAULT.name], **KEPT)
    focus = select("focus", "Model in focus", {model.name: model.label for model in LADDER}, DEFAULT.name, **KEPT)
    fields = [
        html.Div(field("Minutes ahead", horizons), id="horizon-field"),
        field("Model in focus", focus),
        field(
            "Drawn beside it", html.Div(chips, className="controls", role="group", **{"aria-label": "Models to draw"})
        ),
    ]
    return html.Div([*fields, dcc.Store(id="choices"), dcc.Store(id="choices-later")], className="fields")


def _chips(models: list[Model]) -> list[dmc.Chip]:
    return [dmc.Chip(model.label, value=model.name, size="xs", variant="outline") for model in models]


@callback(
    Output("models", "children"),
    Output("focus", "data"),
    Output("horizon-field", "hidden"),
    VIEW,
    State("focus", "data"),
)
def offer_what_suits(parameters: dict[str, Any] | None, offered: list[dict[str, str]]) -> tuple[Any, Any, Any]:
    try:
        record = View(parameters or {}).record
    except GlucoscopeError:
        return no_update, no_update, no_update
    models = models_for(record)
    options = choices({model.name: model.label for model in models})
    return (no_update, no_update, no_update) if options == offered else (_chips(models), options, record.is_log)


def forecast_panel(
    name: str, *dependencies: Any, scored: bool = True, on_top: bool = False, **options: Any
) -> Callable[[Callable[..., Panel]], None]:
    """A card that waits unseen while there is nothing to show. The verdict's card says why, once for all."""

    def register(make: Callable[..., Panel]) -> None:
        @panel(
            name,
            CHOICES if on_top else Input("choices-later", "data"),
            *dependencies,
            view=VIEW if on_top else LATER_VIEW,
            **options,
        )
        def fill(view: View, chosen: list[Any], *values: Any) -> Panel:
            tests = Backtests(view, *chosen[:3])
            try:
                if not tests.working or (scored and not tests.moments):
                    return HIDDEN
            except GlucoscopeError:
                return HIDDEN
            return make(tests, *values)

    return register


_CONTROLS = [Input(name, "value") for name in ("horizon", "models", "focus")]
in_browser("gather", Output("choices", "data"), *_CONTROLS, RESULTS, at_start=True)
hold_back("choices", until=("verdict", "replay"))
