"""Processes that compute for this one. Each stays for the next job, and can be killed without disturbing the others."""

import atexit
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from glucoscope.folders import erase, logging_failed_erasure
from glucoscope.jobs.scratch import mark_scratch
from glucoscope.threads import ONE_ALLOCATOR, ONE_THREAD_A_FIT, collect_seldom

Answer = TypeVar("Answer")

_IDLE_S = 300  # after which a process ends, to be started again on demand
_WATCH_S = 0.5
_NICENESS = 10  # requests go first; at 19, any busy program would bring a fit to a standstill
# Without PYTHONSAFEPATH, a new process would import from the current folder first.
_ENVIRONMENT = ONE_THREAD_A_FIT | ONE_ALLOCATOR | {"PYTHONSAFEPATH": "1"}


class Worker:
    """Prophet writes its input readings to temporary files, so each worker has a private folder that is emptied."""

    def __init__(self, yields_to_others: bool) -> None:
        import loky

        self._scratch = Path(tempfile.mkdtemp(prefix="glucoscope-"))
        mark_scratch(self._scratch)
        self._executor = loky.ProcessPoolExecutor(
            max_workers=1,
            timeout=_IDLE_S,
            initializer=_set_up_worker,
            initargs=(str(self._scratch), os.getpid(), yields_to_others),
            env=_ENVIRONMENT,
        )

    def submit(self, function: Callable[..., Answer], *arguments: Any) -> Future[Answer]:
        return self._executor.submit(_call_and_tidy, function, *arguments)

    def kill(self) -> None:
        self._executor.shutdown(wait=True, kill_workers=True)
        with logging_failed_erasure():
            erase(self._scratch)


class Workers:
    """At most `count` are at work at once, however many threads want one."""

    def __init__(self, count: int, yield_to_others: bool = False) -> None:
        self.count = count
        self._yield_to_others = yield_to_others
        self._places = threading.Semaphore(count)
        self._idle: list[Worker] = []
        atexit.register(self._dismiss_idle)

    @contextmanager
    def borrow(self, while_waiting: Callable[[], None]) -> Iterator[Worker]:
        """A worker whose job is interrupted, or fails, is killed."""
        while not self._places.acquire(timeout=_WATCH_S):
            while_waiting()
        try:
            worker = self._take()
            try:
                yield worker
            except BaseException:
                worker.kill()
                raise
            self._idle.append(worker)
        finally:
            self._places.release()

    def _dismiss_idle(self) -> None:
        while self._idle:
            self._idle.pop().kill()

    def _take(self) -> Worker:
        with suppress(IndexError):
            return self._idle.pop()
        return Worker(self._yield_to_others)


def _set_up_worker(scratch: str, parent_id: int, yields_to_others: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl+C too, and ends us
    tempfile.tempdir = scratch
    collect_seldom()
    if yields_to_others:
        worker = psutil.Process()
        niceness = max(_NICENESS, worker.nice())  # only root may lower it
        worker.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", niceness))
    threading.Thread(target=_end_with_the_parent, args=(psutil.Process(parent_id), scratch), daemon=True).start()


def _end_with_the_parent(parent: psutil.Process, scratch: str) -> None:
    with suppress(psutil.NoSuchProcess):
        while parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_S)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()
    with logging_failed_erasure():
        erase(Path(scratch))
    os._exit(1)


def _call_and_tidy(function: Callable[..., Answer], *arguments: Any) -> Answer:
    try:
        return function(*arguments)
    finally:
        # The folders stay, because Prophet's Stan driver makes its own only once.
        for path in Path(tempfile.gettempdir()).rglob("*"):
            if path.is_file():
                with logging_failed_erasure():
                    erase(path)
