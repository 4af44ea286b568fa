"""Files on their way into the library, and which of them stay together as one export or one named person."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from glucoscope.core.arrays import Array
from glucoscope.core.errors import OpenQuestionError, Question
from glucoscope.core.kinds import Kind
from glucoscope.core.rows import is_one_of
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents, Subject
from glucoscope.readers.identity import Identity, identities_in
from glucoscope.readers.paths import group_subjects
from glucoscope.storage.contradicting import clash_with
from glucoscope.storage.imports.fingerprints import Label, entries_in, hashes_of, readings_in
from glucoscope.storage.library import Library
from glucoscope.storage.originals import digest_of
from glucoscope.storage.queries import Queries

_DIARY_KINDS = (Kind.CARBS, Kind.MEAL, Kind.NOTE, Kind.EXERCISE, Kind.SYMPTOM)
_FOOD_KINDS = (Kind.CARBS, Kind.MEAL)


@dataclass(frozen=True)
class ReadFile:
    """A file that has been read without fault or open question."""

    path: Path
    answers: Answers
    contents: FileContents

    @cached_property
    def digest(self) -> str:
        return digest_of(self.path)

    @cached_property
    def identities(self) -> dict[str, Identity]:
        return identities_in(self.path, self.contents)


def read_asking(
    read: Callable[[Answers], FileContents],
    answers: Answers,
    answer_to: Callable[[Question], str],
) -> tuple[Answers, FileContents]:
    """A file gets only the answers that it asks for: a zone meant for another must not move its clock."""
    while True:
        try:
            return answers, read(answers)
        except OpenQuestionError as error:
            answer = answer_to(error.question)
            answered = answers.with_answer(error.question.topic, answer) if answer else answers
            if answered == answers:
                raise
            answers = answered


def remembered_answer(library: Library, question: Question) -> str:
    return library.layout_answer(question.layout, question.topic) if question.layout else ""


FilePart = tuple[ReadFile, Subject]


@dataclass(frozen=True, eq=False)
class Group:
    """All that some files hold of one person. It goes to someone whole, or waits whole."""

    members: list[FilePart]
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


def _split(library: Queries, members: list[FilePart]) -> list[Group]:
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
