"""A record with what its owner has decided about it."""

import hashlib
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from functools import cached_property

import pandas as pd

from glucoscope.core.authorship import UNKNOWN_AUTHORSHIP, Authorship
from glucoscope.core.cache import Cache
from glucoscope.core.hand_entries import HandEntry, with_entries
from glucoscope.core.limits import STANDARD, Target
from glucoscope.core.patient import Patient
from glucoscope.core.period import Period, Stretch
from glucoscope.core.pickling import SharedByThreads
from glucoscope.core.record import Record

_MINUTE = pd.Timedelta(minutes=1)


@dataclass(frozen=True)
class Exclusion:
    id: str
    label: str  # a code, which `exclusion_label` puts into words
    note: str
    stretches: tuple[Stretch, ...]
    authorship: Authorship = field(default=UNKNOWN_AUTHORSHIP, compare=False, repr=False)


class NoteKind(StrEnum):
    NOTE = "note"
    MEAL = "meal"  # `value` is its carbs in grams, if known
    EXERCISE = "exercise"  # it lasts for its period; under a minute, its length is not known
    CHANGE = "change"  # something that the person changed, on that day
    HBA1C = "hba1c"  # `value` is the laboratory's result in percent


@dataclass(frozen=True)
class Note:
    """The user's own word on a day or a stretch, such as "ill", or something that they entered by hand."""

    id: str
    period: Period
    tag: str
    text: str
    kind: NoteKind = NoteKind.NOTE
    value: float | None = None
    hours: str = ""  # those that a change concerns, as "06:00-11:00"; empty is the whole day
    authorship: Authorship = field(default=UNKNOWN_AUTHORSHIP, compare=False, repr=False)

    @property
    def entry(self) -> HandEntry:
        """Of a meal or exercise."""
        is_food = self.kind == NoteKind.MEAL
        amount = self.value if is_food else (self.period.end - self.period.start) // _MINUTE
        return HandEntry(self.period.start, is_food, amount or None, self.text)


@dataclass(frozen=True)
class Person(SharedByThreads):
    """Every field but the cache and the patient is part of the key of each answer about them."""

    id: str
    name: str  # that they are filed under, which tables and commands use; pages show `patient.name`
    original: Record
    exclusions: tuple[Exclusion, ...] = ()
    target: Target = STANDARD
    cache: Cache = field(default_factory=Cache, compare=False, repr=False)
    stream: str = ""  # the stream that they chose to count first; empty leaves it to the rule
    notes: tuple[Note, ...] = ()  # of every kind
    patient: Patient = field(default=Patient(), compare=False)

    def __post_init__(self) -> None:
        # Flags are found on the original, so it too must follow the choice.
        object.__setattr__(self, "original", self.original.preferring(self.stream))
        object.__setattr__(self, "patient", replace(self.patient, name=self.patient.name or self.name))

    @classmethod
    def of(cls, record: Record) -> "Person":
        """Someone who is in no library."""
        return cls(record.name, record.name, record)

    @cached_property
    def digest(self) -> str:
        """For cache keys, of which a page makes dozens. With thousands of notes, that is too slow to do for each."""
        compared = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return _hash_of(compared | {"original": self.original.digest})

    @cached_property
    def record(self) -> Record:
        """The original, less the exclusions, with the meals and exercise that were entered by hand."""
        entries = self.hand_entries
        if not entries:
            return self.imported
        key = ascii(("with entries", self._imported_key, entries))
        return self.cache.remember(key, lambda: with_entries(self.imported, entries))

    @cached_property
    def imported(self) -> Record:
        """The original, less the exclusions."""
        if not self.exclusions:
            return self.original
        key = f"without {self._imported_key}"
        return self.cache.remember(key, lambda: self.original.without(self.excluded_stretches))

    @property
    def hand_entries(self) -> list[HandEntry]:
        return [note.entry for note in self.notes_of(NoteKind.MEAL, NoteKind.EXERCISE)]

    @cached_property
    def _imported_key(self) -> str:
        return _hash_of((self.original.name, self.original.digest, self.stream, self.excluded_stretches))

    def notes_of(self, *kinds: NoteKind) -> list[Note]:
        return sorted((note for note in self.notes if note.kind in kinds), key=lambda note: note.period.start)

    @property
    def excluded_stretches(self) -> list[Stretch]:
        return [stretch for exclusion in self.exclusions for stretch in exclusion.stretches]

    @property
    def excluded_readings(self) -> int:
        before = len(self.original.sensor) + len(self.original.meter)
        return before - len(self.record.sensor) - len(self.record.meter)


def _hash_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
