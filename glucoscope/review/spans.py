"""Index arithmetic for "each of these with each of its those"."""

import numpy as np

from glucoscope.core.arrays import Array


def expand(starts: Array, stops: Array) -> tuple[Array, Array]:
    """For every index inside each half-open range: which range it is in, and the index itself."""
    lengths = stops - starts
    owner = np.repeat(np.arange(len(starts)), lengths)
    place_in_range = np.arange(len(owner)) - (np.cumsum(lengths) - lengths)[owner]
    return owner, starts[owner] + place_in_range
