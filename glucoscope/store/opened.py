"""People read in place from PATHs. Their files are never copied."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from glucoscope.model.record import Record
from glucoscope.model.trials import Trials
from glucoscope.readers.files import FileContents, Subject
from glucoscope.readers.paths import assemble, group_subjects, identity


@dataclass(frozen=True)
class Opened:
    id: str  # the same for the same path, so that cached results and exclusions are found again
    data: Record | Trials
    files: list[tuple[FileContents, Subject]]


def open_people(read: Iterable[tuple[Path, FileContents]]) -> list[Opened]:
    contents = {path.resolve(): found for path, found in read}
    people = []
    for group in group_subjects((path, subject) for path, found in contents.items() for subject in found.subjects):
        path, first = group[0]
        digest = hashlib.sha256(ascii(identity(path, first.key, first.belongs_to)).encode()).hexdigest()
        data = assemble(first.name, [subject for _, subject in group])
        people.append(Opened(f"o{digest[:12]}", data, [(contents[path], subject) for path, subject in group]))
    return people
