"""Taking in a roster: first its plan, then, whole or not at all, its changes."""

import hashlib
from dataclasses import dataclass

from glucoscope.cohort.labels import comparable
from glucoscope.cohort.patient_columns import DateOrder
from glucoscope.cohort.reasons import BadDetails
from glucoscope.cohort.roster_plan import KnownPatient, RosterPlan, plan_roster
from glucoscope.cohort.roster_rows import roster_rows
from glucoscope.cohort.sheets import Sheet
from glucoscope.core.errors import Unavailable
from glucoscope.storage.annotations import annotations_of, set_attributes
from glucoscope.storage.members import ANNOTATION, listed_members
from glucoscope.storage.patients.editing import changing_patients, entries_of, patients_of
from glucoscope.storage.patients.rows import store_patient, stored_patients
from glucoscope.storage.queries import Queries
from glucoscope.storage.workspace import LIBRARY, Workspace


@dataclass(frozen=True)
class PendingRoster:
    workspace: Workspace
    origin: str
    plan: RosterPlan
    made_from: str  # a digest of what was stored when the plan was made

    @classmethod
    def of(
        cls, workspace: Workspace, origin: str, sheet: Sheet, order: DateOrder | None = None, match_names: bool = False
    ) -> "PendingRoster":
        """Nothing is stored yet. Only a library can have new patients."""
        made_from = _state_of(workspace.library)
        entries = entries_of(workspace, origin)
        patients = patients_of(workspace, entries)
        annotations = annotations_of(workspace, listed_members(workspace, origin))
        known = [KnownPatient(one.id, one.name, patients[one.id], annotations[one.id].attributes) for one in entries]
        rows = roster_rows(sheet, {comparable(entry.name) for entry in entries}, order)
        return cls(workspace, origin, plan_roster(rows, known, origin == LIBRARY, match_names), made_from)

    @property
    def digest(self) -> str:
        """The same only for the same changes."""
        return _hash(self.plan)

    def store(self) -> None:
        changed_ids = {row.after.id for row in self.plan.changed}
        changed = [entry for entry in entries_of(self.workspace, self.origin) if entry.id in changed_ids]
        with changing_patients(self.workspace, changed) as change:
            if self.origin == LIBRARY and _state_of(change) != self.made_from:
                raise Unavailable(BadDetails.STALE_PLAN)
            change.space.claim(len(ascii(self.plan)))
            for row in [*self.plan.created, *self.plan.changed]:
                after = row.after
                person_id = after.id or change.add_person(after.filed_as)
                if row.before is None:
                    store_patient(change, person_id, after.patient)
                elif after.patient != row.before.patient:
                    store_patient(change, person_id, after.patient, filed_as=after.filed_as)
                if after.attributes != (row.before.attributes if row.before else {}):
                    set_attributes(change, person_id, after.attributes)


def _state_of(index: Queries) -> str:
    names = [(person.id, person.name) for person in index.people()]
    return _hash((names, stored_patients(index), index.settings_by_person(f"{ANNOTATION}attributes")))


def _hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
