"""A record with what its owner has decided about it."""

from dataclasses import dataclass, field
from functools import cached_property

from glucoscope.core.cache import Cache
from glucoscope.core.limits import STANDARD, Target
from glucoscope.core.period import Period, Stretch
from glucoscope.core.record import Record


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
    cache: Cache = field(default_factory=Cache, compare=False, repr=False)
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
        if not self.exclusions:
            return self.original
        stretches = self.excluded_stretches
        key = ascii(("without", self.original.name, self.original.digest, self.stream, stretches))
        return self.cache.remember(key, lambda: self.original.without(stretches))

    @property
    def excluded_stretches(self) -> list[Stretch]:
        return [stretch for exclusion in self.exclusions for stretch in exclusion.stretches]

    @property
    def excluded_readings(self) -> int:
        before = len(self.original.sensor) + len(self.original.meter)
        return before - len(self.record.sensor) - len(self.record.meter)
