"""The cohort that the People and Trial pages are about."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from dashboard.components.cards import Panel
from dashboard.components.controls import Choice
from dashboard.components.progress import is_stopped
from dashboard.components.view import UNITS, View
from glucoscope.cohort.labels import groups_of
from glucoscope.cohort.members import Member
from glucoscope.cohort.outliers import outlier_table
from glucoscope.cohort.person_stats import PersonStats, stats_of
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.units import Unit
from glucoscope.jobs.job import Job
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.annotations import Annotations, annotations_of
from glucoscope.storage.members import CohortAnswers, gather, members_of
from glucoscope.storage.workspace import CLINIC, LIBRARY, OPENED, SIMULATED, Workspace

_ORIGINS = {"opened": OPENED, "library": LIBRARY, "clinic": CLINIC, "demo": SIMULATED}
_KEY_LENGTH = 8


def _cohorts(view: View) -> dict[str, str]:
    """The simulated ones leave the picker once there are real people, but their addresses still work."""
    offered = view.shared("origins", lambda: {entry.origin for entry in view.workspace.offered()})
    asked = _ORIGINS.get(view.parameters.get(COHORT.name, ""))
    shown = offered | ({asked} & {CLINIC, SIMULATED})
    return {key: _(origin) for key, origin in _ORIGINS.items() if origin in shown}


COHORT: Choice = Choice("cohort", N_("Which people"), _cohorts, dropdown=True)
SHOWN_IN = Choice("shown-in", N_("Unit"), {key: unit.value for key, unit in UNITS.items()})


@dataclass(frozen=True)
class Everyone:
    workspace: Workspace
    origin: str

    @classmethod
    def of(cls, view: View) -> "Everyone":
        origin = _ORIGINS[view[COHORT]]
        return view.shared((cls.__name__, origin), lambda: cls(view.workspace, origin))

    @cached_property
    def members(self) -> list[Member]:
        return members_of(self.workspace, self.origin)

    @cached_property
    def by_id(self) -> dict[str, Member]:
        return {member.id: member for member in self.members}

    @cached_property
    def annotations(self) -> dict[str, Annotations]:
        return annotations_of(self.workspace, self.members)

    @cached_property
    def attributes(self) -> list[str]:
        return list(dict.fromkeys(name for annotations in self.annotations.values() for name in annotations.attributes))

    def values_of(self, attribute: str) -> dict[str, str]:
        """By each person's id, with one spelling for each value."""
        return groups_of(
            {
                person_id: annotations.attributes.get(attribute, "")
                for person_id, annotations in self.annotations.items()
            }
        )

    @cached_property
    def stats(self) -> CohortAnswers[PersonStats]:
        return gather(self.workspace, self.members, stats_of)

    def finished_stats(self) -> list[PersonStats | GlucoscopeError]:
        """Whatever is not ready is worked out here and now."""
        if self.stats.answers is not None:
            return self.stats.answers
        return [member.job(stats_of).run() for member in self.members]

    def outliers(self) -> pd.DataFrame:
        return outlier_table([each.outliers for each in self.finished_stats() if isinstance(each, PersonStats)])


def unit_of(view: View) -> Unit:
    return UNITS[view[SHOWN_IN]]


def key_for(*words: str) -> str:
    """Stands in the address for a user's own words, which may be a diagnosis or a name."""
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:_KEY_LENGTH]


def keyed(names: Iterable[str]) -> dict[str, str]:
    return {key_for(name): name for name in names}


def waiting_panel(view: View, jobs: Sequence[Job[Any]], title: str) -> Panel:
    if is_stopped(view, jobs):
        return Panel(_("Stopped before everyone was read"), empty=True)
    return Panel(title, empty=True)
