"""From files and folders to people and studies."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.core.merging.merge import Merged, merge
from glucoscope.core.record import Record
from glucoscope.core.trials import ResponseTrials
from glucoscope.readers.contents import Subject, stem
from glucoscope.readers.tables.archives import is_hidden

_NAMED = "person:"
_NAMED_IN_ANY_FOLDER = f"{_NAMED}UoM "  # the T1D-UOM study keeps glucose, doses and meals in separate folders
_FOLDERS_INSIDE_AN_EXPORT = ("insulin data", "manual data")
# What a program writes when nobody has named the person.
_DEFAULT_ID = re.compile(
    r"((id|p|s|person|patient|participant|subject|user|sample)[-_ ]?)?0*[01](\.0)?"
    r"|id|person|patient|participant|subject|user|me|default|test|demo|anonymous|unknown|unnamed|none|null|n/?a|-",
    re.IGNORECASE,
)

SubjectInFile = tuple[Path, Subject]


def files_in(path: Path) -> list[Path]:
    if not path.exists():
        raise UnreadableError(Message("{path}: there is no such file or folder.", path=str(path)))
    if not path.is_dir():
        return [path]
    files = [file for file in path.rglob("*") if file.is_file() and not is_hidden(file.relative_to(path).as_posix())]
    if not files:
        raise UnreadableError(Message("{path}: the folder is empty.", path=str(path)))
    return sorted(files)


def identity(path: Path, key: str, belongs_to: str) -> tuple[str, str]:
    """Equal for subjects that are one person: named alike in one folder, or parts of one export."""
    if belongs_to.startswith(_NAMED_IN_ANY_FOLDER):
        return "", belongs_to
    if belongs_to:
        return str(_folder_of(path)), belongs_to
    return str(path), key


def group_subjects(subjects: Iterable[SubjectInFile]) -> list[list[SubjectInFile]]:
    """A list for each person or study."""
    groups = defaultdict(list)
    for path, subject in _without_default_ids(list(subjects)):
        groups[identity(path, subject.key, subject.belongs_to)].append((path, subject))
    return list(groups.values())


def assemble(name: str, subjects: Sequence[Subject]) -> Record | ResponseTrials:
    if subjects[0].is_study:
        return ResponseTrials(name, subjects[0].rows)
    return record_of(name, subjects, merge_subjects(subjects))


def record_of(name: str, subjects: Sequence[Subject], merged: Merged) -> Record:
    formats = tuple(dict.fromkeys(subject.route for subject in subjects if subject.route))
    return replace(Record.of(name, merged.rows), known_before=tuple(merged.known_before), formats=formats)


def merge_subjects(subjects: Sequence[Subject]) -> Merged:
    return merge([subject.rows for subject in subjects], [subject.route for subject in subjects])


def _without_default_ids(subjects: list[SubjectInFile]) -> list[SubjectInFile]:
    """Where every file of a folder says "1", that names nobody. Beside a "2" it does."""
    names_by_folder = defaultdict(list)
    for path, subject in subjects:
        if subject.belongs_to.startswith(_NAMED):
            names_by_folder[_folder_of(path)].append(subject.name)
    unnamed_folders = {
        folder
        for folder, names in names_by_folder.items()
        if len(names) > 1 and len(set(names)) == 1 and _DEFAULT_ID.fullmatch(names[0].strip())
    }
    told_apart = []
    for path, subject in subjects:
        if subject.belongs_to.startswith(_NAMED) and _folder_of(path) in unnamed_folders:
            # An upload lies under a name of ours, but its rows know the file's own.
            source = subject.rows.file.iloc[0].rpartition(" › ")[2]
            subject = replace(subject, name=stem(source), belongs_to="")
        told_apart.append((path, subject))
    return told_apart


def _folder_of(path: Path) -> Path:
    if path.parent.name.lower() in _FOLDERS_INSIDE_AN_EXPORT:
        return path.parent.parent
    return path.parent
