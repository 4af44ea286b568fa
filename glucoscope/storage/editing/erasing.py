"""Deleting people and files so that nothing of them stays on disk, and everyone else stays whole."""

from collections.abc import Iterable, Sequence

from glucoscope.jobs.caching import erase_cache
from glucoscope.storage.clinic.invitations import Invitations
from glucoscope.storage.editing.shared_files import keep_only_stored_people
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.imports.uploads import erase_uploads_of
from glucoscope.storage.parsed import sources_of
from glucoscope.storage.queries import Change, StoredFile
from glucoscope.storage.sites.connection import connection_of, drop_connection
from glucoscope.storage.workspace import Workspace


def delete_person(workspace: Workspace, person_id: str) -> None:
    """Their uploads go first: only while they are in the library can those be told from others'."""
    person = next((person for person in workspace.library.people() if person.id == person_id), None)
    if person is None:
        return
    Invitations(workspace.folder).end_all_of(person_id)
    erase_uploads_of(workspace, person)
    with workspace.library.changing() as change:
        files = change.files(person_id)
        workspace.library.token_path(person_id).unlink(missing_ok=True)
        change.delete_person(person_id)
        _erase_rows_of(workspace, change, files)
        forget(workspace, [person_id], files)
    forget(workspace, [person_id], files)


def delete_file(workspace: Workspace, file_id: str) -> None:
    """The person stays, with their exclusions and settings, even if it was their last file.

    A part of a site stands for all that came from that site, which is disconnected too.
    """
    for batches in Batches.both(workspace):
        batches.clear_news()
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
    for file in deleted:
        others = change.files_of_original(file.original)
        if not others or any(other.subject == file.subject for other in others):
            continue
        if change.originals.is_whole(file.original):
            keep_only_stored_people(workspace.parsed, change, file.original)
        else:
            change.originals.path(file.original).unlink(missing_ok=True)  # it is never read again in any case
