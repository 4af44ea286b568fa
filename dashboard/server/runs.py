"""A page's jobs, running in the background.

A run's state is in files, so that it is the same after a reload, in another tab, and for every process of a server.
It is running exactly while some process holds its lock, which the system frees if that process dies.
Windows cannot remove a file that another request is reading, so one that no longer holds is only made old.
"""

import hashlib
import itertools
import json
import os
import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from dashboard.server.guards import untranslated_message
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.core.language.stored import from_json, to_json
from glucoscope.folders import erase, home, logging_failed_erasure, private
from glucoscope.jobs.job import Job
from glucoscope.jobs.runner import Runner, Stopped
from glucoscope.presentation.messages.translation import translated
from glucoscope.storage.workspace import Workspace

_MOST_AT_ONCE = 30  # in one process; a page asks again for one that had to wait
_STOP_LASTS_S = 3600
_OUR_FILES = re.compile(r"[0-9a-f]{64}\.(lock|count|stop)")

_places = threading.Semaphore(_MOST_AT_ONCE)


class Stage(Enum):
    RUNNING = auto()
    STOPPING = auto()
    STOPPED = auto()
    FINISHED = auto()


@dataclass(frozen=True)
class State:
    stage: Stage
    finished: int
    problem: str = ""


@dataclass(frozen=True)
class Run:
    workspace: Workspace
    id: str

    @classmethod
    def of(cls, workspace: Workspace, jobs: Sequence[Job[Any]]) -> "Run":
        return cls(workspace, _hashed(*(job.key for job in jobs)))

    def advance(self, jobs: Sequence[Job[Any]]) -> State:
        """Start it, unless it is under way, stopped or done."""
        stop = self._read("stop")
        count = self._count_if_running()
        if count is not None:
            return State(Stage.RUNNING if stop is None else Stage.STOPPING, count)
        waiting = [job for job in jobs if job.finished() is None]
        finished = len(jobs) - len(waiting)
        if not waiting:
            return State(Stage.FINISHED, finished)
        if stop is not None:
            return State(Stage.STOPPED, finished, translated(from_json(json.loads(stop))) if stop else "")
        self._start(waiting, finished)
        return State(Stage.RUNNING, finished)

    @property
    def is_stopped(self) -> bool:
        """From the moment of Cancel or of a failure."""
        return self._read("stop") is not None

    def cancel(self) -> None:
        if self._count_if_running() is not None:
            self._path("stop").write_text("")

    def allow(self) -> None:
        self._expire("stop")

    def _start(self, waiting: list[Job[Any]], finished: int) -> None:
        _erase_old_files()
        if not _places.acquire(blocking=False):
            return
        lock = self._take_lock()
        if lock is None:
            _places.release()
            return
        self._path("count").write_text(str(finished))
        threading.Thread(target=self._drive, args=(waiting, finished, lock), daemon=True).start()

    def _drive(self, waiting: list[Job[Any]], finished: int, lock: BaseFileLock) -> None:
        counts = itertools.count(finished + 1)
        runner = Runner(
            in_background=True,
            should_stop=lambda: self.is_stopped,
            on_answer=lambda: self._path("count").write_text(str(next(counts))),
        )
        try:
            for _answer in runner.run(waiting, ""):
                pass
            if any(job.finished() is None and job.cache.is_wanted() for job in waiting):
                raise GlucoscopeError(
                    Message("The results cannot be kept: the disk may be full. Nothing stored was lost.")
                )
        except Stopped:
            pass
        except Exception as error:
            self._path("stop").write_text(json.dumps(to_json(untranslated_message(error))), encoding="utf-8")
        finally:
            try:
                self._expire("count")
            finally:
                lock.release()
                _places.release()

    def _expire(self, kind: str) -> None:
        with suppress(FileNotFoundError):
            os.utime(self._path(kind), (time.time() - 2 * _STOP_LASTS_S,) * 2)

    def _count_if_running(self) -> int | None:
        count = self._read("count")
        if count is None:
            return None
        if lock := self._take_lock():  # its process has died
            lock.release()
            return None
        return int(count or 0)  # the file is empty for a moment while it is rewritten

    def _take_lock(self) -> BaseFileLock | None:
        lock = FileLock(self._path("lock"), thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock

    def _read(self, kind: str) -> str | None:
        path = self._path(kind)
        with suppress(FileNotFoundError):
            if not _is_old(path):
                return path.read_text(encoding="utf-8")
        return None

    def _path(self, kind: str) -> Path:
        """The workspace is part of the name, so that no visitor can stop another's run."""
        return _folder() / f"{_hashed(str(self.workspace.folder), self.id)}.{kind}"


def _folder() -> Path:
    return private(home() / "runs")


def _hashed(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()


def _is_old(path: Path) -> bool:
    return path.stat().st_mtime < time.time() - _STOP_LASTS_S


def _erase_old_files() -> None:
    for path in _folder().iterdir():
        with suppress(FileNotFoundError), logging_failed_erasure():
            is_in_use = path.suffix == ".lock" and path.with_suffix(".count").exists()
            if _OUR_FILES.fullmatch(path.name) and _is_old(path) and not is_in_use:
                erase(path)
