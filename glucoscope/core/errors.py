"""Refusals."""

import traceback
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any

from glucoscope.core.language.message import Message

_PACKAGES = {"glucoscope", "dashboard"}


class GlucoscopeError(Exception):
    """Glucoscope will not go on, and names the cause."""

    @property
    def message(self) -> str:
        """What `str` gives, but still a Message if it was raised with one: for storing, or nesting in another."""
        return self.args[0] if self.args and isinstance(self.args[0], Message) else str(self)


class GlucoscopeWarning(UserWarning):
    """Something was left out of an answer, and this says what."""


class UnreadableError(GlucoscopeError):
    """A file cannot be read."""


class Unavailable(GlucoscopeError):
    """Why there is no honest answer: a reason and its numbers. The sentence is made at the edge."""

    def __init__(self, reason: Enum, **facts: Any) -> None:
        super().__init__(reason.name)
        self.reason = reason
        self.facts = facts

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.reason, **self.facts), ()


@dataclass(frozen=True)
class Choice:
    value: str
    meaning: str


@dataclass(frozen=True)
class Question:
    """Something that a file leaves open and that changes the result."""

    topic: str  # the field of Answers that answers it
    text: str
    option: str  # how to answer on the command line
    choices: tuple[Choice, ...]
    keyword: str = ""  # how to answer from Python
    layout: str = ""  # stands for the header, where the answer holds for every table that has it


class OpenQuestionError(GlucoscopeError):
    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.question = question

    def __str__(self) -> str:
        return f"{self.question.text} Answer with {self.question.keyword}."


def describe_fault(error: BaseException) -> str:
    """An unexpected error's kind and place in our code, without its message, which could quote health data."""
    frames = traceback.extract_tb(error.__traceback__)
    if not frames:
        return type(error).__name__
    ours = [frame for frame in frames if _PACKAGES & set(Path(frame.filename).parts)]
    last = (ours or frames)[-1]
    return f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}"
