"""Reading a file on its way into the library."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from glucoscope.model.errors import OpenQuestionError, Question
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import FileContents, Subject
from glucoscope.readers.paths import group_subjects
from glucoscope.store.library import Library

Group = list[tuple[Path, Subject]]  # all that some files hold of one person


@dataclass(frozen=True)
class ReadFile:
    """A file that has been read without fault or open question."""

    path: Path
    answers: Answers
    contents: FileContents


def groups_of(files: Sequence[ReadFile]) -> list[Group]:
    return group_subjects((file.path, subject) for file in files for subject in file.contents.subjects)


def group_key(group: Group) -> str:
    path, subject = group[0]
    return hashlib.sha256(ascii((str(path), subject.key)).encode()).hexdigest()[:12]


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
