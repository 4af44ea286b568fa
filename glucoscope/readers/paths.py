"""From files and folders to people and studies."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from glucoscope.model.errors import UnreadableError
from glucoscope.model.merge import merge_rows
from glucoscope.model.record import Record
from glucoscope.model.trials import Trials
from glucoscope.readers.archives import is_hidden
from glucoscope.readers.files import Subject


def files_in(path: Path) -> list[Path]:
    if not path.exists():
        raise UnreadableError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        return [path]
    found = sorted(
        file for file in path.rglob("*") if file.is_file() and not is_hidden(file.relative_to(path).as_posix())
    )
    if not found:
        raise UnreadableError(f"{path}: the folder is empty.")
    return found


def identity(path: Path, key: str, belongs_to: str) -> tuple[str, str]:
    """Equal for subjects that are one person: named alike in one folder, or parts of one export."""
    folder = path.parent.parent if path.parent.name.lower() in ("insulin data", "manual data") else path.parent
    return (str(folder), belongs_to) if belongs_to else (str(path), key)


def group_subjects(found: Iterable[tuple[Path, Subject]]) -> list[list[tuple[Path, Subject]]]:
    groups: dict[tuple[str, str], list[tuple[Path, Subject]]] = {}
    for path, subject in found:
        groups.setdefault(identity(path, subject.key, subject.belongs_to), []).append((path, subject))
    return list(groups.values())


def assemble(name: str, subjects: Sequence[Subject]) -> Record | Trials:
    if subjects[0].is_study:
        return Trials(name, subjects[0].rows)
    return Record.of(name, merge_rows(subject.rows for subject in subjects))
