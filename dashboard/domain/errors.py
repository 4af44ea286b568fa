"""Refusals that are shown to the user as they are."""

from dataclasses import dataclass


class GlucoscopeError(Exception):
    """The message names the cause in plain words."""


class UnreadableError(GlucoscopeError):
    """A file cannot be read."""


class TooLittleDataError(GlucoscopeError):
    """There is not enough data for an honest answer."""


@dataclass(frozen=True)
class Choice:
    value: str
    meaning: str


@dataclass(frozen=True)
class Question:
    """Something that a file leaves open and that changes the result."""

    topic: str  # the field of Answers that settles it
    text: str
    option: str  # how to answer on the command line
    choices: tuple[Choice, ...]


class OpenQuestionError(GlucoscopeError):
    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.question = question

    def __str__(self) -> str:
        return f"{self.question.text} Answer with {self.question.option}."
