"""What a clinic or a trial keeps about each person. It is stored with their settings, and is erased with them."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from glucoscope.cohort.members import Member
from glucoscope.cohort.trial.windows import PlannedVisit, Window, by_person, normalised
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.simulator.clinic import FIRST_DATE, FIRST_DAYS, PATIENTS, VISIT_DAYS
from glucoscope.storage.authors import current_author
from glucoscope.storage.case_notes import CaseNote, case_notes, case_notes_in_brief
from glucoscope.storage.members import ANNOTATION
from glucoscope.storage.opened import foreign_decisions
from glucoscope.storage.queries import Change, Queries
from glucoscope.storage.review_marks import ReviewMark, latest_and_own_marks, merge_review_marks, review_marks
from glucoscope.storage.workspace import Workspace

LONGEST_TAG = 40
MOST_TAGS = 12


@dataclass(frozen=True)
class Annotations:
    tags: Sequence[str] = ()
    attributes: Mapping[str, str] = field(default_factory=dict)
    windows: Sequence[Mapping[str, Any]] = ()
    last_note: CaseNote | None = None
    note: str = ""  # every entry, as one text
    last_review: ReviewMark | None = None  # by anyone
    my_review: ReviewMark | None = None

    @property
    def reviewed_on(self) -> str:
        """YYYY-MM-DD, on this computer's clock."""
        if self.last_review is None:
            return ""
        return datetime.fromisoformat(self.last_review.authorship.written_at).astimezone().date().isoformat()

    def is_new_since_my_review(self, last_data: date | None) -> bool:
        return self.my_review is None or self.my_review.is_outdated(last_data)

    def is_new_since_any_review(self, last_data: date | None) -> bool:
        return self.last_review is None or self.last_review.is_outdated(last_data)

    def columns(self) -> dict[str, str]:
        """For a table of people. An attribute that is named like one of the others stands beside it."""
        own = {"tags": ", ".join(self.tags), "note": self.note, "reviewed_on": self.reviewed_on}
        return {f"{name}_in_roster" if name in own else name: value for name, value in self.attributes.items()} | own


def annotations_of(workspace: Workspace, members: Sequence[Member]) -> dict[str, Annotations]:
    """By each member's id."""
    stored = workspace.remember("annotations", lambda: workspace.library.settings_by_person(ANNOTATION))
    ids = [member.id for member in members]
    foreign = _foreign_decisions(workspace, members)
    foreign_ids = [one for ids in foreign.values() for one in ids]
    notes = case_notes_in_brief(workspace.library, ids, foreign_ids)
    reviews = latest_and_own_marks(workspace.library, ids, foreign_ids)
    me = current_author()
    annotations = {}
    for member in members:
        ignored = foreign.get(member.id, ())
        settings = {name: value for name, value in stored.get(member.id, {}).items() if name not in ignored}
        simulated = _of_patient(member.id) if member.id in PATIENTS else {}
        last_note, note = notes.get(member.id, (None, ""))
        marks = reviews.get(member.id, [])
        annotations[member.id] = Annotations(
            **simulated | _decoded(settings),
            last_note=last_note,
            note=note,
            last_review=next(iter(marks), None),
            my_review=next((mark for mark in marks if mark.authorship.author == me), None),
        )
    return annotations


def history_of(workspace: Workspace, member: Member) -> tuple[list[CaseNote], list[ReviewMark]]:
    """Every note, and each author's review, the newest first."""
    foreign = _foreign_decisions(workspace, [member]).get(member.id, ())
    return case_notes(workspace.library, member.id, foreign), review_marks(workspace.library, member.id, foreign)


@contextmanager
def annotating(workspace: Workspace, person_ids: Collection[str]) -> Iterator[Change]:
    with workspace.library.changing() as change:
        yield change
    for opened in workspace.opened:
        if opened.id in person_ids:  # loading them ties what was just stored to their readings
            workspace.person(workspace.entry(opened.id))


def set_tags(change: Change, person_id: str, tags: Sequence[str]) -> None:
    """A merge can leave more than the limit allows, and saving those again loses none."""
    tidy_tags = [" ".join(tag.split())[:LONGEST_TAG] for tag in tags]
    kept_tags = list(dict.fromkeys(filter(None, tidy_tags)))
    if len(kept_tags) > max(MOST_TAGS, len(_stored_in(change, person_id).tags)):
        raise GlucoscopeError(Message("A person can have up to {most} tags.", most=MOST_TAGS))
    _set(change, person_id, {"tags": kept_tags})


def merge_annotations(change: Change, source_id: str, target_id: str) -> None:
    """The target gets all of both. Where an attribute or a visit can have only one value, the target's stands."""
    source = _stored_in(change, source_id)
    target = _stored_in(change, target_id)
    merged = {
        "tags": list(dict.fromkeys([*target.tags, *source.tags])),
        "attributes": {
            name: target.attributes.get(name) or source.attributes.get(name, "")
            for name in [*target.attributes, *source.attributes]
        },
        "windows": [*target.windows, *(window for window in source.windows if _fits_beside(window, target.windows))],
    }
    _set(change, target_id, merged)
    merge_review_marks(change, source_id, target_id)


def set_attributes(change: Change, person_id: str, attributes: Mapping[str, str]) -> None:
    _set(change, person_id, {"attributes": attributes})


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


def _foreign_decisions(workspace: Workspace, members: Sequence[Member]) -> dict[str, set[str]]:
    """For those opened in place, what was stored about someone else's file under the same path."""
    opened_ids = {opened.id for opened in workspace.opened}
    return {
        member.id: foreign_decisions(workspace.library, member.id, member.load().original, member.cache)
        for member in members
        if member.id in opened_ids
    }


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
    with annotating(workspace, values_by_person) as change:
        for person_id, values in values_by_person.items():
            _set(change, person_id, values)


def _set(change: Change, person_id: str, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        change.set(person_id, f"{ANNOTATION}{name}", json.dumps(value))
