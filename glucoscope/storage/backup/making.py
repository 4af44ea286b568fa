"""Writing a backup, while the server runs. Nothing unencrypted touches the disk."""

import gzip
import io
import json
import os
import sqlite3
import tarfile
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from glucoscope.folders import replacing
from glucoscope.storage.backup.encryption import AGE_HEADER, BackupError, EncryptingWriter
from glucoscope.storage.backup.layout import CLINIC, INDEX, LIBRARY, MANIFEST, ORIGINALS
from glucoscope.storage.clinic.access_log import AccessLog, Action
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.index import Image
from glucoscope.storage.library import Library
from glucoscope.storage.workspace import owners_workspace
from glucoscope.version import __version__

SHORTEST_PASSPHRASE = 8

_COMPRESSION = 3  # higher levels take twice as long for a tenth less
_WAIT_S = 30
_PASSING_FILES = (".sqlite-journal", ".sqlite-wal", ".sqlite-shm", ".partial", ".lock")


@dataclass(frozen=True)
class Made:
    people: int
    has_clinic: bool
    damaged_files: int  # originals that were already damaged or missing


def check_target(home: Path, target: Path) -> None:
    if not any((home / name).exists() for name in (LIBRARY, CLINIC)):
        raise BackupError(f"There is no library in {home}, so there is nothing to back up.")
    if target.resolve().is_relative_to(home.resolve()):
        raise BackupError(f"A backup inside {home} would be lost with it. Choose another place.")
    if not target.parent.is_dir():
        raise BackupError(f"There is no folder {target.parent}.")
    if target.exists() and not _is_a_backup(target):
        raise BackupError(f"{target} exists, and is not an earlier backup. Choose another name.")


def make_backup(home: Path, target: Path, passphrase: str) -> Made:
    """An earlier backup at `target` stays until this one is whole."""
    check_target(home, target)
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise BackupError(f"The passphrase needs at least {SHORTEST_PASSPHRASE} characters. A few words are best.")
    AccessLog(home).add(Action.BACKUP)
    with replacing(target) as file:
        encrypted = EncryptingWriter(file, passphrase)
        with (
            gzip.GzipFile(fileobj=encrypted, mode="wb", compresslevel=_COMPRESSION) as compressed,
            tarfile.open(fileobj=compressed, mode="w|") as archive,
        ):
            made = _add_home(archive, home)
        encrypted.flush()
    return made


def _add_home(archive: tarfile.TarFile, home: Path) -> Made:
    """Originals never change, so most are copied before the lock is taken, and nobody's save waits for them."""
    workspace = owners_workspace(home)
    library = workspace.library
    _add(archive, MANIFEST, io.BytesIO(json.dumps({"release": __version__}).encode()))
    early = library.digests()
    damaged = _add_originals(archive, library, early)
    with Batches(workspace, is_inbox=True).locked(), library.changing() as unchanged:  # in the Inbox's own order
        named = unchanged.digests()
        damaged |= _add_originals(archive, library, named - early)
        _add(archive, INDEX, io.BytesIO(Image.at(library.index_path).data))
        _add_clinic(archive, home)
        return Made(len(unchanged.people()), (home / CLINIC).exists(), len(damaged & named))


def _add_originals(archive: tarfile.TarFile, library: Library, digests: Iterable[str]) -> set[str]:
    """Gives those that are damaged or missing. They must not cost everyone else their backup."""
    damaged = set(digests)
    for digest in sorted(digests):
        with suppress(FileNotFoundError), library.originals.path(digest).open("rb") as original:
            _add(archive, f"{ORIGINALS}/{digest}", original)
            if library.originals.is_whole(digest):
                damaged.remove(digest)
    return damaged


def _add_clinic(archive: tarfile.TarFile, home: Path) -> None:
    """The databases go first, so that the files which they name are there by the time they are listed."""
    databases = sorted((home / CLINIC).glob("*.sqlite"))
    for path in databases:
        _add(archive, f"{CLINIC}/{path.name}", io.BytesIO(_snapshot(path)))
    for folder, _folders, names in os.walk(home / CLINIC):
        for path in (Path(folder, name) for name in sorted(names) if not name.endswith(_PASSING_FILES)):
            if path not in databases:
                with suppress(FileNotFoundError), path.open("rb") as file:  # it may just have been rejected
                    _add(archive, path.relative_to(home).as_posix(), file)


def _snapshot(path: Path) -> bytes:
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_S)) as live, closing(sqlite3.connect(":memory:")) as copy:
            live.backup(copy)
            return copy.serialize()
    except sqlite3.Error as error:
        raise BackupError(f"{path} cannot be copied ({error}), so no backup was made.") from None


def _add(archive: tarfile.TarFile, name: str, content: IO[bytes]) -> None:
    member = tarfile.TarInfo(name)
    member.size = content.seek(0, io.SEEK_END)
    member.mode = 0o600
    member.mtime = int(time.time())
    content.seek(0)
    archive.addfile(member, content)


def _is_a_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(AGE_HEADER)) in (AGE_HEADER, b"")
