"""80% and 95% bands for any model, from its own past errors only (online conformal prediction).

Errors are divided by the model's scale. Their recent quantiles give the band's shape, and a factor that grows with
each miss and shrinks with each hit pulls the share inside towards the promised one. Each situation has a further
factor of its own, so that a band cannot make up at night for what it misses after meals.
"""

from dataclasses import dataclass

import numpy as np

from glucoscope.backtest.calibration.situations import Situation, situations
from glucoscope.backtest.split import SensorSplit, Split
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.readings import SAME_MOMENT_MIN

LEVELS = (80, 95)
WINDOW_DAYS = 14
# Errors minutes apart are nearly one error, so a sensor's are counted by the hours in which there are any.
FEWEST_HOURS = 24
FEWEST_FINGERSTICKS = 20
QUANTILES = (0.1, 0.9, 0.025, 0.975)  # the low and the high edge of each level

_MISS_RATES = 1 - np.array(LEVELS)[:, None] / 100
_STEP_A_MINUTE = np.array([[0.0016], [0.003]])  # how far one minute of misses moves the log of each level's width
_STEP_A_FINGERSTICK = np.array([[0.03], [0.06]])
# Rare situations give few outcomes to learn from, so each counts for more.
_SITUATION_STEPS = {Situation.NIGHT: 1, Situation.AFTER_MEAL: 1, Situation.LOW: 3, Situation.VERY_HIGH: 1.5}
_WIDEST = np.log(4)
_UPDATE_EVERY_MIN = 120
_WINDOW_FINGERSTICKS = 200
_ENOUGH_ERRORS = 50  # with fewer, the shape is taken anew at every update


@dataclass(frozen=True)
class _Update:
    """Origins that get the same bands. All are places among the task's origins."""

    origins: slice
    arrived: slice  # the recent origins whose outcomes had all arrived by the first of them
    reshapes: bool  # whether their quantiles are taken anew


def band_offsets(split: Split, errors: Array, scale: Array) -> Array:
    """Distances from the forecast, as (low80, high80, low95, high95) × tested origins × horizons.

    `errors` is outcome minus forecast for all of the task's origins. Each is used only once its outcome has arrived.
    Until there are enough to calibrate a band, its edges are NaN.
    """
    scores = errors / scale
    updates, step = _schedule(split)
    edges = np.full((len(QUANTILES), *scores.shape), np.nan, np.float32)
    membership, group_steps = _groups(split)
    log_width = np.zeros((len(LEVELS), len(group_steps), scores.shape[1]))
    judged = split.warm_up
    elapsed_min = split.task.elapsed_min
    errors_in_shape = 0
    awaits_band = False
    for update in updates:
        if update.arrived.stop > judged:
            fresh = slice(judged, update.arrived.stop)
            excess = membership[fresh].T @ _excess_misses(scores[fresh], edges[:, fresh])
            log_width += step[:, None] * group_steps[:, None] * excess
            log_width = np.clip(log_width, -_WIDEST, _WIDEST)
            judged = fresh.stop
        if update.reshapes or errors_in_shape < _ENOUGH_ERRORS or awaits_band:
            shape = _shape(split, scores[update.arrived], elapsed_min[update.arrived])
            errors_by_horizon = np.isfinite(scores[update.arrived]).sum(axis=0)
            errors_in_shape = errors_by_horizon.max()
            awaits_band = bool(np.isnan(shape[0, errors_by_horizon > 0]).any())
        edges[:, update.origins] = _widened(shape[:, None], np.exp(membership[update.origins] @ log_width))
    offsets = (edges * scale)[:, split.warm_up :]
    # A band always holds its own forecast.
    offsets[0::2] = np.minimum(offsets[0::2], 0)
    offsets[1::2] = np.maximum(offsets[1::2], 0)
    return offsets


