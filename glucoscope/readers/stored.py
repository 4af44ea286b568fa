"""Reading an original again. Whatever an earlier version stored must open, and nobody is there to be asked."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from glucoscope.core.errors import UnreadableError
from glucoscope.core.rows import is_one_of, join_rows
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents, Subject, stem, without_endings
from glucoscope.readers.files import read_file


def read_stored(path: Path, answers: Answers, name: str) -> FileContents:
    """A column that would now be asked about is left out, as a fault on the receipt."""
    return replace(read_file(path, replace(answers, is_stored=True), name), answers=answers)


def stored_subject(contents: FileContents, key: str) -> Subject:
    """The person that the library knows by this key, though today's readers may group the file's rows otherwise."""
    for subject in contents.subjects:
        if subject.key == key:
            return subject
    for subject in contents.subjects:
        if subject.is_study or subject.belongs_to.startswith("person:"):
            continue
        # A member of an archive that was not known to be part of an export, or a dish that was taken for a person.
        sources = [source for source in subject.rows.file.unique() if _is_called(source, key)]
        is_theirs = is_one_of(subject.rows.file, *sources) | (is_one_of(subject.rows.note, key) & bool(key))
        if np.any(is_theirs):
            return replace(subject, key=key, rows=subject.rows[is_theirs].reset_index(drop=True))
    if contents.left_out.faults:  # all their rows, as the receipt says
        return Subject(key, stem(contents.name), join_rows([]))
    raise UnreadableError(f"{contents.name} no longer holds this person. Add the file again.")


def _is_called(source: str, key: str) -> bool:
    member = source.partition(" › ")[2]
    return bool(member) and key in (member, without_endings(member))
