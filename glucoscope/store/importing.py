"""Adding files to the library."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from glucoscope.model.errors import GlucoscopeError
from glucoscope.readers.files import Subject
from glucoscope.store.change import Change, clean_file_name, clean_name, new_id
from glucoscope.store.corrections import give_answers, share_zone
from glucoscope.store.originals import digest_of
from glucoscope.store.queries import StoredFile, answered
from glucoscope.store.reading import ReadFile, group_key, groups_of
from glucoscope.store.recognising import are_among, stored_readings
from glucoscope.store.workspace import Workspace


class Outcome(StrEnum):
    """From the most news to the least."""

    ADDED = auto()
    READ_AGAIN = auto()  # it was there, with another answer
    MENDED = auto()  # its stored copy was damaged or missing
    ALREADY_THERE = auto()


@dataclass(frozen=True)
class Added:
    file: StoredFile
    outcome: Outcome
    rezoned: list[StoredFile] = field(default_factory=list)  # the person's earlier files that took this one's zone


@dataclass(frozen=True)
class Arrival:
    """What some files brought to one person."""

    person_id: str
    outcome: str
    first_name: str  # the name that they were given, if they had no file before
    rezoned: list[str]
    # Counted only beside earlier files.
    readings: int = 0
    new_readings: int = 0


@dataclass(frozen=True)
class _Original:
    file: ReadFile
    digest: str
    was_whole: bool


def add_files(
    workspace: Workspace, files: Sequence[ReadFile], to: str = "", owners: Mapping[str, str] = {}
) -> list[Added]:
    """To the person called `to`, made if need be; or else each file, export or named person becomes someone new.

    A file that is there already stays with its person. `owners` has a person's id for each match that was confirmed.
    """
    groups = groups_of(files)
    if to and groups:
        groups = [[member for group in groups for member in group]]
    added = []
    with workspace.library.changing() as change:
        # Looked up under the lock, or imports side by side would each make the person.
        target_id = _target_id(workspace, change, files, to) if to else None
        originals = {file.path: _keep_original(change, file) for file in files}
        present = {person.id for person in change.people()}
        for group in groups:
            members = [(originals[path], subject) for path, subject in group]
            first = members[0][1]
            person_id = target_id if to else _earlier_owner(change, members) or owners.get(group_key(group))
            if person_id is None or person_id not in present:
                person_id = change.add_person(to or first.name, first.is_study)
                present.add(person_id)
            added += [_add_part(workspace, change, person_id, original, subject) for original, subject in members]
    _cache_parsed(workspace, originals.values(), added)
    return added


def arrivals_of(workspace: Workspace, added: Sequence[Added]) -> list[Arrival]:
    """What came of the files, person by person."""
    by_person: dict[str, list[Added]] = {}
    for one in added:
        by_person.setdefault(one.file.person_id, []).append(one)
    names = {person.id: person.name for person in workspace.library.people()}
    return [_arrival(workspace, person_id, names.get(person_id, ""), files) for person_id, files in by_person.items()]


def _arrival(workspace: Workspace, person_id: str, name: str, added: Sequence[Added]) -> Arrival:
    new_files = [one.file for one in added if one.outcome is Outcome.ADDED]
    earlier_files = [file for file in workspace.library.files(person_id) if file not in new_files]
    outcome = min((one.outcome for one in added), key=list(Outcome).index)
    rezoned = [file.source_name for one in added for file in one.rezoned]
    arrival = Arrival(person_id, outcome, "" if earlier_files else name, rezoned)
    if not new_files or not earlier_files:
        return arrival
    brought = stored_readings(workspace, new_files)
    known = stored_readings(workspace, earlier_files)
    return replace(arrival, readings=len(brought), new_readings=int((~are_among(brought, known)).sum()))


def _target_id(workspace: Workspace, change: Change, files: Sequence[ReadFile], name: str) -> str | None:
    target = change.named(clean_name(name))
    is_demo = target is None and workspace.named(name) is not None
    if is_demo or (target and target.is_study and target.has_files):
        raise GlucoscopeError("Files cannot be added to the demo or to a study.")
    for file in files:
        subjects = file.contents.subjects
        if len(subjects) > 1:
            raise GlucoscopeError(f"{file.contents.name} holds several people, so it cannot be added to one person.")
        fits_target = target is None or target.is_study == subjects[0].is_study
        if not fits_target or (subjects[0].is_study and len(files) > 1):
            raise GlucoscopeError(f"{file.contents.name} cannot be added: a response-time study stands on its own.")
    return target.id if target else None


def _keep_original(change: Change, file: ReadFile) -> _Original:
    digest = digest_of(file.path)
    was_whole = change.originals.is_whole(digest)
    if not was_whole:
        with file.path.open("rb") as stream:
            digest = change.originals.keep(stream)
    return _Original(file, digest, was_whole)


def _earlier_owner(change: Change, members: Sequence[tuple[_Original, Subject]]) -> str | None:
    for original, subject in members:
        for file in change.files_of_subject(original.digest, subject.key):
            return file.person_id
    return None


def _add_part(workspace: Workspace, change: Change, person_id: str, original: _Original, subject: Subject) -> Added:
    answers = original.file.answers
    file = StoredFile(
        new_id(), person_id, clean_file_name(original.file.contents.name), original.digest, subject.key, answers
    )
    parts = change.files_of_subject(original.digest, subject.key)
    earlier = next((part for part in parts if part.person_id == person_id), None)
    if earlier is None:
        outcome = Outcome.ADDED
        change.save_file(file)
    elif earlier.taken_from:
        # The whole file is back, and a later deletion must find everyone who is in it.
        outcome = Outcome.ALREADY_THERE
        file = replace(file, id=earlier.id)
        change.save_file(file)
    elif answered(answers).items() <= answered(earlier.answers).items():
        return Added(earlier, Outcome.ALREADY_THERE if original.was_whole else Outcome.MENDED)
    else:
        file = replace(earlier, answers=replace(earlier.answers, **answered(answers)))
        return Added(file, Outcome.READ_AGAIN, give_answers(workspace.parsed, change, earlier, file.answers))
    return Added(file, outcome, share_zone(workspace.parsed, change, file))


def _cache_parsed(workspace: Workspace, originals: Iterable[_Original], added: Sequence[Added]) -> None:
    new_files = {one.file.original: one.file for one in added if one.outcome is Outcome.ADDED}
    for original in originals:
        file = new_files.get(original.digest)
        if file and (file.name, file.answers) == (original.file.contents.name, original.file.answers):
            workspace.parsed.keep(file, original.file.contents)
