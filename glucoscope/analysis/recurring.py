"""Whether lows or highs keep to a time of day."""

from dataclasses import dataclass

import numpy as np

from glucoscope.model.arrays import Array, minute_of_day
from glucoscope.model.readings import Readings

WINDOW_H = 3

_SHUFFLES = 400
_MOST_ROWS = 90


@dataclass(frozen=True)
class Window:
    start_h: int
    share: float  # of the time in the window
    elsewhere: float
    days_hit: Array  # with 15 minutes or more past the limit in the window
    days_seen: int
    p_value: float


def worst_window(readings: Readings, beyond: Array) -> Window | None:
    """The three hours with most time past the limit.

    Its p-value comes from turning each day by a random number of hours, which keeps every low or high whole and
    only takes away its time of day. The worst window of each turn is compared, so the search itself is allowed for.
    """
    first = readings.day.min()
    cell = (readings.day - first).astype(int) * 24 + (minute_of_day(readings.time) // 60).astype(int)
    size = (cell.max() // 24 + 1) * 24
    past, worn = (np.bincount(cell, readings.weight_min * part, size).reshape(-1, 24) for part in (beyond, 1))
    if not past.any():
        return None
    # Measured against each day's own share, so that hours without readings count neither way.
    excess = _windows(past - worn * (past.sum(axis=1) / np.maximum(worn.sum(axis=1), 1))[:, None])
    start = int(excess.sum(axis=0).argmax())
    rows = np.array([excess[index::_MOST_ROWS].sum(axis=0) for index in range(min(len(excess), _MOST_ROWS))])
    turns = np.random.default_rng(0).integers(24, size=(_SHUFFLES, len(rows)))
    turned = np.lib.stride_tricks.sliding_window_view(np.hstack([rows, rows]), 24, axis=1)[np.arange(len(rows)), turns]
    p_value = (1 + (turned.sum(axis=1).max(axis=1) >= excess[:, start].sum() - 1e-9).sum()) / (1 + _SHUFFLES)
    inside, seen = (
        np.r_[part.ravel(), np.zeros(24)][start : start + size].reshape(-1, 24)[:, :WINDOW_H].sum(axis=1)
        for part in (past, worn)
    )
    counted = (seen >= WINDOW_H * 30) | (inside >= 14)
    elsewhere = (past.sum() - inside.sum()) / max(worn.sum() - seen.sum(), 1)
    hit = first + np.flatnonzero(inside >= 14)
    return Window(start, inside.sum() / max(seen.sum(), 1), elsewhere, hit, int(counted.sum()), p_value)


def _windows(by_hour: Array) -> Array:
    return np.sum([np.roll(by_hour, -hour, axis=1) for hour in range(WINDOW_H)], axis=0)
