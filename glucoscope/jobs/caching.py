"""Cached answers, under a key that comes from the function and all of its arguments."""

import hashlib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from datetime import date, timedelta
from enum import Enum
from functools import lru_cache, wraps
from pathlib import PurePath
from typing import Any, ParamSpec, Protocol, TypeVar

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_PLAIN_TYPES = (str, bytes, int, float, Enum, date, timedelta, PurePath, type(None))
_signature_of = lru_cache(maxsize=1024)(inspect.signature)


class Cache(Protocol):
    """Where one person's answers are held. Nothing in it is more than a shortcut."""

    def remember(self, key: str, make: Callable[[], Answer]) -> Answer:
        """In memory only."""

    def keep(self, key: str, make: Callable[[], Answer]) -> Answer:
        """Also where other processes, and later runs, find it."""

    def recall(self, key: str) -> Any:
        """What was kept, or None. Nothing is computed."""

    def is_wanted(self) -> bool:
        """False once the person has been deleted. Work for them can then stop."""


class MemoryCache:
    """For a person who belongs to no workspace. Their answers go when they do."""

    def __init__(self) -> None:
        self._answers: dict[str, Any] = {}

    def remember(self, key: str, make: Callable[[], Answer]) -> Answer:
        if key not in self._answers:
            self._answers[key] = make()
        return self._answers[key]

    def keep(self, key: str, make: Callable[[], Answer]) -> Answer:
        return self.remember(key, make)

    def recall(self, key: str) -> Any:
        return self._answers.get(key)

    def is_wanted(self) -> bool:
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        """A person who is sent to another process takes no answers along."""
        return type(self), ()


class NoCache(MemoryCache):
    """For work whose answer is wanted only once."""

    def remember(self, key: str, make: Callable[[], Answer]) -> Answer:
        return make()


def key_of(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> str:
    """The same for the same call, however it is spelled."""
    call = _signature_of(function).bind(*arguments, **keywords)
    call.apply_defaults()
    described = (function.__module__, function.__qualname__, _describe(call.arguments))
    return hashlib.sha256(ascii(described).encode()).hexdigest()


def cached_in_memory(method: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """For a quick method of an object that has a `cache`. Callers share the answer, so they must not change it."""
    return _cached(method, lambda cache: cache.remember)


def cached_on_disk(method: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """The same for a slow method, whose answer is worth writing to disk."""
    return _cached(method, lambda cache: cache.keep)


def _cached(method: Callable[Arguments, Answer], holder: Callable[[Cache], Any]) -> Callable[Arguments, Answer]:
    @wraps(method)
    def answer(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
        owner: Any = arguments[0]
        key = key_of(method, *arguments, **keywords)
        return holder(owner.cache)(key, lambda: method(*arguments, **keywords))

    return answer


def _describe(value: Any) -> Any:
    """Large things give a `digest` of their content. Anything unknown is refused, never left out of the key."""
    if isinstance(value, _PLAIN_TYPES):
        return value
    if hasattr(type(value), "digest"):
        return value.digest
    if inspect.isfunction(value) and "<" not in value.__qualname__:  # a lambda's name does not say what it does
        return value.__module__, value.__qualname__
    if is_dataclass(value):
        compared = [getattr(value, field.name) for field in fields(value) if field.compare]
        return type(value).__qualname__, _describe(compared)
    if isinstance(value, Mapping):
        return _describe(list(value.items()))
    if isinstance(value, list | tuple):
        return [_describe(item) for item in value]
    raise TypeError(f"A {type(value).__name__} cannot be part of a cache key.")
