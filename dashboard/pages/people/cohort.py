"""The cohort that the People and Trial pages are about."""

import base64
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from dashboard.kit import Choice, Fields, View
from dashboard.kit.view import UNITS
from glucoscope.cohort.labels import groups_of
from glucoscope.cohort.outliers import outlier_table
from glucoscope.cohort.outlines import Outline, outline_of
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.members import Member
from glucoscope.core.units import Unit
from glucoscope.storage.annotations import Annotations, annotations_of
from glucoscope.storage.members import CohortAnswers, gather, members_of
from glucoscope.storage.workspace import CLINIC, LIBRARY, OPENED, SIMULATED, Workspace

_ORIGINS = {"opened": OPENED, "library": LIBRARY, "clinic": CLINIC, "demo": SIMULATED}
_KEY_LENGTH = 8


def _cohorts(view: View) -> dict[str, str]:
    entries = view.shared("entries", view.workspace.entries)
    present = {entry.origin for entry in entries if not entry.is_study}
    return {key: origin for key, origin in _ORIGINS.items() if origin in present}


COHORT = Choice("cohort", "Which people", _cohorts, dropdown=True)
SHOWN_IN = Choice("shown-in", "Unit", {key: unit.value for key, unit in UNITS.items()})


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
        return list(dict.fromkeys(name for kept in self.annotations.values() for name in kept.attributes))

    def values_of(self, attribute: str) -> dict[str, str]:
        """By each person's id, with one spelling for each value."""
        return groups_of(
            {person_id: kept.attributes.get(attribute, "") for person_id, kept in self.annotations.items()}
        )

    @cached_property
    def outlines(self) -> CohortAnswers[Outline]:
        return gather(self.workspace, self.members, outline_of)

    def finished_outlines(self) -> list[Outline | GlucoscopeError]:
        """Whatever is not ready is worked out here and now."""
        if self.outlines.answers is not None:
            return self.outlines.answers
        return [member.job(outline_of).run() for member in self.members]

    def outliers(self) -> pd.DataFrame:
        return outlier_table([outline.outliers for outline in self.finished_outlines() if isinstance(outline, Outline)])


def unit_of(view: View) -> Unit:
    return UNITS[view[SHOWN_IN]]


def key_for(*words: str) -> str:
    """Stands in the address for a user's own words, which may be a diagnosis or a name."""
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:_KEY_LENGTH]


def keyed(names: Iterable[str]) -> dict[str, str]:
    return {key_for(name): name for name in names}


def uploaded(fields: Fields) -> bytes:
    if not fields.get("file"):
        raise GlucoscopeError("Choose a file first.")
    return base64.b64decode(fields["file"])
