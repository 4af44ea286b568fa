"""Recently used values, kept in memory up to a budget."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from glucoscope.model.readings import Readings
from glucoscope.model.record import Record

T = TypeVar("T")
Key = tuple[str, str]  # whose it is, and what it is

_BUDGET_BYTES = 550_000_000
_MOST_VALUES = 2_000


class Memo:
    def __init__(self) -> None:
        self._values: OrderedDict[Key, tuple[Any, int]] = OrderedDict()
        self._making: WeakValueDictionary[Key, Any] = WeakValueDictionary()
        self._guard = threading.Lock()

    def get(self, key: Key, make: Callable[[], T]) -> T:
        """A page's callbacks arrive together: one makes the value and the others wait for it. None is never kept."""
        with self._guard:
            making = self._making.setdefault(key, threading.RLock())
        with making:
            with self._guard:
                if key in self._values:
                    self._values.move_to_end(key)
                    return self._values[key][0]
            value = make()
            if value is not None:
                self._keep(key, value)
            return value

    def forget(self, owner: str) -> None:
        with self._guard:
            for key in [key for key in self._values if key[0].startswith(owner)]:
                del self._values[key]

    def _keep(self, key: Key, value: Any) -> None:
        size = _bytes_in(value)
        with self._guard:
            self._values[key] = value, size
            total = sum(size for _, size in self._values.values())
            while len(self._values) > 1 and (total > _BUDGET_BYTES or len(self._values) > _MOST_VALUES):
                total -= self._values.popitem(last=False)[1][1]


def _bytes_in(value: Any, nested: bool = False) -> int:
    """What it alone holds on to: not a record that it refers to, nor a view of one's arrays."""
    if isinstance(value, Record) and nested:
        return 0
    if isinstance(value, pd.DataFrame):
        return 2 * int(value.memory_usage().sum())  # a record later derives about as much again
    if isinstance(value, Readings):
        return value.mgdl.nbytes * (len(fields(value)) if value.mgdl.base is None else 1)
    if is_dataclass(value):
        return sum(_bytes_in(getattr(value, field.name), True) for field in fields(value))
    if isinstance(value, list | tuple | dict):
        return sum(_bytes_in(part, True) for part in (value.values() if isinstance(value, dict) else value))
    return value.nbytes if isinstance(value, np.ndarray) else 100


MEMO = Memo()
