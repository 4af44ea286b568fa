"""Deleting people and files so that nothing of them stays on disk, and everyone else stays whole."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

import pandas as pd

from glucoscope.model.record import Record
from glucoscope.model.trials import Trials
from glucoscope.readers.answers import Answers
from glucoscope.readers.export import plain_table, to_csv
from glucoscope.readers.files import read_file
from glucoscope.readers.paths import assemble
from glucoscope.store.cache import erase_cache
from glucoscope.store.change import Change
from glucoscope.store.index import StorageError
from glucoscope.store.parsed import sources_of, subject_in
from glucoscope.store.queries import StoredFile
from glucoscope.store.sites.connection import connection_of, drop_connection
from glucoscope.store.workspace import Workspace

_TRIAL_COLUMNS = ["participant", "group", "test", "trial", "symbol", "response_ms", "score"]


def delete_person(workspace: Workspace, person_id: str) -> None:
    with workspace.library.changing() as change:
        files = change.files(person_id)
        if not any(person.id == person_id for person in change.people()):
            return
        workspace.library.token_path(person_id).unlink(missing_ok=True)
        change.delete_person(person_id)
        _erase_rows_of(workspace, change, files)
        forget(workspace, [person_id], files)
    forget(workspace, [person_id], files)


def delete_file(workspace: Workspace, file_id: str) -> None:
    """The person stays, with their exclusions and settings, even if it was their last file.

    A part of a site stands for all that came from that site, which is disconnected too.
    """
    with workspace.library.changing() as change:
        file = change.file(file_id)
        if file is None:
            return
        files = next(source for source in sources_of(change.files(file.person_id)) if file in source)
        for part in files:
            change.delete_file(part)
        connection = connection_of(change, file.person_id)
        if connection and connection.key == file.site:
            drop_connection(workspace.library, change, file.person_id)
        _erase_rows_of(workspace, change, files)
        forget(workspace, [file.person_id], files)
    forget(workspace, [file.person_id], files)


def forget(workspace: Workspace, person_ids: Iterable[str], files: Iterable[StoredFile]) -> None:
    """Call it before the change is committed, in case of a kill, and after, in case of an answer in between."""
    erase_cache(workspace.caches / "people")  # everyone's answers in one bundle
    for person_id in person_ids:
        erase_cache(workspace.caches / person_id)
    for file in files:
        erase_cache(workspace.parsed.folder(file.original))


def _erase_rows_of(workspace: Workspace, change: Change, deleted: Sequence[StoredFile]) -> None:
    """An original that others still need gives way to a plain table for each of them."""
    for file in deleted:
        others = change.files_of_original(file.original)
        if not others or any(other.subject == file.subject for other in others):
            continue
        if change.originals.is_whole(file.original):
            _take_out(workspace, change, others)
        else:
            change.originals.path(file.original).unlink(missing_ok=True)  # it is never read again in any case


def _take_out(workspace: Workspace, change: Change, files: Sequence[StoredFile]) -> None:
    path = change.originals.path(files[0].original)
    read_with = cache(partial(read_file, path))
    names = {person.id: person.name for person in change.people()}
    for file in files:
        name = names[file.person_id]
        # Assembled, so that a dose which two devices wrote is written once.
        data = assemble(name, [subject_in(read_with(file.answers, file.name), file)])
        digest = change.originals.keep(io.BytesIO(to_csv(_own_table(data)).encode()))
        copy = read_file(change.originals.path(digest), Answers()).subjects[0]
        if len(assemble(name, [copy]).rows) != len(data.rows):
            raise StorageError(f"{name} shares {file.name}, and could not be taken out of it whole. Delete them first.")
        own_file = replace(file, name=f"{name}.csv", original=digest, subject=copy.key, answers=Answers())
        change.save_file(replace(own_file, taken_from=f"{file.original}:{file.subject}"))
        erase_cache(workspace.caches / file.person_id)  # their rows name the file that goes


def _own_table(data: Record | Trials) -> pd.DataFrame:
    return plain_table(data) if isinstance(data, Record) else data.rows[_TRIAL_COLUMNS]
