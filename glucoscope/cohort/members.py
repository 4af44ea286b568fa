"""Someone in a cohort, whose record is loaded only if an answer about them has to be worked out."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from glucoscope.cohort.reasons import NoData
from glucoscope.core.cache import Cache
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.person import Person
from glucoscope.jobs.caching import NoCache, key_of
from glucoscope.jobs.job import Job

Answer = TypeVar("Answer")

_ROWS_A_SECOND = 1_000_000
_LEAST_SECONDS = 0.01
_USUAL_ROWS = 30_000
_FEW_ROWS = 50_000


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    digest: str  # changes whenever the person's data or decisions do
    cache: Cache = field(compare=False)
    load: Callable[[], Person] = field(compare=False)
    rows: int = field(default=_USUAL_ROWS, compare=False)  # roughly

    @classmethod
    def of(cls, person: Person) -> "Member":
        digest = key_of(_itself, person)
        return cls(person.id, person.name, digest, person.cache, partial(_itself, person), len(person.original.rows))

    @classmethod
    def without_files(cls, person_id: str, name: str) -> "Member":
        """Every answer about them is the same refusal."""
        return cls(person_id, name, person_id, Cache(), partial(_refuse, Unavailable(NoData.NO_FILES)), rows=0)

    def job(self, function: Callable[..., Answer], *arguments: Any) -> Job[Answer | GlucoscopeError]:
        """For `function(person, *arguments)`. A refusal is this person's answer, and does not stop the others."""
        seconds = _LEAST_SECONDS + self.rows / _ROWS_A_SECOND
        return Job(self.name, self.cache, _answer, (function, self, arguments), seconds)

    def quick_job(self, function: Callable[..., Answer], *arguments: Any) -> Job[Answer | GlucoscopeError]:
        """For one pass over the rows. With few, that takes less than to keep the answer or to send them elsewhere."""
        job = self.job(function, *arguments)
        return job if self.rows > _FEW_ROWS else replace(job, cache=NoCache(), seconds=0)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the person's data, and no way into the library."""
        try:
            load = partial(_itself, self.load())
        except GlucoscopeError as refusal:
            load = partial(_refuse, refusal)
        return Member, (self.id, self.name, self.digest, Cache(), load)


def _answer(function: Callable[..., Answer], member: Member, arguments: tuple[Any, ...]) -> Answer | GlucoscopeError:
    try:
        return function(member.load(), *arguments)
    except GlucoscopeError as refusal:
        return refusal.with_traceback(None)


def _itself(person: Person) -> Person:
    return person


def _refuse(refusal: GlucoscopeError) -> Person:
    raise refusal
