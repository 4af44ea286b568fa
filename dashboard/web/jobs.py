"""Background callbacks: each is a process that fills one person's cache, within a cap on how many run at once."""

import atexit
import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import dash
import diskcache
import multiprocess
import psutil
from filelock import FileLock, Timeout

from dashboard.web.guards import message_for
from dashboard.web.site import current_site, current_workspace
from glucoscope.forecast.backtest import backtest
from glucoscope.forecast.ladder import models_for
from glucoscope.forecast.task import Task
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.record import Record
from glucoscope.store import scratch
from glucoscope.store.cache import ResultCache
from glucoscope.store.folders import erase, private
from glucoscope.store.forecasts import result_key

Progress = Callable[[dict[str, Any]], None]

_MOST_WAITING = 30  # processes of one server worker
_POLL_S = 0.2


@dataclass(frozen=True)
class Job:
    record: Record
    cache: ResultCache
    slots: Path


class JobManager(dash.DiskcacheManager):
    def __init__(self, folder: Path) -> None:
        super().__init__(_job_store(private(folder) / "results"))
        os.environ["PYTHONSAFEPATH"] = "1"  # or the fork server would import from the current folder first
        # A plain fork of a threaded server can hang, and so can XGBoost after one.
        multiprocess.set_start_method("spawn" if sys.platform == "win32" else "forkserver", force=True)
        if sys.platform != "win32":
            multiprocess.set_forkserver_preload([__name__, "xgboost", "scipy.optimize"])
        atexit.register(self._stop_all)
        self._caches: dict[int, Path] = {}

    def call_job_fn(self, key: str, job_fn: Any, args: Any, context: Any) -> int:
        """The browser's id becomes data here, inside its own request. The job itself can look nobody up."""
        if len(multiprocess.active_children()) >= _MOST_WAITING:
            raise GlucoscopeError("The queue is full.")  # the browser asks again at its next poll
        workspace = current_workspace()
        try:
            person = workspace.person(workspace.entry(args[0]["person"]))
        except GlucoscopeError:  # raised from here, the browser would ask again for ever
            return super().call_job_fn(key, job_fn, [None], {})
        job = Job(Record(person.record.name, person.record.rows), person.cache, current_site().folder / "jobs")
        pid = super().call_job_fn(key, job_fn, [job], {})
        self._caches[pid] = person.cache.folder.parent
        return pid

    def terminate_job(self, job: str | None) -> None:
        with suppress(psutil.NoSuchProcess):  # it can end between being found and being stopped
            super().terminate_job(job)
        if job and (caches := self._caches.pop(int(job), None)):
            scratch.sweep(caches)

    def job_running(self, job: str) -> bool:
        with suppress(psutil.NoSuchProcess):
            return super().job_running(job)
        return False

    def _stop_all(self) -> None:
        for child in multiprocess.active_children():
            self.terminate_job(child.pid)


def run_forecasts(set_progress: Progress, job: Job | None) -> dict[str, Any]:
    """Run the models that have no result yet. Only counts go back through Dash; results go to the person's cache."""
    if job is None:
        return {"error": "This person is not here."}
    if sys.platform != "win32":
        os.nice(10)  # pages come first
    try:
        with scratch.scratch_folder(job.cache.folder):
            _fill_cache(set_progress, job)
    except Exception as error:
        return {"error": message_for(error)}
    return {"error": ""}


def _fill_cache(set_progress: Progress, job: Job) -> None:
    task, models = Task.of(job.record), models_for(job.record)
    for index, model in enumerate(models):

        def report(share: float, text: str = f"Fitting {model.label}", done: int = index) -> None:
            set_progress({"done": done, "percent": round(100 * (done + share) / len(models)), "text": text})

        report(0)
        # A second request for the same person waits here and finds the result, so the work is shared.
        with _holding([job.cache.folder.with_suffix(".lock")]):
            if job.cache.get(result_key(task, model)) is None:
                slots = [job.slots / f"slot-{slot}.lock" for slot in range(os.cpu_count() or 1)]
                with _holding(slots, lambda: report(0, "Queued behind other forecasts")):
                    report(0)
                    result = backtest(replace(task, report=report), model)
                if not job.cache.put(result_key(task, model), result):
                    raise GlucoscopeError(
                        "The forecasts cannot be saved: the disk may be full. Nothing stored was lost."
                    )


@contextmanager
def _holding(paths: list[Path], waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Any one of these locks. The system frees a lock when its process dies, so a killed job blocks nobody."""
    locks = [FileLock(private(path.parent) / path.name) for path in paths]
    while not (held := next((lock for lock in locks if _acquire(lock)), None)):
        waiting()
        time.sleep(_POLL_S)
    try:
        yield
    finally:
        held.release()


def _acquire(lock: Any) -> bool:
    with suppress(Timeout):
        return bool(lock.acquire(blocking=False))
    return False


def _job_store(folder: Path) -> diskcache.Cache:
    try:
        return diskcache.Cache(private(folder))
    except sqlite3.DatabaseError:
        erase(folder)
        return diskcache.Cache(private(folder))
