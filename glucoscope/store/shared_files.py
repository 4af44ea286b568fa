"""Originals that hold several people, when some of those are no longer in the library."""

import io
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pandas as pd

from glucoscope.model.errors import GlucoscopeError, OpenQuestionError
from glucoscope.model.record import Record
from glucoscope.model.rows import digest_of
from glucoscope.model.trials import Trials
from glucoscope.readers.answers import LAYOUTS, Answers
from glucoscope.readers.contents import FileContents, Subject
from glucoscope.readers.cutting import cut_to
from glucoscope.readers.export import plain_table, to_csv
from glucoscope.readers.files import read_file
from glucoscope.readers.paths import assemble
from glucoscope.store.cache import erase_cache
from glucoscope.store.change import Change
from glucoscope.store.index import StorageError
from glucoscope.store.parsed import ParsedFiles, subject_in
from glucoscope.store.queries import StoredFile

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
    read_with = cache(partial(read_file, path))
    contents = read_with(files[0].answers, files[0].name)
    if {subject.key for subject in contents.subjects} <= {file.subject for file in files}:
        return
    subjects = {file: subject_in(read_with(file.answers, file.name), file) for file in files}
    for file, new_file in (_cut(change, path, contents, subjects) or _plain_tables(change, subjects)).items():
        change.save_file(replace(new_file, taken_from=file.taken_from or f"{file.original}:{file.subject}"))
        erase_cache(parsed.caches / file.person_id)  # their rows name the file that goes
    erase_cache(parsed.folder(digest))


def check_old_originals(parsed: ParsedFiles) -> None:
    """Take out whoever was deleted while the index was of version 1."""
    for row in parsed.library.select("SELECT original FROM unchecked_originals"):
        with parsed.library.changing() as change:
            change.execute("DELETE FROM unchecked_originals WHERE original = ?", row["original"])
            files = change.files_of_original(row["original"])
            if files and _can_be_read(parsed, files[0]):
                keep_only_stored_people(parsed, change, row["original"])


def _can_be_read(parsed: ParsedFiles, file: StoredFile) -> bool:
    try:
        parsed.check(file)
        parsed.read(file)
    except GlucoscopeError:  # its receipt says what is wrong with it
        return False
    return True


def _cut(
    change: Change, path: Path, contents: FileContents, subjects: dict[StoredFile, Subject]
) -> dict[StoredFile, StoredFile]:
    """Empty unless everyone reads from what is left exactly as they did before."""
    digest = change.originals.keep(io.BytesIO(cut_to(path, contents, {file.subject for file in subjects})))
    read_with = cache(partial(_readings_of, change.originals.path(digest)))
    staying = len({file.subject for file in subjects})
    new_files = {}
    for file, subject in subjects.items():
        rows = _rows_digest(subject)
        for answers, keys_by_rows in read_with(file.answers):
            keys = keys_by_rows.get(rows, [])
            if keys and sum(map(len, keys_by_rows.values())) == staying:
                key = file.subject if file.subject in keys else keys[0]
                new_files[file] = replace(file, name=SHARED_NAME, original=digest, subject=key, answers=answers)
                break
        else:
            return {}
    return new_files


def _readings_of(path: Path, answers: Answers) -> list[tuple[Answers, dict[str, list[str]]]]:
    """Each way to read it, with its subjects' keys by their rows. Only the rows that went may have settled a date."""
    try:
        contents = read_file(path, answers, SHARED_NAME)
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
        copy = read_file(change.originals.path(digest), Answers()).subjects[0]
        if len(assemble(name, [copy]).rows) != len(data.rows):
            raise StorageError(f"{name} shares {file.name}, and could not be taken out of it whole. Delete them first.")
        new_files[file] = replace(file, name=f"{name}.csv", original=digest, subject=copy.key, answers=Answers())
    return new_files


def _own_table(data: Record | Trials) -> pd.DataFrame:
    return plain_table(data) if isinstance(data, Record) else data.rows[_TRIAL_COLUMNS]
