"""The shell's person, period and unit, as the URL gives them, resolved for one request."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd
from dash import Input, State

from dashboard.web.site import current_workspace
from glucoscope.analysis.metrics import Metrics
from glucoscope.figures.theme import Look
from glucoscope.model.limits import Target
from glucoscope.model.period import Period
from glucoscope.model.person import Person
from glucoscope.model.readings import Readings
from glucoscope.model.record import Record
from glucoscope.model.units import Unit
from glucoscope.store.settings import target_of
from glucoscope.store.workspace import Workspace

T = TypeVar("T")

VIEW, LATER_VIEW, VIEW_STATE = Input("view", "data"), Input("view-later", "data"), State("view", "data")
PRESETS = {"7": "7 d", "14": "14 d", "30": "30 d", "90": "90 d", "all": "All"}
UNITS = {"mgdl": Unit.MGDL, "mmol": Unit.MMOL}

_SHORTEST = pd.Timedelta(minutes=30)


@dataclass(frozen=True)
class View:
    parameters: dict[str, Any]

    @cached_property
    def workspace(self) -> Workspace:
        return current_workspace()

    @cached_property
    def person(self) -> Person:
        return self.workspace.person(self.workspace.entry(self.parameters.get("person")))

    @property
    def record(self) -> Record:
        return self.person.record

    @cached_property
    def preset(self) -> str:
        """Empty where the period was zoomed or picked."""
        if parse_time(self.parameters.get("from")) and parse_time(self.parameters.get("to")):
            return ""
        return self.parameters["period"] if self.parameters.get("period") in PRESETS else "14"

    @cached_property
    def period(self) -> Period:
        start, end = (parse_time(self.parameters.get(name)) for name in ("from", "to"))
        if start and end:
            return Period(start, max(end, start + _SHORTEST))
        span = self.person.original.span
        return span if self.preset == "all" else span.last_days(int(self.preset))

    @cached_property
    def readings(self) -> Readings:
        return self.record.glucose.within(self.period)

    @cached_property
    def unit(self) -> Unit:
        return UNITS.get(self.parameters.get("unit", "")) or self.person.original.source_unit

    @cached_property
    def target(self) -> Target:
        return target_of(self.workspace.library, self.person.id)

    @property
    def narrow(self) -> bool:
        return bool(self.parameters.get("narrow"))

    @property
    def look(self) -> Look:
        return Look(self.unit, self.target, self.narrow)

    @property
    def metrics(self) -> Metrics:
        return self.remember("metrics", lambda: Metrics.of(self.record, self.period))

    def remember(self, what: str, make: Callable[[], T]) -> T:
        """Share a result for this person and period between a page's callbacks."""
        return self.person.cache.remember(f"{what}:{self.record.digest}:{self.period.start}:{self.period.end}", make)


def parse_time(text: object) -> pd.Timestamp | None:
    with suppress(ValueError, TypeError):
        time = pd.Timestamp(datetime.fromisoformat(str(text)).replace(tzinfo=None)).floor("s").as_unit("s")
        return time if 1900 < time.year < 2200 else None
    return None


def parameter(name: str) -> Input:
    """A URL parameter that only some callbacks care about."""
    return Input(f"url-{name}", "data")
