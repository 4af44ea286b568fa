"""The cohort that the People and Trial pages are about."""

import hashlib
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from dashboard.components.cards import Panel
from dashboard.components.controls import Choice
from dashboard.components.progress import is_stopped
from dashboard.components.view import UNITS, View
from glucoscope.cohort.labels import groups_of
from glucoscope.cohort.members import Member
from glucoscope.cohort.outliers import outlier_table
from glucoscope.cohort.person_stats import PersonStats, stats_of
from glucoscope.cohort.reasons import NoData
from glucoscope.cohort.triage import Triage, last_date_among, triage
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.language.locales import language_tag
from glucoscope.core.patient import Patient
from glucoscope.core.units import Unit
from glucoscope.jobs import memory
from glucoscope.jobs.job import Job
from glucoscope.presentation.messages.cohort.attributes import CLINICIAN_ATTRIBUTE, DIABETES_ATTRIBUTE, attribute_label
from glucoscope.presentation.messages.origins import ORIGIN_LABELS
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.annotations import Annotations, annotations_of
from glucoscope.storage.members import CohortAnswers, gather, members_of
from glucoscope.storage.patients.editing import archived_among, entries_of, patients_of
from glucoscope.storage.workspace import CLINIC, LIBRARY, SIMULATED, Entry, Workspace

Answer = TypeVar("Answer")

_KEY_LENGTH = 8


def _cohorts(view: View) -> dict[str, str]:
    """The simulated ones leave the picker once there are real people, but their addresses still work."""
    offered = view.shared("origins", lambda: _origins_in(view.workspace))
    asked = view.parameters.get(COHORT.name, "")
    shown = offered | ({asked} & {CLINIC, SIMULATED})
    return {origin: _(label) for origin, label in ORIGIN_LABELS.items() if origin in shown}


def _origins_in(workspace: Workspace) -> set[str]:
    """Patients with no files count as real people."""
    origins = {entry.origin for entry in workspace.all_entries() if not entry.is_study}
    return origins - {CLINIC, SIMULATED} or origins


COHORT: Choice = Choice("cohort", N_("Which people"), _cohorts, dropdown=True)
SHOWN_IN = Choice("shown-in", N_("Glucose unit"), {key: unit.value for key, unit in UNITS.items()})


@dataclass(frozen=True)
class Everyone:
    workspace: Workspace
    origin: str
    revision: str = field(init=False)  # from before anything about them was read

    def __post_init__(self) -> None:
        object.__setattr__(self, "revision", self.workspace.library.records_revision)

    @classmethod
    def of(cls, view: View) -> "Everyone":
        origin = view[COHORT]
        return view.shared((cls.__name__, origin), lambda: cls(view.workspace, origin))

    def remember(self, key: str, make: Callable[[], Answer]) -> Answer:
        """For what is slow with thousands of people, and depends on no case note, review or account."""
        if self.origin != LIBRARY or not self.members:  # asking for the members also tells a clinic's log
            return make()
        return self.workspace.remember(f"{key} in {language_tag()}", make, self.revision)

    @cached_property
    def members(self) -> list[Member]:
        return members_of(self.workspace, self.origin)

    @cached_property
    def entries(self) -> list[Entry]:
        return entries_of(self.workspace, self.origin)

    @cached_property
    def without_files(self) -> list[Member]:
        """They are in the list of people, but no part of a trial or a comparison."""
        return [Member.without_files(entry.id, entry.name) for entry in self.entries if not entry.has_files]

    @cached_property
    def by_id(self) -> dict[str, Member]:
        return {member.id: member for member in [*self.members, *self.without_files]}

    @cached_property
    def patients(self) -> dict[str, Patient]:
        return self.remember("patients", lambda: patients_of(self.workspace, self.entries))

    @cached_property
    def archived(self) -> set[str]:
        return archived_among(self.workspace, self.entries)

    @cached_property
    def annotations(self) -> dict[str, Annotations]:
        return self.annotations_of(self.by_id)

    def annotations_of(self, ids: Iterable[str]) -> dict[str, Annotations]:
        return annotations_of(self.workspace, [self.by_id[person_id] for person_id in ids])

    @cached_property
    def described(self) -> dict[str, dict[str, str]]:
        """Each person's attributes, with the details that people can be grouped by."""
        return self.remember("described", self._described)

    def _described(self) -> dict[str, dict[str, str]]:
        described = {person_id: dict(kept.attributes) for person_id, kept in self.annotations.items()}
        for person_id, own in described.items():
            patient = self.patients.get(person_id, Patient())
            if patient.clinician:
                own[CLINICIAN_ATTRIBUTE] = patient.clinician
            if patient.diabetes_type:
                own[DIABETES_ATTRIBUTE] = str(patient.diabetes_type)
        return described

    @cached_property
    def attributes(self) -> list[str]:
        return list(dict.fromkeys(name for own in self.described.values() for name in own))

    def values_of(self, attribute: str) -> dict[str, str]:
        """By each person's id, with one spelling for each value."""
        return groups_of({person_id: own.get(attribute, "") for person_id, own in self.described.items()})

    @cached_property
    def stats(self) -> CohortAnswers[PersonStats]:
        return gather(self.workspace, self.members, stats_of)

    def finished_stats(self) -> list[PersonStats | GlucoscopeError]:
        """Whatever is not ready is worked out here and now."""
        if self.stats.answers is not None:
            return self.stats.answers
        return [member.job(stats_of).run() for member in self.members]

    def triage(self, as_of: pd.Timestamp | None, days: int, latest: bool) -> Triage:
        """With those in the archive. Notes and reviews do not change it, so the last of each kind is held in memory."""
        members = list(self.by_id.values())
        stats = [*self.finished_stats(), *(Unavailable(NoData.NO_FILES) for _member in self.without_files)]
        totals = [each.daily if isinstance(each, PersonStats) else each for each in stats]
        problems = [str(each) if isinstance(each, GlucoscopeError) else "" for each in totals]
        made_from = ([member.digest for member in members], problems, self.patients, self.archived, as_of, date.today())
        slot = (str(self.workspace.shared_cache), ascii(("triage", self.origin, days, latest)))
        held = memory.recall(*slot)
        if held and held[0] == made_from:
            return held[1]
        people = list(zip(members, totals, strict=True))
        if as_of is None and not latest:
            as_of = last_date_among(daily for member, daily in people if member.id not in self.archived)
        listed = triage(people, as_of, days, latest, self.patients)
        memory.hold(*slot, (made_from, listed))
        return listed

    def outliers(self, leaving_out: Container[str] = ()) -> pd.DataFrame:
        rows = [each.outliers for each in self.finished_stats() if isinstance(each, PersonStats)]
        return outlier_table([row for row in rows if row.id not in leaving_out])


def unit_of(view: View) -> Unit:
    return UNITS[view[SHOWN_IN]]


def key_for(*words: str) -> str:
    """Stands in the address for a user's own words, which may be a diagnosis or a name."""
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:_KEY_LENGTH]


def keyed(names: Iterable[str]) -> dict[str, str]:
    return {key_for(name): name for name in names}


def attribute_options(attributes: Iterable[str]) -> dict[str, str]:
    """The keys are the same in every language."""
    return {key: attribute_label(attribute) for key, attribute in keyed(attributes).items()}


def waiting_panel(view: View, jobs: Sequence[Job[Any]], title: str) -> Panel:
    if is_stopped(view, jobs):
        return Panel(_("Stopped before everyone was read"), empty=True)
    return Panel(title, empty=True)
