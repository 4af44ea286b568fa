"""Filling an empty home from a backup. The whole backup is checked before anything is written."""

import gzip
import json
import re
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path, PurePath
from typing import IO

from filelock import FileLock

from glucoscope.folders import erase, private, replacing
from glucoscope.storage.backup.encryption import AGE_HEADER, BackupError, DecryptingReader
from glucoscope.storage.backup.layout import CLINIC, INDEX, LIBRARY, MANIFEST, ORIGINALS
from glucoscope.storage.clinic.access_log import AccessLog, Action
from glucoscope.storage.index import VERSION, Image
from glucoscope.storage.library import Library
from glucoscope.storage.tidying import RESTORING, RESTORING_LOCK
from glucoscope.version import __version__

# What a home can hold without holding anyone's data.
_DISPOSABLE = {"cache", "runs", "secrets", RESTORING, RESTORING_LOCK, "lost+found", ".DS_Store"}
_OUR_NAMES = re.compile(rf"{re.escape(INDEX)}|{ORIGINALS}/[0-9a-f]{{64}}|{CLINIC}(/(?!\.\.?(/|$))[^/\0]+)+")
_CHUNK_BYTES = 2**20
_NOT_A_BACKUP = "This is not a Glucoscope backup. Nothing was changed."
_DAMAGED = "The backup is cut short or damaged. Nothing was changed."
_NEWER = "This backup was made by a newer Glucoscope. Upgrade to restore it. Nothing was changed."


def check_source(home: Path, source: Path) -> None:
    _require_empty(home)
    with source.open("rb") as file:
        if file.read(len(AGE_HEADER)) != AGE_HEADER:
            raise BackupError(_NOT_A_BACKUP)


def restore_backup(home: Path, source: Path, passphrase: str) -> int:
    """Gives the number of people. The files are gathered in a folder of their own, and moved into place when whole."""
    check_source(home, source)
    staging = home / RESTORING
    with source.open("rb") as file:
        decrypted = DecryptingReader(file, passphrase)
        originals = _check(decrypted)
        with FileLock(private(home) / RESTORING_LOCK):
            _require_empty(home)
            erase(staging)
            try:
                _unpack(decrypted, staging, originals)
                Library(staging / LIBRARY).recover()  # which makes the spare, and upgrades an older index
                AccessLog(staging).add(Action.RESTORE)
                for folder in sorted(staging.iterdir()):
                    if folder.name in (CLINIC, LIBRARY):
                        folder.rename(home / folder.name)
            finally:
                erase(staging)
    return len(Library(home / LIBRARY).people())


def _require_empty(home: Path) -> None:
    if home.exists() and {path.name for path in home.iterdir()} - _DISPOSABLE:
        raise BackupError(
            f"{home} is not empty, and a restore never overwrites anything. "
            "Move that folder away, or set GLUCOSCOPE_HOME to a new one."
        )


def _check(decrypted: DecryptingReader) -> set[str]:
    """Gives the originals that the index names. Any others were deleted while the backup was being made."""
    index = Image(b"")
    try:
        for name, content in _files(decrypted):
            if name == INDEX:
                index = Image(content.read())
    except (EOFError, gzip.BadGzipFile, tarfile.TarError, zlib.error):
        raise BackupError(_DAMAGED) from None
    if index.version > VERSION:
        raise BackupError(_NEWER)
    if not index.is_whole:
        raise BackupError(_DAMAGED)
    with closing(index.open()) as database:
        return {f"{ORIGINALS}/{row['original']}" for row in database.execute("SELECT original FROM files")}


def _unpack(decrypted: DecryptingReader, folder: Path, originals: set[str]) -> None:
    for name, content in _files(decrypted):
        if name in originals or not name.startswith(ORIGINALS):
            private((folder / name).parent)
            with replacing(folder / name) as copy:
                shutil.copyfileobj(content, copy)


def _files(decrypted: DecryptingReader) -> Iterator[tuple[str, IO[bytes]]]:
    """All but the manifest. Links, and any name that could lead out of the home, are refused."""
    decrypted.rewind()
    with (
        gzip.GzipFile(fileobj=decrypted, mode="rb") as compressed,  # type: ignore[call-overload]
        tarfile.open(fileobj=compressed, mode="r|") as archive,
    ):
        for number, member in enumerate(archive):
            content = archive.extractfile(member) if member.isreg() else None
            if number == 0:
                _check_manifest(content.read(_CHUNK_BYTES) if content and member.name == MANIFEST else b"")
            elif content and _is_ours(member.name):
                yield member.name, content
            else:
                raise BackupError("This backup holds a file that Glucoscope never puts in one. Nothing was changed.")
        while compressed.read(_CHUNK_BYTES):  # gzip checks its sum at the very end
            pass


def _is_ours(name: str) -> bool:
    """On Windows a backslash or a drive makes more of one part."""
    return bool(_OUR_NAMES.fullmatch(name)) and all(PurePath(part).name == part for part in name.split("/"))


def _check_manifest(manifest: bytes) -> None:
    try:
        release = _numbers(json.loads(manifest)["release"])
    except (ValueError, KeyError, TypeError):
        raise BackupError(_NOT_A_BACKUP) from None
    if release > _numbers(__version__):
        raise BackupError(_NEWER)


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)[:3]]
