"""People read in place. Their files are never copied, and their answers do not outlive the program."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from glucoscope.core.record import Record
from glucoscope.core.trials import ResponseTrials
from glucoscope.jobs.caching import ResultCache
from glucoscope.readers.files import FileContents, Subject
from glucoscope.readers.paths import assemble, group_subjects, identity


@dataclass(frozen=True)
class Opened:
    id: str  # the same for the same path, so that bookmarks and exclusions are found again
    data: Record | ResponseTrials
    files: list[tuple[FileContents, Subject]]
    paths: list[Path]  # of the files, in the same order
    cache: ResultCache  # in memory only


def open_people(read: Iterable[tuple[Path, FileContents]]) -> list[Opened]:
    contents_at = {path.resolve(): contents for path, contents in read}
    subjects = [(path, subject) for path, contents in contents_at.items() for subject in contents.subjects]
    people = []
    for group in group_subjects(subjects):
        first_path, first = group[0]
        person_id = f"o{_short_hash(identity(first_path, first.key, first.belongs_to))}"
        data = assemble(first.name, [subject for _, subject in group])
        files = [(contents_at[path], subject) for path, subject in group]
        cache = ResultCache(f"{person_id}:{secrets.token_hex(8)}")
        people.append(Opened(person_id, data, files, [path for path, _ in group], cache))
    return people


def _short_hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
