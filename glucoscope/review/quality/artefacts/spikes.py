"""One reading far off the curve through its neighbours."""

import numpy as np

from glucoscope.core.readings import Readings
from glucoscope.review.quality.stretches import Stretches, bends, slowness

SPIKE_MGDL = 15

_MOST_OVER_BEND = 1.15  # the neighbours may add only this much to a reading's own evidence


def find_spikes(trace: Readings) -> Stretches:
    """The neighbours bend the other way, as the trace jumps and returns. The evidence is the signed bend."""
    bend = bends(trace)
    before = np.roll(bend, 1)
    after = np.roll(bend, -1)
    is_largest = (np.abs(bend) >= np.abs(before)) & (np.abs(bend) > np.abs(after))
    is_opposed = (bend * before <= 0) & (bend * after <= 0)

    # Taking the neighbours' bends away leaves a true spike whole and cancels the rounded top of a real peak.
    sharpness = (2 * bend - before - after) / 3
    height = np.minimum(np.abs(sharpness), _MOST_OVER_BEND * np.abs(bend))
    is_high = height >= SPIKE_MGDL * slowness(trace)

    spikes = np.flatnonzero(is_largest & is_opposed & is_high)
    return Stretches(spikes, spikes, bend[spikes])
