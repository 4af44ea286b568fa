"""The glucose-specific RMSE (Del Favero, Facchinetti and Cobelli 2012, IEEE Trans Biomed Eng 59:1281)."""

import numpy as np

from glucoscope.core.arrays import Array

# The paper's alpha, T, beta and gamma: the extra weight; the real value at which it starts; how much further it is
# whole; and the size of error from which it is whole. All but the weights are in mg/dL.
_LOW_WEIGHT, _LOW_FROM, _LOW_WIDTH, _OVER_WIDTH = 1.5, 85, 30, 10
_HIGH_WEIGHT, _HIGH_FROM, _HIGH_WIDTH, _UNDER_WIDTH = 1.0, 155, 100, 20


def glucose_rmse(real: Array, forecast: Array) -> float:
    """A squared error counts up to 2.5 times where a low is forecast too high, and twice where a high is too low."""
    errors = forecast - real
    missed_low = _smooth_step((_LOW_FROM - real) / _LOW_WIDTH) * _smooth_step(errors / _OVER_WIDTH)
    missed_high = _smooth_step((real - _HIGH_FROM) / _HIGH_WIDTH) * _smooth_step(-errors / _UNDER_WIDTH)
    penalty = 1 + _LOW_WEIGHT * missed_low + _HIGH_WEIGHT * missed_high
    return float(np.sqrt(np.mean(penalty * errors**2)))


def _smooth_step(share: Array) -> Array:
    """From 0 to 1 as the share goes from 0 to 1, along two quartics that meet halfway."""
    centred = 2 * np.clip(share, 0, 1) - 1
    return 0.5 + centred + centred * centred * centred * (np.abs(centred) / 2 - 1)
