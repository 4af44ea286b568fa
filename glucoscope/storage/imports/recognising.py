"""Recognising whose some files may be. All that is found here is evidence; the user confirms."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period
from glucoscope.readers.contents import Subject
from glucoscope.readers.identity import name_key, names_within
from glucoscope.readers.tables.table import words_of
from glucoscope.storage.contradicting import clash_with
from glucoscope.storage.imports.fingerprints import (
    LEVELS,
    Fingerprint,
    Label,
    are_among,
    entries_in,
    readings_in,
    share_a_minute,
    stored_fingerprints,
)
from glucoscope.storage.imports.incoming import Group
from glucoscope.storage.imports.known_files import KnownFiles
from glucoscope.storage.parsed import ParsedFiles
from glucoscope.storage.queries import StoredFile

FEWEST_SHARED = 10
FEWEST_SHARED_ENTRIES = 5
LEAST_AGREEMENT = 0.9  # of the readings in the minutes that both have

_FEWEST_LEVELS = 5  # two people can both sit at a sensor's limit
_FEWEST_ENTRY_LEVELS = 3  # or take the same dose at eight every day
_MOST_OPENED = 5  # of the people whose fingerprints fit best
_MOST_OFFERED = 3


class Evidence(IntEnum):
    """From the strongest to the weakest."""

    READINGS = auto()
    ENTRIES = auto()
    SERIAL = auto()
    NAME = auto()
    NAME_IN_FILE_NAME = auto()
    FILE_NAME = auto()
    EXPORT = auto()  # another part of an export of the same days
    DAYS = auto()  # one has only readings and the other none, on the same days


_EVIDENCE_OF_LABEL = {Label.SERIAL: Evidence.SERIAL, Label.NAME: Evidence.NAME, Label.FILE_NAME: Evidence.FILE_NAME}


@dataclass(frozen=True)
class Owner:
    """Someone in the library, or someone whom other arriving files will make."""

    id: str  # a person's, or else the key of those files' group
    name: str
    is_stored: bool = True


@dataclass(frozen=True)
class Match:
    owner: Owner
    evidence: Evidence
    # For readings and entries: how many are the same, of how many, and when.
    shared: int = 0
    total: int = 0
    period: Period | None = None


class Recogniser:
    """Knows everyone in the library by their fingerprints, and the arriving files that it is told of."""

    def __init__(self, parsed: ParsedFiles) -> None:
        self._parsed = parsed
        self._salt = parsed.library.salt()
        people = [person for person in parsed.library.people() if not person.is_study]
        self.owners = {person.id: Owner(person.id, person.name) for person in people}
        self._arrived: dict[str, list[Group]] = defaultdict(list)
        self._fingerprints: dict[Group, Fingerprint] = {}
        self._not_yet_known: list[tuple[str, Group]] = []

    def learn(self, group: Group, owner: Owner) -> None:
        self.owners.setdefault(owner.id, owner)
        self._arrived[owner.id].append(group)
        if not group.is_one_of_many:
            self._not_yet_known.append((owner.id, group))

    def matches(self, group: Group) -> list[Match]:
        """The likeliest first. Nobody is offered whose readings the files contradict."""
        clues = self._namesakes(group) if group.is_one_of_many else self._clues(group)
        matches = []
        for owner_id, evidence in clues.items():
            known = self.subjects_of(owner_id, group)
            match = _by_rows(self.owners[owner_id], group, known)
            if match is None and evidence and not clash_with(known, group.subjects):
                match = Match(self.owners[owner_id], evidence)
            if match:
                matches.append(match)
        matches.sort(key=lambda match: (match.evidence, not match.owner.is_stored, -match.shared))
        return matches[:_MOST_OFFERED]

    def subjects_of(self, owner_id: str, beside: Group) -> list[Subject]:
        """As they would be read beside these files, whose zone would hold for theirs of the same days."""
        zone = beside.members[0][0].answers.timezone
        files = [
            replace(file, answers=replace(file.answers, timezone=zone)) if zone and file.answers.timezone else file
            for file in self._parsed.library.files(owner_id)
        ]
        arrived = [subject for group in self._arrived[owner_id] for subject in group.subjects]
        return stored_subjects(self._parsed, files) + arrived

    def names_another(self, group: Group, owner_id: str) -> bool:
        """Whether their files of this format name someone. It says something only if the names did not match."""
        formats = [hashed for hashed, label in group.hashes(self._salt).items() if label is Label.NAMED_FORMAT]
        known = self._all()
        return any(known.owner_ids[place] == owner_id for hashed in formats for place in known.with_label(hashed))

    def _all(self) -> KnownFiles:
        """The stored files, and then those that have arrived."""
        self._known.extend([(owner_id, self._fingerprint(group)) for owner_id, group in self._not_yet_known])
        self._not_yet_known.clear()
        return self._known

    @cached_property
    def _known(self) -> KnownFiles:
        known = KnownFiles()
        known.extend(
            [(owner_id, one) for owner_id, one in stored_fingerprints(self._parsed) if owner_id in self.owners]
        )
        return known

    def _fingerprint(self, group: Group) -> Fingerprint:
        if group not in self._fingerprints:
            hashes = group.hashes(self._salt)
            self._fingerprints[group] = Fingerprint.of_numbers(group.subjects, group.readings, group.entries, hashes)
        return self._fingerprints[group]

    @cached_property
    def _ids_by_name(self) -> dict[str, list[str]]:
        """Of those in the library, by the sorted words of their names."""
        ids = defaultdict(list)
        for owner in self.owners.values():
            if owner.is_stored:
                ids[_sorted_words(owner.name)].append(owner.id)
        return ids

    def _namesakes(self, group: Group) -> dict[str, Evidence | None]:
        """Comparing everyone in a large study with everyone in the library would take too long."""
        is_evidence = bool(name_key(group.name)) or not len(group.readings)
        ids = self._ids_by_name.get(_sorted_words(group.name), [])
        return dict.fromkeys(ids, Evidence.NAME if is_evidence else None)

    def _clues(self, group: Group) -> dict[str, Evidence | None]:
        """The few people who are worth opening, each with any evidence there is apart from their rows."""
        known = self._all()
        hashes = group.hashes(self._salt)
        own = self._fingerprint(group)
        overlapping = known.overlapping(own)
        found = [*self._by_name(group), *_by_label(hashes, known), *_by_days(own, hashes, overlapping, known)]
        evidence: dict[str, Evidence | None] = {}
        for owner_id, one in sorted(found, key=lambda pair: pair[1]):
            evidence.setdefault(owner_id, one)
        likeliest = [
            *list(evidence)[:_MOST_OPENED],
            *known.first_owners(known.readings.best_fits(group.readings, overlapping), _MOST_OPENED),
            *known.first_owners(known.entries.best_fits(group.entries, overlapping), _MOST_OPENED),
        ]
        return {owner_id: evidence.get(owner_id) for owner_id in likeliest}

    def _by_name(self, group: Group) -> list[tuple[str, Evidence]]:
        keys = {key: Evidence.NAME_IN_FILE_NAME for name in group.file_names for key in names_within(name)}
        for file, subject in group.members:
            keys |= dict.fromkeys(file.identities[subject.key].names, Evidence.NAME)
        if group.members[0][1].key and not len(group.readings):  # such as predictions, for whom an id is enough
            keys[_sorted_words(group.name)] = Evidence.NAME
        longest_first = sorted(keys, key=lambda key: (-len(key), key))
        return [(owner_id, keys[key]) for key in longest_first for owner_id in self._ids_by_name.get(key, [])]


def stored_subjects(parsed: ParsedFiles, files: Sequence[StoredFile]) -> list[Subject]:
    subjects = []
    for file in files:
        with suppress(GlucoscopeError):  # its receipt says what is wrong with it
            subjects.append(parsed.read(file)[1])
    return subjects


def _sorted_words(name: str) -> str:
    return " ".join(sorted(words_of(name)))


def _by_label(hashes: dict[str, Label], known: KnownFiles) -> list[tuple[str, Evidence]]:
    return [
        (known.owner_ids[place], _EVIDENCE_OF_LABEL[label])
        for hashed, label in hashes.items()
        if label in _EVIDENCE_OF_LABEL
        for place in known.with_label(hashed)
    ]


def _by_days(
    own: Fingerprint, hashes: dict[str, Label], overlapping: Array, known: KnownFiles
) -> list[tuple[str, Evidence]]:
    """Readings and doses that come apart have no row in common."""
    exports = [hashed for hashed, label in hashes.items() if label is Label.EXPORT]
    of_the_export = {place for hashed in exports for place in known.with_label(hashed)}
    return [
        (known.owner_ids[place], Evidence.EXPORT if place in of_the_export else Evidence.DAYS)
        for place in overlapping[known.owner_has_readings(overlapping) != bool(own.readings)].tolist()
    ]


def _by_rows(owner: Owner, group: Group, known: Sequence[Subject]) -> Match | None:
    for evidence, numbers, known_numbers, fewest, fewest_levels in (
        (Evidence.READINGS, group.readings, readings_in(known), FEWEST_SHARED, _FEWEST_LEVELS),
        (Evidence.ENTRIES, group.entries, entries_in(known), FEWEST_SHARED_ENTRIES, _FEWEST_ENTRY_LEVELS),
    ):
        shared = _shared(numbers, known_numbers, fewest, fewest_levels)
        if len(shared):
            first, last = (pd.Timestamp(number // LEVELS, unit="m") for number in (shared[0], shared[-1]))
            period = Period(Period.day_of(first).start, Period.day_of(last).end)
            return Match(owner, evidence, len(shared), len(numbers), period)
    return None


def _shared(numbers: Array, known: Array, fewest: int, fewest_levels: int) -> Array:
    """Those that are known already, or none where they could agree by chance."""
    comparable = numbers[share_a_minute(numbers, known)]
    shared = comparable[are_among(comparable, known)]
    minutes_shared = len(np.unique(shared // LEVELS))
    minutes_compared = len(np.unique(comparable // LEVELS))
    is_enough = minutes_shared >= max(fewest, LEAST_AGREEMENT * minutes_compared)
    is_varied = len(np.unique(shared % LEVELS)) >= fewest_levels
    return shared if is_enough and is_varied else shared[:0]
