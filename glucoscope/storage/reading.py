"""Reading a file on its way into the library."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from glucoscope.core.errors import OpenQuestionError, Question
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import FileContents
from glucoscope.readers.identity import Identity, identities_in
from glucoscope.storage.library import Library
from glucoscope.storage.originals import digest_of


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