def arrived_by(split: SensorSplit, places: Array) -> Array:
    """For each of these places among the task's origins, how many origins have had all their outcomes by then."""
    minutes = split.task.elapsed_min
    return np.searchsorted(minutes, minutes[places] - split.horizons_min[-1] - SAME_MOMENT_MIN - 0.01)


def tested_blocks(split: SensorSplit, length_min: int) -> list[slice]:
    """The tested places among the task's origins, cut at every multiple of so many minutes."""
    minutes = split.task.elapsed_min
    block = minutes[split.warm_up :] // length_min
    starts = split.warm_up + np.flatnonzero(np.diff(block, prepend=-1))
    return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], len(minutes)], strict=True)]


def _schedule(split: Split) -> tuple[list[_Update], Array]:
    """The updates, and how far one miss moves the width."""
    if isinstance(split, SensorSplit):
        return _sensor_updates(split), _STEP_A_MINUTE * split.interval_min
    places = range(split.warm_up, len(split.task.origins))
    updates = [
        _Update(slice(place, place + 1), slice(max(place - _WINDOW_FINGERSTICKS, 0), place), reshapes=True)
        for place in places
    ]
    return updates, _STEP_A_FINGERSTICK


def _groups(split: Split) -> tuple[Array, Array]:
    """1 where an origin is in a group that has a factor, as origins × groups; and how fast each factor moves.

    The first group holds every origin. A log has too few readings for any other.
    """
    inside = situations(split.task) if isinstance(split, SensorSplit) else {}
    membership = np.column_stack([np.ones(len(split.task.origins)), *inside.values()])
    return membership, np.array([1, *(_SITUATION_STEPS[situation] for situation in inside)])


def _sensor_updates(split: SensorSplit) -> list[_Update]:
    blocks = tested_blocks(split, _UPDATE_EVERY_MIN)
    starts = np.array([block.start for block in blocks])
    starts_a_day = np.diff(split.task.elapsed_min[starts] // DAY_MIN, prepend=-1) > 0
    window = WINDOW_DAYS * DAY_MIN // split.interval_min
    return [
        _Update(block, slice(max(arrived - window, 0), arrived), reshapes)
        for block, arrived, reshapes in zip(blocks, arrived_by(split, starts), starts_a_day, strict=True)
    ]


def _excess_misses(scores: Array, edges: Array) -> Array:
    """1 for a miss, less the promised share of misses, as levels × origins × horizons. 0 where unknown."""
    outside = (scores < edges[0::2]) | (scores > edges[1::2])
    return outside - _MISS_RATES[:, None] * np.isfinite(scores + edges[0])


def can_calibrate(split: Split, elapsed_min: Array) -> bool:
    """Whether errors at these times, in order, are enough for a band."""
    if isinstance(split, SensorSplit):
        return bool(1 + np.count_nonzero(np.diff(np.floor(elapsed_min / 60))) >= FEWEST_HOURS)
    return len(elapsed_min) >= FEWEST_FINGERSTICKS


def _shape(split: Split, scores: Array, elapsed_min: Array) -> Array:
    """The quantiles of the scores, as edges × horizons. NaN where they are too few."""
    shape = np.full((len(QUANTILES), scores.shape[1]), np.nan)
    for column, at_horizon in enumerate(scores.T):
        is_known = np.isfinite(at_horizon)
        if can_calibrate(split, elapsed_min[is_known]):
            ordered = np.sort(at_horizon[is_known])  # which halves the time that the quantiles take
            shape[:, column] = np.quantile(ordered, QUANTILES, method="weibull")
    return shape


def _widened(shape: Array, factor: Array) -> Array:
    """Each band stretched about its middle. The 95% band always holds the 80% one."""
    middle = (shape[1::2] + shape[0::2]) / 2
    half = (shape[1::2] - shape[0::2]) / 2 * factor
    lows = middle - half
    highs = middle + half
    return np.array([lows[0], highs[0], lows.min(axis=0), highs.max(axis=0)])
