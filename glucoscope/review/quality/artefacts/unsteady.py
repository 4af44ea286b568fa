"""What the four shapes miss: a reading that strays from its surroundings while the trace is rough."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, runs
from glucoscope.core.limits import LOW
from glucoscope.core.readings import Readings
from glucoscope.review.quality.stretches import Stretches, bends, slowness

USUAL_UNSTEADY_PERCENT = 1.0
MOST_UNSTEADY_PERCENT = 5.0
ROUGH_MIN = 60
SURROUNDINGS_MIN = 120

_RISE_WEIGHT = 0.5  # a sensor errs more often by dipping, and a meal's real peak also strays upwards
_LEAST_DISTANCE_MGDL = 8  # so that roughness counts for something at the median too
_LEAST_SCORE = 110  # at the usual percentage; a calm trace gets no flag just for having a worst hour


def find_unsteady(trace: Readings, is_explained: Array, most_percent: float) -> Stretches:
    """The readings with the highest product of roughness and distance from the median around them.

    A low is never unsteady: real ones also stray from their surroundings, and must not be hidden on such evidence.
    The evidence is the largest distance, with its sign.
    """
    most = int(len(trace) * most_percent / 100)
    if not most:
        return Stretches.none()
    roughness = _around(np.abs(bends(trace)) / slowness(trace), trace, ROUGH_MIN).mean().to_numpy()
    distance = trace.mgdl - _around(trace.mgdl, trace, SURROUNDINGS_MIN).median().to_numpy()
    weighted_distance = np.where(distance < 0, -distance, _RISE_WEIGHT * distance)
    score = roughness * (_LEAST_DISTANCE_MGDL + weighted_distance)
    score[is_explained | (trace.mgdl < LOW)] = 0

    first_score_left_out = np.partition(score, -most - 1)[-most - 1]
    least_score = _LEAST_SCORE * np.sqrt(USUAL_UNSTEADY_PERCENT / most_percent)
    starts, stops = runs(score > max(first_score_left_out, least_score), trace.segment)
    pieces = (distance[start:stop] for start, stop in zip(starts, stops, strict=True))
    return Stretches(starts, stops - 1, np.array([max(piece, key=abs) for piece in pieces], float))


def _around(values: Array, trace: Readings, minutes: int) -> pd.api.typing.Rolling:
    """A window of time, which no gap stretches. It is a minute wider, since a sensor's times wobble."""
    elapsed = pd.to_timedelta((60 * trace.elapsed_min).round().astype("timedelta64[s]"))
    return pd.Series(values, elapsed).rolling(pd.Timedelta(minutes=minutes + 1), center=True)
