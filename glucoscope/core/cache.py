"""Where a person's results are held."""

from collections.abc import Callable
from typing import Any, TypeVar

Answer = TypeVar("Answer")


class Cache:
    """This one is a dictionary, for a person who belongs to no workspace. Nothing in it is more than a shortcut."""

    def __init__(self) -> None:
        self._answers: dict[str, Any] = {}

    def remember(self, key: str, make: Callable[[], Answer]) -> Answer:
        """In memory only."""
        if key not in self._answers:
            self._answers[key] = make()
        return self._answers[key]

    def keep(self, key: str, make: Callable[[], Answer]) -> Answer:
        """Also on disk, where there is one."""
        return self.remember(key, make)

    def recall(self, key: str) -> Any:
        """What was kept, or None. Nothing is computed."""
        return self._answers.get(key)

    def is_wanted(self) -> bool:
        """False once the person, or a file of theirs, has been deleted. Work for them can then stop."""
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process, which may be on another machine, gets an empty cache that writes nothing."""
        return Cache, ()
