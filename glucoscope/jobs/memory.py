"""Recently used answers, held in memory up to one budget for the whole process."""

import threading
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

import cachetools
import numpy as np
import pandas as pd

_BUDGET_BYTES = 600_000_000
# The least that an answer counts for bounds how many are held; the most lets a huge table stay beside the others.
_LEAST_BYTES = _BUDGET_BYTES // 5_000
_MOST_BYTES = _BUDGET_BYTES // 3
_ITEMS_SAMPLED = 20
_BYTES_A_CELL = 8  # a table's take about half of that, and as much again is derived from them later


def _weight(answer: Any) -> int:
    return min(max(_bytes_held(answer), _LEAST_BYTES), _MOST_BYTES)


def _bytes_held(answer: Any) -> int:
    if isinstance(answer, pd.DataFrame):
        return _BYTES_A_CELL * answer.size
    if isinstance(answer, np.ndarray):
        is_view = isinstance(answer.base, np.ndarray)
        return 0 if is_view else answer.nbytes
    parts = _parts(answer)
    sample = parts[:_ITEMS_SAMPLED]
    # A large thing that an answer refers to, which has a digest, is counted on its own.
    sampled_bytes = sum(_bytes_held(part) for part in sample if not hasattr(type(part), "digest"))
    return sampled_bytes * len(parts) // max(len(sample), 1)


def _parts(answer: Any) -> list[Any]:
    if is_dataclass(answer) and not isinstance(answer, type):
        return [getattr(answer, field.name) for field in fields(answer)]
    if isinstance(answer, dict):
        return list(answer.values())
    if isinstance(answer, list | tuple):
        return list(answer)
    return []


_answers: cachetools.LRUCache[tuple[str, str], Any] = cachetools.LRUCache(_BUDGET_BYTES, _weight)
_guard = threading.Condition()


@cachetools.cached(_answers, key=lambda owner, key, make: (owner, key), condition=_guard)
def remember(owner: str, key: str, make: Callable[[], Any]) -> Any:
    """A page's requests arrive together: one makes the answer and the others wait for it."""
    return make()


def recall(owner: str, key: str) -> Any:
    with _guard:
        return _answers.get((owner, key))


def hold(owner: str, key: str, answer: Any) -> None:
    with _guard:
        _answers[owner, key] = answer


def forget(owner: str = "") -> None:
    """Drop the answers of every owner whose name starts so."""
    with _guard:
        for key in list(_answers):
            if key[0].startswith(owner):
                del _answers[key]
