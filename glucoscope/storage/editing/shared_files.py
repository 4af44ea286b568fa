"""Originals that hold several people, when some of those are no longer in the library."""

import io
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pandas as pd

from glucoscope.core.errors import GlucoscopeError, OpenQuestionError
from glucoscope.core.language.message import Message
from glucoscope.core.record import Record
from glucoscope.core.rows import digest_of
from glucoscope.core.trials import ResponseTrials
from glucoscope.jobs.caching import erase_cache
from glucoscope.readers.answers import LAYOUTS, Answers
from glucoscope.readers.contents import FileContents, Subject
from glucoscope.readers.cutting import cut_to
from glucoscope.readers.export import plain_table, to_csv
from glucoscope.readers.files import read_file, read_stored, stored_subject
from glucoscope.readers.paths import assemble
from glucoscope.storage.index import StorageError
from glucoscope.storage.parsed import ParsedFiles
from glucoscope.storage.queries import Change, StoredFile

SHARED_NAME = "Shared file"  # its own name may be that of whoever has gone

_TRIAL_COLUMNS = ["participant", "group", "test", "trial", "symbol", "response_ms", "score"]
_PLACE_COLUMNS = ("file", "line", "place")
_MOST_ANSWERS_TRIED = 4


def keep_only_stored_people(parsed: ParsedFiles, change: Change, digest: str) -> None:
    """Replace the original with one that holds only those who still have a part in it."""
    files = change.files_of_original(digest)
    if not files:
        return
    path = change.originals.path(digest)
    read_with = cache(partial(read_stored, path))
    contents = read_with(files[0].answers, files[0].name)
    keys = with_aliases(contents, {file.subject for file in files})
    if {subject.key for subject in contents.subjects} <= keys:
        return
    subjects = {file: stored_subject(read_with(file.answers, file.name), file.subject) for file in files}
    for file, new_file in (
        _cut(change, cut_to(path, contents, keys), subjects) or _plain_tables(change, subjects)
    ).items():
        change.save_file(replace(new_file, taken_from=file.taken_from or f"{file.original}:{file.subject}"))
        erase_cache(parsed.caches / file.person_id)  # their rows name the file that goes
    erase_cache(parsed.folder(digest))


def with_aliases(contents: FileContents, keys: set[str]) -> set[str]:
    """A stored file can give the very same rows under an earlier key too."""
    own_rows = {id(subject.rows) for subject in contents.subjects if subject.key in keys}
    return keys | {subject.key for subject in contents.subjects if id(subject.rows) in own_rows}


def _cut(change: Change, remainder: bytes, subjects: dict[StoredFile, Subject]) -> dict[StoredFile, StoredFile]:
    """Empty unless everyone reads from the remainder exactly as they did before, and nobody else is in it."""
    digest = change.originals.keep(io.BytesIO(remainder))
    read_with = cache(partial(_readings_of, change.originals.path(digest)))
    digests = {file: _rows_digest(subject) for file, subject in subjects.items()}
    staying = set(digests.values())
    new_files = {}
    for file, rows in digests.items():
        for answers, keys_by_rows in read_with(file.answers):
            keys = keys_by_rows.get(rows, [])
            if keys and keys_by_rows.keys() <= staying:
                key = file.subject if file.subject in keys else keys[0]
                new_files[file] = replace(file, name=SHARED_NAME, original=digest, subject=key, answers=answers)
                break
        else:
            return {}
    return new_files


def _readings_of(path: Path, answers: Answers) -> list[tuple[Answers, dict[str, list[str]]]]:
    """Each way to read it, with its subjects' keys by their rows. Only deleted rows may have shown the date order."""
    try:
        contents = read_stored(path, answers, SHARED_NAME)
    except OpenQuestionError as error:
        question = error.question
        if question.topic == LAYOUTS or getattr(answers, question.topic) or len(question.choices) > _MOST_ANSWERS_TRIED:
            return []
        tried = [answers.with_answer(question.topic, choice.value) for choice in question.choices]
        return [reading for more_answers in tried for reading in _readings_of(path, more_answers)]
    except GlucoscopeError:
        return []
    keys_by_rows: dict[str, list[str]] = {}
    for subject in contents.subjects:
        keys_by_rows.setdefault(_rows_digest(subject), []).append(subject.key)
    return [(answers, keys_by_rows)]


def _rows_digest(subject: Subject) -> str:
    return digest_of(column for name, column in subject.rows.items() if name not in _PLACE_COLUMNS)


def _plain_tables(change: Change, subjects: dict[StoredFile, Subject]) -> dict[StoredFile, StoredFile]:
    """For a file that cannot be cut: a table of each person's rows."""
    names = {person.id: person.name for person in change.people()}
    new_files = {}
    for file, subject in subjects.items():
        name = names[file.person_id]
        # Assembled, so that a dose which two devices wrote is written once.
        data = assemble(name, [subject])
        digest = change.originals.keep(io.BytesIO(to_csv(_own_table(data)).encode()))
        copy = read_file(change.originals.path(digest), Answers()).subjects[0] if len(data.rows) else None
        if copy is None or len(assemble(name, [copy]).rows) != len(data.rows):
            raise StorageError(
                Message(
                    "{name} shares {file} with others, and could not be taken out of it completely. "
                    "Delete {name} first.",
                    name=name,
                    file=file.name,
                )
            )
        new_files[file] = replace(file, name=f"{name}.csv", original=digest, subject=copy.key, answers=Answers())
    return new_files


def _own_table(data: Record | ResponseTrials) -> pd.DataFrame:
    return plain_table(data) if isinstance(data, Record) else data.rows[_TRIAL_COLUMNS]
