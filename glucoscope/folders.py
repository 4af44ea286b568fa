"""Where things are kept, in folders and files that only their owner can read."""

import glob
import logging
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import platformdirs

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message

HOUR_S = 3600
DAY_S = 24 * HOUR_S

_ERASE_PAUSES_S = (0, 0.05, 0.2, 0.75)


class ErasureError(GlucoscopeError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            Message("{path} could not be erased. Close any program that has it open, and try again.", path=path)
        )


def home() -> Path:
    chosen = os.environ.get("GLUCOSCOPE_HOME")
    return Path(chosen or platformdirs.user_data_dir("glucoscope", appauthor=False)).absolute()


def private(folder: Path) -> Path:
    """Make it, and any missing parents, with no access for anyone else."""
    if not folder.parent.exists():
        private(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)
    return folder


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that only its owner can read. It takes the place of `path` once it is whole and on disk."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".partial")
    partial = Path(name)
    try:
        with os.fdopen(handle, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def erase(path: Path) -> None:
    """A folder or a file. Raises if anything stays.

    It tries a few times, since another request may be writing there and Windows cannot remove what is open.
    """
    for pause_s in _ERASE_PAUSES_S:
        time.sleep(pause_s)
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()
        if not os.path.lexists(path):
            return
    raise ErasureError(path)


@contextmanager
def logging_failed_erasure() -> Iterator[None]:
    """For tidying that nobody asked for. It is tried again later, and must not stop what was asked for."""
    try:
        yield
    except ErasureError as error:
        logging.getLogger("glucoscope").warning("%s", error)


def size_of(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # another request may be erasing it
                size += Path(parent, name).stat().st_size
    return size


def idle_s(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def in_subfolders(parent: Path, names: str) -> list[Path]:
    """What matches one level down. Path.glob would raise if a subfolder were removed meanwhile."""
    return [parent / found for found in glob.glob(f"*/{names}", root_dir=parent, include_hidden=True)]  # noqa: PTH207


def our_folders(parent: Path, names: str, sign: str) -> Iterator[Path]:
    """The folders in `parent` that have one of our names and hold a file that we write."""
    for folder in parent.glob("*"):
        if re.fullmatch(names, folder.name) and any(folder.glob(sign)):
            yield folder
