"""Which of some arriving files stay together, because they are one export or name one person."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.rows import is_one_of
from glucoscope.readers.contents import Subject
from glucoscope.readers.paths import group_subjects
from glucoscope.storage.contradicting import clash_with
from glucoscope.storage.fingerprints import Label, entries_in, hashes_of, readings_in
from glucoscope.storage.queries import Queries
from glucoscope.storage.reading import ReadFile

Member = tuple[ReadFile, Subject]

_DIARY_KINDS = (Kind.CARBS, Kind.MEAL, Kind.NOTE, Kind.EXERCISE, Kind.SYMPTOM)
_FOOD_KINDS = (Kind.CARBS, Kind.MEAL)


@dataclass(frozen=True, eq=False)
class Group:
    """All that some files hold of one person. It goes to someone whole, or waits whole."""

    members: list[Member]
    stored_under: tuple[str, ...] = ()  # the ids of the people who have these very files
    beside: str = ""  # the id of the person who has the other parts of its export

    @cached_property
    def key(self) -> str:
        file, subject = self.members[0]
        return hashlib.sha256(ascii((str(file.path), subject.key)).encode()).hexdigest()[:12]

    @property
    def name(self) -> str:
        return self.members[0][1].name

    @property
    def subjects(self) -> list[Subject]:
        return [subject for _, subject in self.members]

    @property
    def file_names(self) -> list[str]:
        return [file.contents.name for file, _ in self.members]

    @property
    def is_study(self) -> bool:
        return self.members[0][1].is_study

    @property
    def is_one_of_many(self) -> bool:
        return any(len(file.contents.subjects) > 1 for file, _ in self.members)

    @cached_property
    def is_food_alone(self) -> bool:
        if self.is_study:
            return False
        kinds = [subject.rows.kind for subject in self.subjects]
        has_food = any(is_one_of(kind, *_FOOD_KINDS).any() for kind in kinds)
        return has_food and all(is_one_of(kind, *_DIARY_KINDS).all() for kind in kinds)

    @cached_property
    def readings(self) -> Array:
        return readings_in(self.subjects)

    @cached_property
    def entries(self) -> Array:
        return entries_in(self.subjects)

    def hashes(self, salt: bytes) -> dict[str, Label]:
        hashes: dict[str, Label] = {}
        for file, subject in self.members:
            hashes |= hashes_of(salt, file.contents.name, subject, file.identities[subject.key])
        return hashes


def groups_of(library: Queries, files: Sequence[ReadFile]) -> list[Group]:
    by_path = {file.path: file for file in files}
    together = group_subjects((file.path, subject) for file in files for subject in file.contents.subjects)
    return [
        group
        for members in together
        for group in _split(library, [(by_path[path], subject) for path, subject in members])
    ]


def _split(library: Queries, members: list[Member]) -> list[Group]:
    """A file that is stored already vouches for none beside it, and two that contradict each other part ways."""
    stored = []
    new = []
    for file, subject in members:
        owner_ids = tuple(part.person_id for part in library.files_of_subject(file.digest, subject.key))
        if owner_ids:
            stored.append(Group([(file, subject)], owner_ids))
        else:
            new.append((file, subject))
    beside = stored[0].stored_under[0] if stored else ""
    subjects = [subject for _, subject in new]
    if any(clash_with(subjects[:place], [subjects[place]]) for place in range(1, len(subjects))):
        return stored + [Group([member], beside=beside) for member in new]
    return [*stored, Group(new, beside=beside)] if new else stored
