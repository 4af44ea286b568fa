"""Sending an object to a worker while pages go on using it."""

from typing import Any


class SharedByThreads:
    """For a class with cached properties. Pickle fails if another thread fills one while it walks the attributes."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self).copy()
