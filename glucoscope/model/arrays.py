"""Small array operations that several layers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MINUTE = np.timedelta64(60, "s")
DAY_MIN = 1440


def runs(mask: Array, group: Array | None = None) -> tuple[Array, Array]:
    """The start and stop (exclusive) of each run of True. A run never spans two groups."""
    joined = mask[1:] & mask[:-1]
    if group is not None:
        joined &= group[1:] == group[:-1]
    return np.flatnonzero(mask & ~np.r_[False, joined]), np.flatnonzero(mask & ~np.r_[joined, False]) + 1


def cover(size: int, starts: Array, stops: Array) -> Array:
    """A mask that is True inside any of the half-open ranges."""
    edges = np.bincount(starts, minlength=size + 1) - np.bincount(stops, minlength=size + 1)
    return np.cumsum(edges)[:size] > 0


def running_total(values: Array) -> Array:
    """Totals with a leading zero, so that total[stop] - total[start] sums a range."""
    return np.r_[0, np.cumsum(values)]


def nearest(times: Array, wanted: Array, tolerance: float) -> Array:
    """For each wanted time, the index of the nearest of the sorted times, or -1 if none is within the tolerance."""
    if not len(times):
        return np.full(np.shape(wanted), -1)
    after = np.minimum(np.searchsorted(times, wanted), len(times) - 1)
    before = np.maximum(after - 1, 0)
    best = np.where(np.abs(times[before] - wanted) < np.abs(times[after] - wanted), before, after)
    return np.where(np.abs(times[best] - wanted) <= tolerance, best, -1)


def minute_of_day(time: Array) -> Array:
    return (time - time.astype("datetime64[D]")) / MINUTE


def is_weekend(time: Array) -> Array:
    return ~np.is_busday(time.astype("datetime64[D]"))


def thin(count: int, most: int) -> Array:
    """At most `most` evenly spread indices out of `count`."""
    return np.arange(count) if count <= most else np.linspace(0, count - 1, most).astype(int)
