"""Uploaded files that wait to be read, or for the answer to a question."""

import re
import time
from pathlib import Path
from typing import IO

from glucoscope.model.errors import GlucoscopeError
from glucoscope.readers.limits import MB
from glucoscope.store.cache import erase_cache
from glucoscope.store.change import clean_name
from glucoscope.store.folders import private
from glucoscope.store.workspace import Workspace

LARGEST_UPLOAD_BYTES = 800 * MB
MOST_FILES = 500

_ABANDONED_S = 3600


def stage(workspace: Workspace, batch: str, name: str, stream: IO[bytes], size: int) -> None:
    folder = _folder(workspace, batch)
    if size > LARGEST_UPLOAD_BYTES:
        raise GlucoscopeError(
            f"The page takes files of up to {LARGEST_UPLOAD_BYTES // MB} MB. Use `glucoscope import` for this one."
        )
    number = len(staged(workspace, batch))
    if number >= MOST_FILES:
        raise GlucoscopeError(f"Add at most {MOST_FILES} files at a time.")
    _check_quota(workspace, size)
    path = private(folder) / f"{number:04}"
    try:
        with path.open("wb") as target:
            target.truncate(size)  # takes its room at once, so that uploads side by side cannot pass the quota together
            _check_quota(workspace, 0)
            while block := stream.read(min(MB, size - target.tell())):
                target.write(block)
            if target.tell() != size:
                raise GlucoscopeError("The upload was cut short. Try again.")
        path.with_suffix(".name").write_text(clean_name(name, 200), encoding="utf-8")
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def staged(workspace: Workspace, batch: str) -> list[tuple[Path, str]]:
    names = sorted(_folder(workspace, batch).glob("*.name"))
    return [(path.with_suffix(""), path.read_text(encoding="utf-8")) for path in names]


def discard(workspace: Workspace, batch: str) -> None:
    erase_cache(_folder(workspace, batch))


def erase_abandoned(workspace_folder: Path) -> None:
    for folder in (workspace_folder / "uploads").glob("*"):
        if folder.stat().st_mtime < time.time() - _ABANDONED_S:
            erase_cache(folder)


def _folder(workspace: Workspace, batch: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{8,32}", batch):
        raise GlucoscopeError("There is no such upload.")
    return workspace.folder / "uploads" / batch


def _check_quota(workspace: Workspace, more: int) -> None:
    workspace.space.claim(more)
