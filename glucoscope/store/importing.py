"""Adding files to the library."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from pathlib import Path

from glucoscope.analysis.soundness import FileFinding, file_findings
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.record import Record
from glucoscope.quality.flags import doubt_about, implausible_entries
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import FileContents, Subject
from glucoscope.readers.paths import group_subjects
from glucoscope.store.change import Change, clean_file_name, clean_name, new_id
from glucoscope.store.corrections import reread, share_zone
from glucoscope.store.originals import digest_of
from glucoscope.store.queries import StoredFile, given
from glucoscope.store.workspace import Workspace


@dataclass(frozen=True)
class ReadFile:
    """A file that has been read without fault or open question."""

    path: Path
    answers: Answers
    contents: FileContents


class Outcome(StrEnum):
    ADDED = auto()
    ALREADY_THERE = auto()
    MENDED = auto()  # its stored copy was damaged or missing
    READ_AGAIN = auto()  # it was there, with another answer


@dataclass(frozen=True)
class Added:
    file: StoredFile
    outcome: Outcome
    rezoned: list[StoredFile] = field(default_factory=list)  # the person's earlier files that took this one's zone


@dataclass(frozen=True)
class _Original:
    file: ReadFile
    digest: str
    was_whole: bool


def add_files(workspace: Workspace, files: Sequence[ReadFile], to: str = "") -> list[Added]:
    """To the person called `to`, made if need be; or else each file, export or named person becomes someone new.

    A file that is there already stays with its person.
    """
    groups = group_subjects((file.path, subject) for file in files for subject in file.contents.subjects)
    if to and groups:
        groups = [[member for group in groups for member in group]]
    added = []
    with workspace.library.changing() as change:
        # Looked up under the lock, or imports side by side would each make the person.
        target_id = _target_id(workspace, change, files, to) if to else None
        originals = {file.path: _keep_original(change, file) for file in files}
        for group in groups:
            members = [(originals[path], subject) for path, subject in group]
            first = members[0][1]
            person_id = target_id if to else _earlier_owner(change, members)
            person_id = person_id or change.add_person(to or first.name, first.is_study)
            added += [_add_part(workspace, change, person_id, original, subject) for original, subject in members]
    _cache_parsed(workspace, originals.values(), added)
    return added


def findings_in(subject: Subject) -> list[FileFinding]:
    if subject.is_study:
        return []
    record = Record.of(subject.name, subject.rows)
    doubted = doubt_about(implausible_entries(record))
    return file_findings(record.sensor) + [FileFinding("implausible", "Worth checking", doubted)] * bool(doubted)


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
    elif given(answers).items() <= given(earlier.answers).items():
        return Added(earlier, Outcome.ALREADY_THERE if original.was_whole else Outcome.MENDED)
    else:
        outcome = Outcome.READ_AGAIN
        file = replace(earlier, answers=replace(earlier.answers, **given(answers)))
        reread(workspace.parsed, change, {earlier: file.answers})
    rezoned = [] if subject.is_study else share_zone(workspace.parsed, change, file)
    return Added(file, outcome, rezoned)


def _cache_parsed(workspace: Workspace, originals: Iterable[_Original], added: Sequence[Added]) -> None:
    new_files = {one.file.original: one.file for one in added if one.outcome is Outcome.ADDED}
    for original in originals:
        file = new_files.get(original.digest)
        if file and (file.name, file.answers) == (original.file.contents.name, original.file.answers):
            workspace.parsed.keep(file, original.file.contents)
