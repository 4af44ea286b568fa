"""Refusals that are shown to the user as they are."""

import traceback
from dataclasses import dataclass
from pathlib import Path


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


def describe_fault(error: BaseException) -> str:
    """An unexpected error's kind and place in our code, without its message, which could quote health data."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "dashboard" in Path(frame.filename).parts] or frames
    return type(error).__name__ + "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in ours[-1:])
