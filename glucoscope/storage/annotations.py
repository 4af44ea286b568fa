"""What a clinic or a trial keeps about each person. It is stored with their settings, and is erased with them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any

from glucoscope.cohort.members import Member
from glucoscope.cohort.trial.windows import PlannedVisit, Window, by_person, normalised
from glucoscope.core.errors import GlucoscopeError
from glucoscope.simulator.clinic import FIRST_DATE, FIRST_DAYS, PATIENTS, VISIT_DAYS
from glucoscope.storage.members import ANNOTATION
from glucoscope.storage.opened import foreign_decisions
from glucoscope.storage.queries import LONGEST_NOTE, Change, Queries
from glucoscope.storage.workspace import Workspace

LONGEST_TAG = 40
MOST_TAGS = 12


@dataclass(frozen=True)
class Annotations:
    tags: Sequence[str] = ()
    note: str = ""
    reviewed_on: str = ""  # YYYY-MM-DD
    attributes: Mapping[str, str] = field(default_factory=dict)
    windows: Sequence[Mapping[str, Any]] = ()

    def columns(self) -> dict[str, str]:
        """For a table of people. An attribute that is named like one of the others stands beside it."""
        own = {"tags": ", ".join(self.tags), "note": self.note, "reviewed_on": self.reviewed_on}
        return {f"{name}_in_roster" if name in own else name: value for name, value in self.attributes.items()} | own


def annotations_of(workspace: Workspace, members: Sequence[Member]) -> dict[str, Annotations]:
    """By each member's id."""
    stored = workspace.library.settings_by_person(ANNOTATION)
    opened_ids = {opened.id for opened in workspace.opened}
    annotations = {}
    for member in members:
        settings = stored.get(member.id, {})
        if settings and member.id in opened_ids:
            foreign = foreign_decisions(workspace.library, member.id, member.load().original, member.cache)
            settings = {name: value for name, value in settings.items() if name not in foreign}
        simulated = _of_patient(member.id) if member.id in PATIENTS else {}
        annotations[member.id] = Annotations(**simulated | _decoded(settings))
    return annotations


def set_remarks(workspace: Workspace, person_id: str, tags: Sequence[str], note: str) -> None:
    """A merge can leave more than the limits allow, and saving that again loses none of it."""
    earlier = _stored_in(workspace.library, person_id)
    tidy_tags = [" ".join(tag.split())[:LONGEST_TAG] for tag in tags]
    kept_tags = list(dict.fromkeys(filter(None, tidy_tags)))
    note = note.strip().replace("\r\n", "\n")
    if len(kept_tags) > max(MOST_TAGS, len(earlier.tags)):
        raise GlucoscopeError(f"A person can have up to {MOST_TAGS} tags.")
    if len(note) > longest_note(earlier):
        raise GlucoscopeError(f"A note can have up to {LONGEST_NOTE} characters.")
    _store(workspace, {person_id: {"tags": kept_tags, "note": note}})


def longest_note(kept: Annotations) -> int:
    return max(LONGEST_NOTE, len(kept.note))


def merge_annotations(change: Change, source_id: str, target_id: str) -> None:
    """The target gets all of both. Where an attribute or a visit can have only one value, the target's stands."""
    source = _stored_in(change, source_id)
    target = _stored_in(change, target_id)
    merged = Annotations(
        tags=list(dict.fromkeys([*target.tags, *source.tags])),
        note="\n\n".join(dict.fromkeys(filter(None, [target.note, source.note]))),
        reviewed_on=min(target.reviewed_on, source.reviewed_on),  # only so far have both been looked at
        attributes={
            name: target.attributes.get(name) or source.attributes.get(name, "")
            for name in [*target.attributes, *source.attributes]
        },
        windows=[*target.windows, *(window for window in source.windows if _fits_beside(window, target.windows))],
    )
    for name, value in asdict(merged).items():
        change.set(target_id, f"{ANNOTATION}{name}", json.dumps(value))


def set_reviewed(workspace: Workspace, person_id: str, day: date | None) -> None:
    _store(workspace, {person_id: {"reviewed_on": day.isoformat() if day else ""}})


def set_roster(workspace: Workspace, members: Sequence[Member], roster: Mapping[str, Mapping[str, str]]) -> None:
    """In place of any earlier roster of these people."""
    _store(workspace, {member.id: {"attributes": roster.get(member.id, {})} for member in members})


def set_windows(workspace: Workspace, members: Sequence[Member], windows: Sequence[Window]) -> None:
    """In place of any earlier windows of these people."""
    grouped = by_person(windows)
    stored = {member.id: {"windows": list(map(_as_stored, grouped.get(member.id, [])))} for member in members}
    _store(workspace, stored)


def stored_windows(members: Sequence[Member], annotations: Mapping[str, Annotations]) -> list[Window]:
    windows = [
        Window(
            row=stored["row"],
            person_id=member.id,
            person=member.name,
            visit=stored["visit"],
            start=date.fromisoformat(stored["start"]),
            end=date.fromisoformat(stored["end"]),
            arm=stored["arm"],
            covariates=tuple(stored["covariates"].items()),
        )
        for member in members
        for stored in annotations[member.id].windows
    ]
    return normalised(sorted(windows, key=lambda window: window.row))


def _stored_in(index: Queries, person_id: str) -> Annotations:
    return Annotations(**_decoded(index.settings(person_id)))


def _decoded(settings: Mapping[str, str]) -> dict[str, Any]:
    names = [name for name in settings if name.startswith(ANNOTATION)]
    return {name.removeprefix(ANNOTATION): json.loads(settings[name]) for name in names}


def _fits_beside(window: Mapping[str, Any], others: Sequence[Mapping[str, Any]]) -> bool:
    """As a windows file would have to: another visit, on other dates, in the same arm."""
    return all(
        window["visit"] != other["visit"]
        and (window["end"] < other["start"] or other["end"] < window["start"])
        and window["arm"].casefold() == other["arm"].casefold()
        for other in others
    )


def _as_stored(window: Window) -> dict[str, Any]:
    return {
        "row": window.row,
        "visit": window.visit,
        "start": window.start.isoformat(),
        "end": window.end.isoformat(),
        "arm": window.arm,
        "covariates": dict(window.covariates),
    }


def _of_patient(patient_id: str) -> dict[str, Any]:
    """The simulated clinic comes with a roster and a trial."""
    patient = PATIENTS[patient_id]
    first_row = 2 + len(FIRST_DAYS) * list(PATIENTS).index(patient_id)
    covariates = (("age", str(patient.age)),)
    windows = []
    for row, (visit, first_day) in enumerate(FIRST_DAYS.items(), start=first_row):
        start, end = PlannedVisit(visit, first_day, VISIT_DAYS).dates(FIRST_DATE)
        windows.append(_as_stored(Window(row, patient_id, patient.name, visit, start, end, patient.arm, covariates)))
    return {"attributes": {"arm": patient.arm, "age": str(patient.age)}, "windows": windows}


def _store(workspace: Workspace, values_by_person: Mapping[str, Mapping[str, Any]]) -> None:
    with workspace.library.changing() as change:
        for person_id, values in values_by_person.items():
            for name, value in values.items():
                change.set(person_id, f"{ANNOTATION}{name}", json.dumps(value))
    for opened in workspace.opened:
        if opened.id in values_by_person:  # loading them ties what was just stored to their readings
            workspace.person(workspace.entry(opened.id))
