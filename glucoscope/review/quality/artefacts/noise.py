"""A stretch that zigzags."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glucoscope.core.arrays import Array, cover, running_total, runs
from glucoscope.core.readings import Readings
from glucoscope.review.quality.stretches import Stretches, bends, slowness

NOISE_READINGS = 11
NOISE_MGDL = 9
NOISE_TIMES_USUAL = 3
# Sensors often zigzag and then drop out, so less evidence will do just before a gap.
FAILING_NOISE_MGDL = 7
FAILING_MIN = 120

_DROPOUT_MIN = 45


def find_noise(trace: Readings) -> Stretches:
    """The median bend is several times this sensor's usual one, which one spike cannot do.

    The evidence is the mean bend.
    """
    bend = bends(trace)
    roughness = np.abs(bend) / slowness(trace)
    if len(trace) < NOISE_READINGS or not roughness.any():
        return Stretches.none()

    median_roughness = _window_medians(roughness)
    windows = len(median_roughness)
    least_for_anyone = np.where(_is_before_a_dropout(trace)[:windows], FAILING_NOISE_MGDL, NOISE_MGDL)
    least_for_this_sensor = NOISE_TIMES_USUAL * np.median(roughness[roughness > 0])
    is_rough = median_roughness >= np.maximum(least_for_anyone, least_for_this_sensor)
    is_unbroken = trace.segment[:windows] == trace.segment[-windows:]
    noisy_windows = np.flatnonzero(is_rough & is_unbroken & _zigzags(bend))

    is_noisy = cover(len(trace), noisy_windows, noisy_windows + NOISE_READINGS)
    starts, stops = runs(is_noisy, trace.segment)
    total_bend = running_total(np.abs(bend))
    return Stretches(starts, stops - 1, (total_bend[stops] - total_bend[starts]) / (stops - starts))


def _window_medians(values: Array) -> Array:
    middle = NOISE_READINGS // 2
    windows = sliding_window_view(values.astype(np.float32), NOISE_READINGS)
    return np.partition(windows, middle, axis=1)[:, middle]


def _zigzags(bend: Array) -> Array:
    """For each window, whether the bend changes its sign at every other step or more often."""
    steps = NOISE_READINGS - 1
    turns = running_total(bend[1:] * bend[:-1] < 0)
    return turns[steps:] - turns[:-steps] >= steps // 2


def _is_before_a_dropout(trace: Readings) -> Array:
    minutes = trace.elapsed_min
    dropouts = np.append(minutes[:-1][np.diff(minutes) >= _DROPOUT_MIN], np.inf)
    next_dropout = dropouts[np.searchsorted(dropouts, minutes)]
    return next_dropout - minutes <= FAILING_MIN
