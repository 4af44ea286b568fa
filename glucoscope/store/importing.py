"""Adding files to the library."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from glucoscope.analysis.soundness import FileFinding, file_findings
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.record import Record
from glucoscope.quality.flags import doubt_about, implausible_entries
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import FileContents, Subject
from glucoscope.readers.paths import group_subjects
from glucoscope.store.library import StoredFile
from glucoscope.store.workspace import LIBRARY, Entry, Workspace


@dataclass(frozen=True)
class ReadFile:
    """A file that has been read without fault or open question."""

    path: Path
    answers: Answers
    contents: FileContents


@dataclass(frozen=True)
class Added:
    file: StoredFile
    was_there: bool


def add_files(workspace: Workspace, files: Sequence[ReadFile], to: str = "") -> list[Added]:
    """To the person called `to`, made if need be; or else each file, export or named person becomes someone new."""
    by_path = {file.path: file for file in files}
    groups = group_subjects((file.path, subject) for file in files for subject in file.contents.subjects)
    target = workspace.named(to) if to else None
    if to:
        _check_one_person(files, target)
        groups = [[member for group in groups for member in group]] if groups else []
    added = []
    with workspace.library.changing() as change:
        originals = {path: change.keep_original(path) for path in by_path}
        stored = workspace.library.files()
        for group in groups:
            keys = [(originals[path], subject.key) for path, subject in group]
            owners = [file.person_id for file in stored if (file.original, file.subject) in keys]
            person_id = target.id if target else owners[0] if owners and not to else None
            person_id = person_id or change.add_person(to or group[0][1].name, group[0][1].is_study)
            for (path, _), key in zip(group, keys, strict=True):
                known = [file for file in stored if (file.person_id, file.original, file.subject) == (person_id, *key)]
                if not known:
                    stored.append(change.add_file(person_id, by_path[path].contents.name, *key, by_path[path].answers))
                added.append((Added((known or stored)[-1], bool(known)), by_path[path].contents))
    for each, contents in added:
        if not each.was_there:
            workspace.read_stored(each.file, contents)
    return [each for each, _ in added]


def findings_in(subject: Subject) -> list[FileFinding]:
    if subject.is_study:
        return []
    record = Record.of(subject.name, subject.rows)
    doubted = doubt_about(implausible_entries(record))
    return file_findings(record.sensor) + [FileFinding("implausible", "Worth checking", doubted)] * bool(doubted)


def _check_one_person(files: Sequence[ReadFile], target: Entry | None) -> None:
    if target and (target.origin != LIBRARY or target.is_study):
        raise GlucoscopeError("Files cannot be added to the demo or to a study.")
    for file in files:
        if len(file.contents.subjects) > 1:
            raise GlucoscopeError(f"{file.contents.name} holds several people, so it cannot be added to one person.")
        if file.contents.subjects[0].is_study and (target or len(files) > 1):
            raise GlucoscopeError(f"{file.contents.name} is a response-time study, so it is added on its own.")
