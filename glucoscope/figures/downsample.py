"""A few thousand points that look like all of them."""

import numpy as np
from tsdownsample import MinMaxDownsampler

from glucoscope.model.arrays import Array

MOST_POINTS = 1_600

_FEW_GAPS, _MOST_GAPS = 100, 500


def visible_segments(minutes: Array, segment: Array) -> Array:
    """Plotly makes an element of each piece of a line. So among very many gaps, those too thin to see are closed."""
    if segment[-1] - segment[0] <= _FEW_GAPS:
        return segment
    starts = np.flatnonzero(segment[1:] != segment[:-1]) + 1
    starts = starts[minutes[starts] - minutes[starts - 1] > (minutes[-1] - minutes[0]) / MOST_POINTS]
    return np.repeat(np.arange(len(starts) + 1), np.diff(np.r_[0, starts, len(segment)]))


def outline(values: Array, segment: Array, most: int = MOST_POINTS) -> Array:
    """Indices to draw, with -1 where the line must break. Each stretch keeps its highest and lowest value."""
    ends = np.flatnonzero(segment[1:] != segment[:-1])
    if len(values) <= most:
        kept = np.arange(len(values))
    else:
        # With more gaps than pixels, their exact edges cannot be seen, but the line is still broken at each.
        edges = np.r_[ends, ends + 1] if len(ends) <= _MOST_GAPS else ends[:0]
        kept = np.unique(np.r_[0, extremes(values, most), edges, len(values) - 1])
    return np.insert(kept, np.flatnonzero(np.diff(segment[kept])) + 1, -1)


def extremes(values: Array, most: int = MOST_POINTS) -> Array:
    if len(values) <= most:
        return np.arange(len(values))
    return MinMaxDownsampler().downsample(np.ascontiguousarray(values), n_out=most).astype(int)


def broken(values: Array, indices: Array) -> Array:
    """The values at the indices of an outline, with a blank at each break."""
    blank = np.datetime64("NaT") if values.dtype.kind == "M" else np.nan
    return np.where(indices < 0, blank, values[indices])
