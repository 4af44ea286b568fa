"""The one job runner, for pages, commands and Python: here, on all cores, or on a Dask cluster."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Protocol, TypeVar

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.jobs.job import Job
from glucoscope.jobs.workers import Workers

Answer = TypeVar("Answer")

_WORTH_WORKERS_S = 3.0  # about twice what it takes to start one
_STARTED_AHEAD = 16  # jobs for each worker; memory then does not grow with a cohort
_CHECK_EVERY_S = 0.1
_CLUSTER_TIMEOUT_S = 10

# The process-wide sets of workers, so that a second run finds them warm.
_shared_workers = cache(Workers)


class Stopped(GlucoscopeError):
    def __init__(self) -> None:
        super().__init__(Message("The run was stopped."))


class WorkerKilled(GlucoscopeError, BrokenExecutor):
    def __init__(self) -> None:
        super().__init__(Message("A worker was killed. Run it again to go on from where it stopped."))


class Progress(Protocol):
    def __call__(self, answers: Iterable[Answer], total: int, label: str, /) -> Iterable[Answer]: ...


def _silently(answers: Iterable[Answer], total: int, label: str) -> Iterable[Answer]:
    return answers


def _never() -> bool:
    return False


@dataclass(frozen=True)
class Runner:
    cores: int | None = None  # all, by default
    scheduler: str | None = None  # a Dask cluster's address
    in_background: bool = False  # nothing is computed in this process, and the workers give way to it
    progress: Progress = _silently
    should_stop: Callable[[], bool] = _never
    on_answer: Callable[[], object] = _never  # as each new one is kept, in any order and on any thread

    def run(self, jobs: Sequence[Job[Answer]], label: str) -> Iterator[Answer]:
        """The answers in the jobs' order. Each is kept as it arrives, so that an interrupted run can go on."""
        return iter(self.progress(self._answers(jobs), len(jobs), label))

    def _answers(self, jobs: Sequence[Job[Answer]]) -> Iterator[Answer]:
        cores = self.cores or os.cpu_count() or 1
        if self.scheduler:
            with _cluster(self.scheduler) as client:
                threads = max(2, sum(client.nthreads().values()))
                yield from self._side_by_side(jobs, threads, partial(_on_cluster, client))
        elif self.in_background or (cores > 1 and _is_worth_workers(jobs)):
            workers = _shared_workers(cores, self.in_background)
            yield from self._side_by_side(jobs, cores, partial(_on_a_worker, workers))
        else:
            yield from (job.run() for job in jobs)

    def _side_by_side(self, jobs: Sequence[Job[Answer]], count: int, compute: Callable[..., Any]) -> Iterator[Answer]:
        """A thread stands by each job that is under way."""
        abandoned = threading.Event()

        def answer(job: Job[Answer]) -> Answer:
            def check() -> None:
                if abandoned.is_set() or _is_exiting() or self.should_stop() or not job.cache.is_wanted():
                    raise Stopped

            if (ready := job.finished()) is not None:
                return ready
            check()
            kept = job.keep(compute(job, check))
            self.on_answer()
            return kept

        threads = ThreadPoolExecutor(count)
        started: deque[Future[Answer]] = deque()
        try:
            for job in jobs:
                started.append(threads.submit(answer, job))
                if job.is_awaited and self.in_background:
                    threads.submit(started[-1].exception)  # idles meanwhile, which leaves the page a core of its own
                if len(started) > _STARTED_AHEAD * count:
                    yield started.popleft().result()
            while started:
                yield started.popleft().result()
        finally:
            abandoned.set()
            threads.shutdown(cancel_futures=True)


def _is_exiting() -> bool:
    """Python waits for our threads before it runs `atexit`, so only this flag tells them in time."""
    return getattr(threading, "_SHUTTING_DOWN", False)


def _is_worth_workers(jobs: Sequence[Job[Answer]]) -> bool:
    """The longest job takes its time either way, so only the others can gain."""
    total_s = longest_s = 0.0
    for job in jobs:
        if job.finished() is None:
            total_s += job.seconds
            longest_s = max(longest_s, job.seconds)
        if total_s - longest_s >= _WORTH_WORKERS_S:
            return True
    return False


def _on_a_worker(workers: Workers, job: Job[Answer], check: Callable[[], None]) -> Answer:
    try:
        with workers.borrow(while_waiting=check) as worker:
            # Another run may have done the same job while this one waited.
            if (ready := job.finished()) is not None:
                return ready
            return _result_of(worker.submit(job.function, *job.arguments), check)
    except BrokenExecutor:
        raise WorkerKilled from None


def _on_cluster(client: Any, job: Job[Answer], check: Callable[[], None]) -> Answer:
    return _result_of(client.get_executor(pure=False).submit(job.function, *job.arguments), check)


def _result_of(future: Future[Answer], check: Callable[[], None]) -> Answer:
    while not wait([future], timeout=_CHECK_EVERY_S).done:
        check()
    return future.result()


@contextmanager
def _cluster(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise GlucoscopeError('A scheduler needs the cluster extra: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=_CLUSTER_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError):
        raise GlucoscopeError(f"No Dask scheduler answers at {address}.") from None
    with client:
        yield client
