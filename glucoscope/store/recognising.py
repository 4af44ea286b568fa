"""Recognising the next export of someone in the library. Matching readings are evidence; the user confirms."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.kinds import GLUCOSE_KINDS
from glucoscope.model.period import Period
from glucoscope.readers.files import Subject
from glucoscope.store.originals import digest_of
from glucoscope.store.queries import StoredFile, StoredPerson, is_same_name
from glucoscope.store.reading import Group, ReadFile, group_key, groups_of
from glucoscope.store.workspace import Workspace

FEWEST_SHARED = 10
LEAST_AGREEMENT = 0.9  # of the readings in the minutes that both have

_FEWEST_LEVELS = 5  # two people can both sit at a sensor's limit
_SAME_WITHIN_MGDL = (-1, 0, 1)  # the same reading, exported in the other unit
_LEVELS = 4096  # a reading is one number: its minute times this, plus its mg/dL


@dataclass(frozen=True)
class Match:
    key: str  # of the group of files
    files: list[str]
    person: StoredPerson
    shared: int
    readings: int
    period: Period | None  # of the shared readings; None where the files have none, and only name the person


def find_matches(workspace: Workspace, files: Sequence[ReadFile]) -> list[Match]:
    """The best match of each person in the files who has one, and whose files are not in the library already."""
    people = [person for person in workspace.library.people() if person.has_files and not person.is_study]
    if not people:
        return []
    by_path = {file.path: file for file in files}
    digests = {file.path: digest_of(file.path) for file in files}
    known: dict[str, Array] = {}
    matches = []
    for group in groups_of(files):
        if any(workspace.library.files_of_subject(digests[path], subject.key) for path, subject in group):
            continue
        first_path, first = group[0]
        # Comparing everyone in a large study with everyone in the library would take too long.
        is_one_of_many = len(by_path[first_path].contents.subjects) > 1
        candidates = [person for person in people if not is_one_of_many or is_same_name(person.name, first.name)]
        for person in candidates:
            if person.id not in known:
                known[person.id] = _persons_readings(workspace, person.id)
        names = [by_path[path].contents.name for path, _ in group]
        if match := _best_match(group, names, {person: known[person.id] for person in candidates}):
            matches.append(match)
    return matches


def readings_in(subjects: Iterable[Subject]) -> Array:
    """Each distinct reading as one number, in order of time."""
    numbers = [np.empty(0, np.int64)]
    for subject in subjects:
        if not subject.is_study:
            rows = subject.rows
            readings = rows.loc[rows.kind.isin(GLUCOSE_KINDS), ["time", "value"]].dropna()
            minutes = readings.time.to_numpy().astype("datetime64[m]").astype(np.int64)
            numbers.append(minutes * _LEVELS + readings.value.round().to_numpy(np.int64))
    return np.unique(np.concatenate(numbers))


def stored_readings(workspace: Workspace, files: Sequence[StoredFile]) -> Array:
    subjects = []
    for file in files:
        with suppress(GlucoscopeError):  # its receipt says what is wrong with it
            subjects.append(workspace.parsed.read(file)[1])
    return readings_in(subjects)


def are_among(readings: Array, known: Array) -> Array:
    return np.isin(readings, np.add.outer(known, _SAME_WITHIN_MGDL))


def _persons_readings(workspace: Workspace, person_id: str) -> Array:
    files = workspace.library.files(person_id)
    return workspace.cache(person_id).remember(ascii(("readings", files)), lambda: stored_readings(workspace, files))


def _best_match(group: Group, names: list[str], candidates: dict[StoredPerson, Array]) -> Match | None:
    readings = readings_in(subject for _, subject in group)
    if not len(readings):  # such as a table of predictions
        return _match_by_name(group, names, candidates)
    matches = []
    for person, known in candidates.items():
        shared = _shared(readings, known)
        if len(shared):
            first, last = (pd.Timestamp(number // _LEVELS, unit="m") for number in (shared[0], shared[-1]))
            period = Period(Period.day_of(first).start, Period.day_of(last).end)
            matches.append(Match(group_key(group), names, person, len(shared), len(readings), period))
    return max(matches, key=lambda match: match.shared, default=None)


def _match_by_name(group: Group, names: list[str], candidates: Iterable[StoredPerson]) -> Match | None:
    _, subject = group[0]
    for person in candidates:
        if is_same_name(person.name, subject.name) and not subject.is_study:
            return Match(group_key(group), names, person, shared=0, readings=0, period=None)
    return None


def _shared(readings: Array, known: Array) -> Array:
    """The readings that are known already, or none where they could agree by chance."""
    start, end = np.searchsorted(known, [readings[0] - _LEVELS, readings[-1] + _LEVELS])
    known = known[start:end]
    comparable = readings[np.isin(readings // _LEVELS, known // _LEVELS)]
    shared = comparable[are_among(comparable, known)]
    minutes_shared = len(np.unique(shared // _LEVELS))
    minutes_compared = len(np.unique(comparable // _LEVELS))
    is_enough = minutes_shared >= max(FEWEST_SHARED, LEAST_AGREEMENT * minutes_compared)
    is_varied = len(np.unique(shared % _LEVELS)) >= _FEWEST_LEVELS
    return shared if is_enough and is_varied else shared[:0]
