"""Slow work on one person, which can be sent to another process."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from glucoscope.core.cache import Cache
from glucoscope.jobs.caching import key_of

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Job(Generic[Answer]):
    """The function and its arguments must pickle. The answer, never None, is kept in the person's cache."""

    label: str
    cache: Cache
    function: Callable[..., Answer]
    arguments: tuple[Any, ...]
    seconds: float = 2.0  # roughly; it decides whether other processes are worth starting
    is_awaited: bool = False  # a page wants this answer sooner than the others of its run

    @cached_property
    def key(self) -> str:
        return key_of(self.function, *self.arguments)

    def finished(self) -> Answer | None:
        """The answer if it is ready. Nothing is computed."""
        return self.cache.recall(self.key)

    def keep(self, answer: Answer) -> Answer:
        """One that was computed elsewhere, unless another is ready."""
        return self.cache.keep(self.key, lambda: answer)

    def run(self) -> Answer:
        """Here and now, unless the answer is ready."""
        return self.cache.keep(self.key, lambda: self.function(*self.arguments))


class RunsJobs(Protocol):
    def run(self, jobs: Sequence[Job[Answer]], label: str) -> Iterator[Answer]:
        """The answers in the jobs' order. Each is kept as it arrives."""


class InThisProcess:
    def run(self, jobs: Sequence[Job[Answer]], label: str) -> Iterator[Answer]:
        return (job.run() for job in jobs)
