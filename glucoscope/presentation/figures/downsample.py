"""A few thousand points that look like all of them."""

import numpy as np
from tsdownsample import MinMaxDownsampler

from glucoscope.core.arrays import Array

MOST_POINTS = 1_600
BREAK = -1

_FEW_GAPS = 100
_MOST_GAPS = 500


def visible_segments(minutes: Array, segment: Array) -> Array:
    """Plotly makes an element of each piece of a line. So among very many gaps, those too thin to see are closed."""
    if segment[-1] - segment[0] <= _FEW_GAPS:
        return segment
    thinnest_min = (minutes[-1] - minutes[0]) / MOST_POINTS
    is_visible_gap = (np.diff(segment) != 0) & (np.diff(minutes) > thinnest_min)
    return np.r_[0, np.cumsum(is_visible_gap)]


def outline(values: Array, segment: Array, most: int = MOST_POINTS) -> Array:
    """Indices to draw, with BREAK where the line must break. Each stretch keeps its highest and lowest value."""
    kept = extremes(values, most)
    if len(kept) < len(values):
        kept = np.union1d(kept, [0, len(values) - 1])
        before_gap = np.flatnonzero(np.diff(segment))
        # With more gaps than pixels, their exact edges cannot be seen, but the line is still broken at each.
        if len(before_gap) <= _MOST_GAPS:
            kept = np.union1d(kept, np.r_[before_gap, before_gap + 1])
    after_break = np.flatnonzero(np.diff(segment[kept])) + 1
    return np.insert(kept, after_break, BREAK)


def extremes(values: Array, most: int = MOST_POINTS) -> Array:
    if len(values) <= most:
        return np.arange(len(values))
    return MinMaxDownsampler().downsample(np.ascontiguousarray(values), n_out=most).astype(int)


def broken(values: Array, indices: Array) -> Array:
    """The values at the indices of an outline, with a blank at each break."""
    blank = np.array("NaT", values.dtype) if np.issubdtype(values.dtype, np.datetime64) else np.nan
    return np.where(indices == BREAK, blank, values[indices])
