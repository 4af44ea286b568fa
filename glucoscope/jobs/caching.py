"""The one cache. An answer is found by its function and all of its arguments, in memory and then on disk."""

import hashlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from datetime import date, timedelta
from enum import Enum
from functools import lru_cache, wraps
from pathlib import Path, PurePath
from typing import Any, ParamSpec, TypeVar

from glucoscope.core.cache import Cache
from glucoscope.folders import erase
from glucoscope.jobs import memory
from glucoscope.jobs.disk import Disk

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_PLAIN_TYPES = (str, bytes, int, float, Enum, date, timedelta, PurePath, type(None))
_signature_of = lru_cache(maxsize=1024)(inspect.signature)


@dataclass
class ResultCache(Cache):
    """Memory in front of a disk. With no disk, nothing outlives the program."""

    owner: str
    disk: Disk | None = None

    @classmethod
    def on(cls, disk: Disk) -> "ResultCache":
        return cls(str(disk.folder), disk)

    def remember(self, key: str, make: Callable[[], Answer]) -> Answer:
        return memory.remember(self.owner, key, make)

    def keep(self, key: str, make: Callable[[], Answer]) -> Answer:
        def read_or_make() -> Answer:
            answer = self._read(key)
            if answer is None:
                answer = make()
                self._write({key: answer})
            return answer

        answer = self.recall(key)
        if answer is None:
            answer = self.remember(key, read_or_make)
            self._erase_if_unwanted()
        return answer

    def keep_latest(self, key: str, made_from: str, make: Callable[[], Answer]) -> Answer:
        """For a large answer: on disk, it replaces the one that was made from anything else."""

        def read_or_make() -> Answer:
            stored = self._read(key) or {}
            if made_from not in stored:
                stored = {made_from: make()}
                self._write({key: stored})
                self._erase_if_unwanted()
            return stored[made_from]

        return self.remember(made_from, read_or_make)

    def keep_all(self, answers: Mapping[str, Any]) -> None:
        self._write(answers)
        for key, answer in answers.items():
            memory.hold(self.owner, key, answer)
        self._erase_if_unwanted()

    def recall(self, key: str) -> Any:
        return self.recall_all([key])[0]

    def recall_all(self, keys: Sequence[str]) -> list[Any]:
        """With None for any that has no answer."""
        answers = {key: memory.recall(self.owner, key) for key in keys}
        missing = [key for key in keys if answers[key] is None]
        if missing and self.disk:
            for key, answer in self.disk.read(missing).items():
                memory.hold(self.owner, key, answer)
                answers[key] = answer
        return [answers[key] for key in keys]

    def is_wanted(self) -> bool:
        return self.disk is None or self.disk.is_wanted()

    def _read(self, key: str) -> Any:
        return self.disk.read([key]).get(key) if self.disk else None

    def _write(self, answers: Mapping[str, Any]) -> None:
        if self.disk and self.disk.is_wanted():
            self.disk.write(answers)

    def _erase_if_unwanted(self) -> None:
        """A deletion erases the cache after the index has changed, so asking after a write leaves no gap."""
        if self.disk and not self.disk.is_wanted():
            erase_cache(self.disk.folder)


def erase_cache(folder: Path) -> None:
    """From disk and from memory, with every cache inside it."""
    memory.forget(str(folder))
    erase(folder)


class NoCache(Cache):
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
