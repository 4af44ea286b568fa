"""80% and 95% bands for any model, from its own past errors only (online conformal prediction).

Errors are divided by the model's scale. Their recent quantiles give the band's shape, and a factor that grows with
each miss and shrinks with each hit pulls the share inside towards the promised one.
"""

import numpy as np

from glucoscope.forecast.task import Task
from glucoscope.model.arrays import DAY_MIN, Array
from glucoscope.model.readings import SAME_MOMENT_MIN

LEVELS = (80, 95)

_MISS_RATES = 1 - np.array(LEVELS)[:, None] / 100
_QUANTILES = [0.1, 0.9, 0.025, 0.975]
_STEP_PER_MIN = np.array([[0.0016], [0.003]])  # how far one minute of misses moves the log of the width
_STEP_PER_FINGERSTICK = np.array([[0.03], [0.06]])
_WIDEST = np.log(4)
_UPDATE_MIN = 120
_WINDOW_MIN, _WINDOW_FINGERSTICKS = 14 * DAY_MIN, 200
_FEWEST_ERRORS = 5
_UNKNOWN_SPREAD_MGDL = np.array([-40, 40, -80, 80])


def band_offsets(task: Task, errors: Array, scale: Array) -> Array:
    """Distances from the forecast, as (low80, high80, low95, high95) × test origins × horizons.

    `errors` is outcome minus forecast for all of the task's origins. Each is used only once its outcome has arrived.
    """
    scores = errors / scale
    starts, known, oldest, reshaped = _updates(task)
    step = _STEP_PER_FINGERSTICK if task.is_log else _STEP_PER_MIN * task.interval_min
    offsets = np.full((4, *scores.shape), np.nan, np.float32)
    log_width, counted = np.zeros((len(LEVELS), scores.shape[1])), task.first_test
    for start, stop, upto, since, reshape in zip(
        starts, [*starts[1:], len(scores)], known, oldest, reshaped, strict=True
    ):
        if upto > counted:
            fresh, promised = scores[counted:upto], offsets[:, counted:upto]
            misses = ((fresh < promised[0::2]) | (fresh > promised[1::2])).sum(axis=1)
            log_width = np.clip(
                log_width + step * (misses - _MISS_RATES * np.isfinite(fresh).sum(axis=0)), -_WIDEST, _WIDEST
            )
            counted = upto
        if reshape:
            shape = _shape(scores[since:upto], scale[start]).reshape(len(LEVELS), 2, -1)
            middle, half = shape.mean(axis=1), np.diff(shape, axis=1)[:, 0] / 2
        lows, highs = middle - half * np.exp(log_width), middle + half * np.exp(log_width)
        edges = [lows[0], highs[0], lows.min(axis=0), highs.max(axis=0)]
        offsets[:, start:stop] = np.array(edges)[:, None]
    return (offsets * scale)[:, task.first_test :]


def _updates(task: Task) -> tuple[Array, Array, Array, Array]:
    """Where the bands are updated; and for each, the range of errors known by then and whether to re-sort them."""
    if task.is_log:
        starts = np.arange(task.first_test, len(task.origins))
        return starts, starts, np.maximum(starts - _WINDOW_FINGERSTICKS, 0), np.ones(len(starts), bool)
    minutes = task.readings.elapsed_min[task.origins]
    starts = task.first_test + np.flatnonzero(np.diff(minutes[task.first_test :] // _UPDATE_MIN, prepend=-1))
    known = np.searchsorted(minutes, minutes[starts] - task.horizons_min[-1] - SAME_MOMENT_MIN - 0.01)
    oldest = np.maximum(known - _WINDOW_MIN // task.interval_min, 0)
    return starts, known, oldest, np.diff(minutes[starts] // DAY_MIN, prepend=-1) > 0


def _shape(scores: Array, scale: Array) -> Array:
    columns = [column[np.isfinite(column)] for column in scores.T]
    return np.column_stack(
        [
            np.quantile(column, _QUANTILES, method="weibull")
            if len(column) >= _FEWEST_ERRORS
            else _UNKNOWN_SPREAD_MGDL / size
            for column, size in zip(columns, scale, strict=True)
        ]
    )
