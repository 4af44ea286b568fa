"""What one request looks at: a workspace, and the URL's person, period, unit and controls."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Protocol, TypeVar
from urllib.parse import parse_qsl

import flask
import pandas as pd

from dashboard.server.site import current_workspace
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.translation import N_
from glucoscope.review.review import Review
from glucoscope.storage.workspace import Workspace

Value = TypeVar("Value", covariant=True)
Shared = TypeVar("Shared")

PERSON = "person"
PERIOD = "period"
# The parameters that any card may depend on without asking: the toolbar's, and what the browser says of itself.
SHARED_BUT_PERIOD = (PERSON, "unit", "narrow", "hour12", "zone")
SHARED = (PERIOD, "from", "to", *SHARED_BUT_PERIOD)

WHOLE_RECORD = "all"
PRESETS = {"7": N_("7 d"), "14": N_("14 d"), "30": N_("30 d"), "90": N_("90 d"), WHOLE_RECORD: N_("All")}
DEFAULT_PRESET = "14"
UNITS = {"mgdl": Unit.MGDL, "mmol": Unit.MMOL}

_BROWSER_COOKIE = "glucoscope-browser"
_SHORTEST_PERIOD = pd.Timedelta(minutes=30)
_PLAUSIBLE_YEARS = range(1901, 2200)


class InAddress(Protocol[Value]):
    @property
    def name(self) -> str: ...

    def parse(self, text: str, view: "View") -> Value: ...


@dataclass(frozen=True)
class View:
    """Beside the URL's parameters, the browser adds `narrow`, `zone` and `hour12`, which describe itself."""

    workspace: Workspace
    parameters: Mapping[str, str] = field(default_factory=dict)
    controls_read: set[str] = field(default_factory=set, compare=False)
    progress: list[float] = field(default_factory=list, compare=False)  # of slow work that the last part waits for
    _shared: dict[Hashable, Any] = field(default_factory=dict, compare=False, init=False)

    @classmethod
    def of_request(cls, search: str | None, person_id: str | None = None) -> "View":
        """`person_id` is whom the page shows, which counts for more than a URL that has moved on."""
        browser = dict(parse_qsl(flask.request.cookies.get(_BROWSER_COOKIE, "")))
        parameters = dict(parse_qsl((search or "").removeprefix("?"))) | browser
        return cls(current_workspace(), parameters | ({PERSON: person_id} if person_id else {}))

    def __getitem__(self, control: InAddress[Value]) -> Value:
        self.controls_read.add(control.name)
        return control.parse(self.parameters.get(control.name, ""), self)

    def shared(self, key: Hashable, make: Callable[[], Shared]) -> Shared:
        """Made once for all the cards of this request. The key holds the value of every control that it depends on."""
        if key not in self._shared:
            self._shared[key] = make()
        return self._shared[key]

    @cached_property
    def person(self) -> Person:
        entry = self.workspace.entry(self.parameters.get(PERSON))
        return self.workspace.person(entry)

    @cached_property
    def has_no_files(self) -> bool:
        """Of a patient who is only on the roster so far."""
        try:
            return not self.workspace.entry(self.parameters.get(PERSON)).has_files
        except GlucoscopeError:
            return False

    @cached_property
    def review(self) -> Review:
        return Review(self.person, self.period)

    @cached_property
    def preset(self) -> str:
        """Empty where the period was zoomed or picked."""
        if self._picked_period:
            return ""
        asked = self.parameters.get(PERIOD, "")
        return asked if asked in PRESETS else DEFAULT_PRESET

    @cached_property
    def period(self) -> Period:
        if self._picked_period:
            return self._picked_period
        span = self.person.original.span
        if self.preset == WHOLE_RECORD:
            return span
        return span.last_days(int(self.preset))

    @cached_property
    def unit(self) -> Unit:
        return UNITS.get(self.parameters.get("unit", "")) or self.person.original.source_unit

    @property
    def narrow(self) -> bool:
        return bool(self.parameters.get("narrow"))

    @property
    def browser_zone(self) -> str:
        return self.parameters.get("zone", "")

    @property
    def look(self) -> Look:
        return Look(self.unit, self.person.target, self.narrow, twelve_hour=bool(self.parameters.get("hour12")))

    @cached_property
    def _picked_period(self) -> Period | None:
        start = parse_time(self.parameters.get("from", ""))
        end = parse_time(self.parameters.get("to", ""))
        if start is None or end is None:
            return None
        return Period(start, max(end, start + _SHORTEST_PERIOD))


def parse_time(text: str) -> pd.Timestamp | None:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    if time.year not in _PLAUSIBLE_YEARS:
        return None
    return pd.Timestamp(time.replace(tzinfo=None, microsecond=0)).as_unit("s")
