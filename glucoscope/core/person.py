"""A record with what its owner has decided about it."""

from dataclasses import dataclass, field
from functools import cached_property

from glucoscope.core.limits import STANDARD, Target
from glucoscope.core.period import Period, Stretch
from glucoscope.core.record import Record
from glucoscope.jobs.caching import Cache, MemoryCache, cached_in_memory


@dataclass(frozen=True)
class Exclusion:
    id: str
    label: str
    note: str
    stretches: tuple[Stretch, ...]


@dataclass(frozen=True)
class Note:
    """The user's own word on a day or a stretch, such as "ill"."""

    id: str
    period: Period
    tag: str
    text: str


@dataclass(frozen=True)
class Person:
    """Every field but the cache is part of the key of each answer about them."""

    id: str
    name: str
    original: Record
    exclusions: tuple[Exclusion, ...] = ()
    target: Target = STANDARD
    cache: Cache = field(default_factory=MemoryCache, compare=False, repr=False)
    stream: str = ""  # the stream that they chose to count first; empty leaves it to the rule
    notes: tuple[Note, ...] = ()

    def __post_init__(self) -> None:
        # Flags are found on the original, so it too must follow the choice.
        object.__setattr__(self, "original", self.original.preferring(self.stream))

    @classmethod
    def of(cls, record: Record) -> "Person":
        """Someone who is in no library."""
        return cls(record.name, record.name, record)

    @cached_property
    def record(self) -> Record:
        """The original, less the exclusions."""
        return self._without_exclusions() if self.exclusions else self.original

    @property
    def excluded_stretches(self) -> list[Stretch]:
        return [stretch for exclusion in self.exclusions for stretch in exclusion.stretches]

    @property
    def excluded_readings(self) -> int:
        before = len(self.original.sensor) + len(self.original.meter)
        return before - len(self.record.sensor) - len(self.record.meter)

    @cached_in_memory
    def _without_exclusions(self) -> Record:
        return self.original.without(self.excluded_stretches)
