"""Temporary folders that hold readings. Each names its process, so that a later run finds those of a killed one."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil

from glucoscope.folders import in_subfolders

_MARK = ".glucoscope-process-"
_CLOCK_SLACK_S = 60


def mark_scratch(folder: Path) -> None:
    (folder / f"{_MARK}{os.getpid()}").mkdir(exist_ok=True)


def abandoned_scratch() -> Iterator[Path]:
    """This user's marked folders whose process has ended."""
    user_id = os.getuid() if os.name == "posix" else 0
    for mark in in_subfolders(Path(tempfile.gettempdir()), f"{_MARK}*[0-9]"):
        try:
            is_own = mark.parent.lstat().st_uid == user_id
            if is_own and not _is_running(int(mark.name.removeprefix(_MARK)), mark.stat().st_mtime):
                yield mark.parent
        except FileNotFoundError:  # its process has just tidied up
            continue


def _is_running(process_id: int, marked_at: float) -> bool:
    """A process that began after the mark was made has only inherited the id."""
    try:
        process = psutil.Process(process_id)
        return process.status() != psutil.STATUS_ZOMBIE and process.create_time() < marked_at + _CLOCK_SLACK_S
    except (psutil.NoSuchProcess, psutil.AccessDenied):
        return False
