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
    is_first = mask & ~np.r_[False, joined]
    is_last = mask & ~np.r_[joined, False]
    return np.flatnonzero(is_first), np.flatnonzero(is_last) + 1


def cover(size: int, starts: Array, stops: Array) -> Array:
    """A mask that is True inside any of the half-open ranges."""
    if not len(starts):
        return np.zeros(size, bool)
    opened = np.bincount(starts, minlength=size + 1)
    closed = np.bincount(stops, minlength=size + 1)
    return np.cumsum(opened - closed)[:size] > 0


def running_total(values: Array) -> Array:
    """Totals with a leading zero, so that total[stop] - total[start] sums a range."""
    return np.r_[0, np.cumsum(values)]


def nearest(times: Array, wanted: Array, tolerance: float) -> Array:
    """For each wanted time, the index of the nearest of the sorted times, or -1 if none is within the tolerance."""
    if not len(times):
        return np.full(np.shape(wanted), -1)
    after = np.minimum(np.searchsorted(times, wanted), len(times) - 1)
    before = np.maximum(after - 1, 0)
    before_is_nearer = np.abs(times[before] - wanted) < np.abs(times[after] - wanted)
    best = np.where(before_is_nearer, before, after)
    return np.where(np.abs(times[best] - wanted) <= tolerance, best, -1)


def first_after(times: Array, moments: Array) -> Array:
    """For each moment, the first of the sorted times that is later, or infinity."""
    return np.r_[times, np.inf][np.searchsorted(times, moments, "right")]


def last_by(times: Array, moments: Array) -> Array:
    """For each moment, the last of the sorted times that is not later, or minus infinity."""
    return np.r_[-np.inf, times][np.searchsorted(times, moments, "right")]


def epoch_minutes(time: Array) -> Array:
    return (time - np.datetime64(0, "s")) / MINUTE


def as_timedelta(minutes: Array) -> Array:
    return np.round(np.asarray(minutes) * 60).astype("timedelta64[s]")


def minute_of_day(time: Array) -> Array:
    return (time - time.astype("datetime64[D]")) / MINUTE


def is_weekend(time: Array) -> Array:
    return ~np.is_busday(time.astype("datetime64[D]"))


def thin(count: int, most: int) -> Array:
    """At most `most` evenly spread indices out of `count`."""
    if count <= most:
        return np.arange(count)
    return np.linspace(0, count - 1, most).astype(int)
