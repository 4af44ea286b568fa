"""The one resampled interval."""

from collections.abc import Callable

import numpy as np

from glucoscope.core.arrays import Array

_USUAL_RESAMPLES = 2_000
_PERCENTILES = (2.5, 97.5)


def bootstrap_interval(
    statistic: Callable[[Array], Array], groups: Array, resamples: int = _USUAL_RESAMPLES
) -> tuple[Array, Array]:
    """The 95% percentile interval, from drawing units with replacement within each group. It is the same every time.

    `groups` has a label for each unit. `statistic` gets how often each unit was drawn, as resamples × units, and
    gives a value or a row of values for each resample: NaN where it has none.
    """
    generator = np.random.default_rng(0)
    _, group_numbers = np.unique(groups, return_inverse=True)
    times_drawn = np.zeros((resamples, len(group_numbers)))
    for number in range(group_numbers.max() + 1):
        units = np.flatnonzero(group_numbers == number)
        times_drawn[:, units] = generator.multinomial(len(units), np.full(len(units), 1 / len(units)), resamples)
    low, high = np.nanpercentile(statistic(times_drawn), _PERCENTILES, axis=0)
    return low, high
