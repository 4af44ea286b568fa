"""How the Python interface refuses and warns."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import ParamSpec, TypeVar

from glucoscope.core.errors import GlucoscopeError, GlucoscopeWarning, Unavailable
from glucoscope.presentation.messages.refusals import explain

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Messages:
    """A command names its options where Python names its keywords."""

    warn: Callable[[str], None]
    explain: Callable[[GlucoscopeError], str]
    ignore_exclusions_option: str


def _python_warning(text: str) -> None:
    warnings.warn(text, GlucoscopeWarning, stacklevel=1)


def _explain_to_python(refusal: GlucoscopeError) -> str:
    return explain(refusal) if isinstance(refusal, Unavailable) else str(refusal)


PYTHON = Messages(_python_warning, _explain_to_python, "ignore_exclusions=True")


def refuses_in_words(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """The library's reasons hold no English, so they are put into a sentence on the way out."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
        try:
            return function(*arguments, **keywords)
        except Unavailable as refusal:
            raise GlucoscopeError(explain(refusal)) from None

    return call
