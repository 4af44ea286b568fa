"""Real traces, changed to show what the training has too little of. They are simulated, and never scored."""

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.limits import SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.core.readings import Readings

_DAY_STARTS_MIN = 240  # when the least is happening
_GRID_MIN = np.arange(0, DAY_MIN + 1, 5.0)
_NEARLY_FULL = 0.9
_REPEATED_SHARES = (0.2, 0.8)  # of the variance
_DRIFTS_EVERY_MIN = 300
_LATENESS_SDS_MIN = (8, 35)
_SIZE_SD = 0.3

_LEVEL_SDS = (0.03, 0.25)  # of its logarithm, as for the swings
_LEVEL_DRIFTS_EVERY_MIN = (400, 3_000)
_SWING_SDS = (0, 0.5)
_SWING_DRIFTS_EVERY_MIN = (720, 4_000)
_SWINGS_KEPT = (0.4, 1)
_CALM_MGDL = (100, 110)
_FAILING_SHARE = 0.4
_FAILURE_DEPTHS = (0.2, 1.3)
_FAILURE_ONSETS_MIN = (30, 600)
_FAILURE_LENGTHS_MIN = (400, 2_000)


def with_fixed_hours(trace: Readings, rng: np.random.Generator) -> Array:
    """The trace's glucose mixed with one of its own days, which comes back daily, a little off in time and size."""
    minutes = trace.elapsed_min - _DAY_STARTS_MIN
    late_min = _drift(minutes, rng.uniform(*_LATENESS_SDS_MIN), _DRIFTS_EVERY_MIN, rng)
    size = 1 + _drift(minutes, _SIZE_SD, _DRIFTS_EVERY_MIN, rng)
    shape = _shape_of_a_day(minutes, trace.mgdl, rng)
    repeated = size * np.interp((minutes - late_min) % DAY_MIN, _GRID_MIN, shape)
    share = rng.uniform(*_REPEATED_SHARES)
    mean = trace.mgdl.mean()
    return _as_read(mean + np.sqrt(1 - share) * (trace.mgdl - mean) + np.sqrt(share) * repeated)


def with_drifting_level(trace: Readings, rng: np.random.Generator) -> Array:
    """The trace's glucose with a level and swings that change over days, and sometimes with a failing sensor."""
    minutes = trace.elapsed_min
    mean = trace.mgdl.mean()
    log_swing = _drift(minutes, rng.uniform(*_SWING_SDS), rng.uniform(*_SWING_DRIFTS_EVERY_MIN), rng)
    log_level = _drift(minutes, rng.uniform(*_LEVEL_SDS), rng.uniform(*_LEVEL_DRIFTS_EVERY_MIN), rng)
    if rng.random() < _FAILING_SHARE:
        log_level -= _failure(minutes, rng)
    new_mean = rng.uniform(_CALM_MGDL[0], max(mean, _CALM_MGDL[1]))
    swing = rng.uniform(*_SWINGS_KEPT) * np.exp(log_swing)
    level = new_mean * np.exp(log_level)
    return _as_read(level * (trace.mgdl / mean) ** swing)


def _failure(minutes: Array, rng: np.random.Generator) -> Array:
    """How far the level's logarithm has sunk. It sinks gradually, and is back at once with the next sensor."""
    since_start_min = minutes - rng.uniform(minutes[0], minutes[-1])
    progress = np.clip(since_start_min / rng.uniform(*_FAILURE_ONSETS_MIN), 0, 1)
    depth = rng.uniform(*_FAILURE_DEPTHS)
    is_replaced = since_start_min >= rng.uniform(*_FAILURE_LENGTHS_MIN)
    return np.where(is_replaced, 0, depth * progress)


def _drift(minutes: Array, sd: float, every_min: float, rng: np.random.Generator) -> Array:
    knots_min = np.arange(minutes[0] - rng.uniform(0, every_min), minutes[-1] + every_min, every_min)
    return np.interp(minutes, knots_min, rng.normal(0, sd, len(knots_min)))


def _as_read(mgdl: Array) -> Array:
    return np.round(np.clip(mgdl, SENSOR_FLOOR, SENSOR_CEILING))


def _shape_of_a_day(minutes: Array, mgdl: Array, rng: np.random.Generator) -> Array:
    """Of one of the fullest, tilted to end where it begins, and with a mean of zero."""
    days, counts = np.unique(minutes // DAY_MIN, return_counts=True)
    day = rng.choice(days[counts >= _NEARLY_FULL * counts.max()])
    shape = np.interp(day * DAY_MIN + _GRID_MIN, minutes, mgdl)
    shape -= np.linspace(shape[0], shape[-1], len(shape))
    return shape - shape.mean()
