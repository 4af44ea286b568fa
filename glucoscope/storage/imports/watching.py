"""Watched folders. A new export in one goes the way of a dropped file, so the Data page says what came of it."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.folders import idle_s
from glucoscope.readers.tables.archives import is_hidden
from glucoscope.storage.imports import uploads
from glucoscope.storage.imports.batches import MOST_FILES, Batches
from glucoscope.storage.queries import Queries, earlier_zone
from glucoscope.storage.workspace import Workspace

QUIET_FOR_S = 5  # a file that changed more lately may still be being written

_EXPORT_ENDINGS = {".csv", ".tsv", ".txt", ".json", ".xml", ".xls", ".xlsx", ".zip", ".gz"}

Marks = dict[str, list[int]]  # each file's size and time of change, by name


@dataclass(frozen=True)
class WatchedFolder:
    person_id: str
    path: Path
    seen: Marks


def watched_folders(library: Queries) -> list[WatchedFolder]:
    rows = library.watched_folders()
    return [WatchedFolder(row["person_id"], Path(row["path"]), json.loads(row["seen"])) for row in rows]


def watch(workspace: Workspace, person_id: str, folder: str) -> None:
    """What is in it already is left alone: it may be anyone's."""
    if workspace.is_hosted:
        raise GlucoscopeError(Message("This server watches no folders. Run Glucoscope on your own computer for that."))
    path = _folder_named(folder)
    with workspace.library.changing() as change:
        if not any(person.id == person_id and not person.is_study for person in change.people()):
            raise GlucoscopeError(Message("Only a person in the library can have a watched folder."))
        if any(other.path == path and other.person_id != person_id for other in watched_folders(change)):
            raise GlucoscopeError(Message("That folder is watched for someone else. Give each person their own."))
        change.watch_folder(person_id, str(path), _marks(path))


def stop_watching(workspace: Workspace, person_id: str) -> None:
    with workspace.library.changing() as change:
        change.stop_watching(person_id)


def add_new_exports(workspace: Workspace) -> None:
    for folder in watched_folders(workspace.library):
        with suppress(OSError, GlucoscopeError):  # a drive may be away for now; the Data page says so
            _add_new(workspace, folder)


def _add_new(workspace: Workspace, folder: WatchedFolder) -> None:
    marks = _marks(folder.path)
    new = [name for name, mark in marks.items() if folder.seen.get(name) != mark][:MOST_FILES]
    # The parts of one export arrive one after another, and are added together.
    if not new or any(0 <= idle_s(folder.path / name) < QUIET_FOR_S for name in new):
        return
    batch_id = _send(workspace, folder, new)
    with workspace.library.changing() as change:
        seen = {name: mark for name, mark in marks.items() if name in new or folder.seen.get(name) == mark}
        change.mark_seen(folder.person_id, seen)
    uploads.go_on(workspace, batch_id)


def _send(workspace: Workspace, folder: WatchedFolder, names: list[str]) -> str:
    batches = Batches(workspace)
    batch_id = secrets.token_hex(8)
    files = [(name, (folder.path / name).stat().st_size) for name in names]
    for place in batches.announce(batch_id, files, workspace.entry(folder.person_id).name):
        name, size = files[place]
        # The batch then says that it did not arrive.
        with suppress(OSError, GlucoscopeError), (folder.path / name).open("rb") as stream:
            batches.receive(batch_id, name, stream, size)
    with batches.editing(batch_id) as batch:
        batch.is_watched = True
        batch.answers_for_all[uploads.ZONE_ASKED] = earlier_zone(workspace.library.files(folder.person_id))
    return batch_id


def _folder_named(text: str) -> Path:
    with suppress(OSError, RuntimeError, ValueError):
        path = Path(text.strip().strip('"')).expanduser()
        if path.is_absolute() and path.is_dir():
            return path.resolve()
    raise GlucoscopeError(Message("There is no such folder. Give its full path, such as ~/Documents/Exports."))


def _marks(folder: Path) -> Marks:
    marks = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in _EXPORT_ENDINGS and path.is_file() and not is_hidden(path.name):
            status = path.stat()
            marks[path.name] = [status.st_size, status.st_mtime_ns]
    return marks
