"""The same function over many people: here, on all cores, or on a Dask cluster."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from glucoscope.model.errors import GlucoscopeError

T = TypeVar("T")


@dataclass(frozen=True)
class Workers:
    executor: Executor | None
    count: int

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self.executor.submit(function, *arguments) if self.executor else done(function(*arguments))

    def in_order(self, futures: Iterable[Future[T]]) -> Iterator[T]:
        """Only a few are started ahead, so that memory does not grow with the cohort."""
        started: deque[Future[T]] = deque()
        for future in futures:
            started.append(future)
            if len(started) > 2 * (self.count - 1):
                yield started.popleft().result()
        while started:
            yield started.popleft().result()


def done(value: T) -> Future[T]:
    future: Future[T] = Future()
    future.set_result(value)
    return future


@contextmanager
def workers(tasks: int, jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    count = min(tasks, jobs or os.cpu_count() or 1)
    if scheduler:
        with _cluster(scheduler) as client:
            yield Workers(client.get_executor(pure=False), max(2, sum(client.nthreads().values())))
    elif count <= 1:
        yield Workers(None, 1)
    else:
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"))
        try:
            yield Workers(pool, count)
        except BrokenExecutor:
            raise GlucoscopeError("A worker was killed. Run the command again to go on from the cache.") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _cluster(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise GlucoscopeError('--scheduler needs the cluster extra: pip install ".[cluster]"') from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise GlucoscopeError(f"No Dask scheduler answers at {address}.") from None
