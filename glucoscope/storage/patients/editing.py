"""Reading everyone's details, changing one patient's, and the archive."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from glucoscope.cohort.labels import comparable
from glucoscope.cohort.patient_columns import can_be_born_on
from glucoscope.cohort.reasons import BadDetails
from glucoscope.core.errors import Unavailable
from glucoscope.core.patient import LONGEST_DETAIL, Patient, tidy
from glucoscope.storage.patients import rows
from glucoscope.storage.queries import Change
from glucoscope.storage.workspace import LIBRARY, OPENED, Entry, Workspace


def patients_of(workspace: Workspace, entries: Sequence[Entry]) -> dict[str, Patient]:
    """By id, in one query."""
    stored = rows.stored_patients(workspace.library)
    foreign = _foreign_ids(workspace, entries)
    own = {entry.id: stored[entry.id] for entry in entries if entry.id in stored and entry.id not in foreign}
    return {entry.id: own.get(entry.id, Patient()).or_named(entry.name) for entry in entries}


def archived_among(workspace: Workspace, entries: Sequence[Entry]) -> set[str]:
    stored = rows.archived_ids(workspace.library)
    archived = [entry for entry in entries if entry.id in stored]
    return {entry.id for entry in archived} - _foreign_ids(workspace, archived)


def entries_of(workspace: Workspace, origin: str) -> list[Entry]:
    """Also those with no files."""
    return [entry for entry in workspace.all_entries() if entry.origin == origin and not entry.is_study]


def save_patient(workspace: Workspace, entry: Entry, edit: Callable[[Patient], Patient]) -> None:
    """`edit` is given what is stored at that moment, so that no change by another can come in between."""
    others = {other.id: other for other in entries_of(workspace, entry.origin) if other.id != entry.id}
    foreign = _foreign_ids(workspace, list(others.values()))
    with changing_patients(workspace, [entry]) as change:
        patient = _checked(edit(rows.stored_patient(change, entry.id).or_named(entry.name)))
        # A library's people are asked for again, since another window may just have added one.
        names = {one.id: one.name for one in (change.people() if entry.origin == LIBRARY else others.values())}
        for other_id, other in rows.stored_patients(change).items():
            is_other = other_id != entry.id and other_id in names and other_id not in foreign
            if is_other and patient.record_number and _is_same(other.record_number, patient.record_number):
                name = other.name or names[other_id]
                raise Unavailable(BadDetails.NUMBER_TAKEN, number=patient.record_number, person=name)
        rows.store_patient(change, entry.id, patient, filed_as=entry.name)


def set_archived(workspace: Workspace, entry: Entry, is_archived: bool) -> None:
    with changing_patients(workspace, [entry]) as change:
        rows.store_archived(change, entry.id, is_archived)


@contextmanager
def changing_patients(workspace: Workspace, entries: Sequence[Entry]) -> Iterator[Change]:
    """What was stored about another file under the same path goes first, so that none of it passes to these."""
    foreign = _foreign_ids(workspace, entries)
    with workspace.library.changing() as change:
        if not all(change.has_person(entry.id) for entry in entries if entry.origin == LIBRARY):
            raise Unavailable(BadDetails.DELETED)
        for person_id in foreign:
            rows.delete_patient(change, person_id)
        yield change
    for entry in entries:
        if entry.origin == OPENED:  # loading them ties what was just stored to their readings
            workspace.person(entry)


def merge_patients(change: Change, source_id: str, target_id: str) -> None:
    """The source's details fill the target's blanks. Two record numbers or birth dates may well be two people."""
    source = rows.stored_patient(change, source_id)
    target = rows.stored_patient(change, target_id)
    for detail in ("record_number", "birth_date"):
        first, second = source.as_text()[detail], target.as_text()[detail]
        if first and second and not _is_same(first, second):
            raise Unavailable(BadDetails.CONTRADICTION, first=first, second=second)
    archived = rows.archived_ids(change)
    rows.delete_patient(change, source_id)
    if (merged := target.filled_from(source)) != target:
        rows.store_patient(change, target_id, merged)
    if target_id in archived and source_id not in archived:
        rows.store_archived(change, target_id, False)


def _checked(patient: Patient) -> Patient:
    name, record_number, clinician = map(tidy, (patient.name, patient.record_number, patient.clinician))
    if not name:
        raise Unavailable(BadDetails.NO_NAME)
    if max(map(len, (name, record_number, clinician))) > LONGEST_DETAIL:
        raise Unavailable(BadDetails.TOO_LONG, most=LONGEST_DETAIL)
    if patient.birth_date and not can_be_born_on(patient.birth_date):
        raise Unavailable(BadDetails.NOT_A_BIRTH_DATE)
    return replace(patient, name=name, record_number=record_number, clinician=clinician)


def _foreign_ids(workspace: Workspace, entries: Iterable[Entry]) -> set[str]:
    return {entry.id for entry in entries if entry.origin == OPENED and workspace.has_foreign_details(entry)}


def _is_same(first: str, second: str) -> bool:
    return comparable(first) == comparable(second)
