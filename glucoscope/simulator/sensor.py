"""What a sensor shows of the blood's glucose: late, noisy, with gaps and with artefacts."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.limits import SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.simulator.habits import DAY_STEPS, HOUR_STEPS, wander

LONGEST_WARM_UP_STEPS = 70

_FIRST_CHANGE_STEP = 6 * DAY_STEPS + 200
_WEAR_DAYS = 10
_SHORTEST_WARM_UP_STEPS = 26
_SETTLING_STEPS = 130
_FAILING_STEPS = 18
_ROOM_STEPS = 30  # no artefact starts this near to the end
_DAYS_PER_DROPOUT = 8
_DAYS_PER_STUCK_RUN = 12
_DAYS_PER_SPIKE = 4
_DAYS_PER_COMPRESSION = 3
_COMPRESSION_SHAPE = np.array([0.5, 0.95, 1, 1, 1, 1, 0.9, 0.4])


def change_steps(size: int) -> range:
    return range(_FIRST_CHANGE_STEP, size - DAY_STEPS, _WEAR_DAYS * DAY_STEPS)


def sense(blood_mgdl: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """What is shown at each step, and whether anything is."""
    size = len(blood_mgdl)
    days = size // DAY_STEPS
    lagging_mgdl = np.r_[blood_mgdl[0], blood_mgdl[:-1]]
    shown = lagging_mgdl * (1 + wander(size, rng, memory=0.99, sd=0.05))
    noise, worn = _noise_and_warm_ups(size, rng)
    shown += noise
    last_start = max(1, size - _ROOM_STEPS)
    for start in rng.integers(0, last_start, days // _DAYS_PER_DROPOUT):
        worn[start : start + rng.integers(5, 14)] = False
    for start in rng.integers(0, last_start, days // _DAYS_PER_STUCK_RUN):
        shown[start : start + rng.integers(11, 22)] = shown[start]
    spikes = rng.integers(0, size, days // _DAYS_PER_SPIKE)
    shown[spikes] += rng.choice([-1, 1], len(spikes)) * rng.uniform(25, 55, len(spikes))
    _add_compression_lows(shown, rng)
    return shown.clip(SENSOR_FLOOR, SENSOR_CEILING), worn


def _noise_and_warm_ups(size: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """A new sensor is silent and then noisy, and an old one often fails just before it is changed."""
    noise = wander(size, rng, memory=0.55, sd=2.2)
    worn = np.ones(size, bool)
    for change in change_steps(size):
        ready = change + int(rng.integers(_SHORTEST_WARM_UP_STEPS, LONGEST_WARM_UP_STEPS))
        worn[change:ready] = False
        noise[ready : ready + _SETTLING_STEPS] *= np.linspace(2.2, 1, _SETTLING_STEPS)
        failing_noise = rng.normal(0, 17, _FAILING_STEPS)
        if rng.random() < 0.6:
            noise[change - _FAILING_STEPS : change] += failing_noise
    return noise, worn


def _add_compression_lows(shown: Array, rng: np.random.Generator) -> None:
    """Lying on the sensor, between one and five in the morning."""
    days = len(shown) // DAY_STEPS
    nights = rng.integers(0, days, days // _DAYS_PER_COMPRESSION)
    starts = nights * DAY_STEPS + rng.integers(HOUR_STEPS, 5 * HOUR_STEPS, len(nights))
    for start in starts:
        if 95 < shown[start] < 150:
            depth_mgdl = shown[start] - rng.uniform(48, 60)
            shown[start : start + len(_COMPRESSION_SHAPE)] -= depth_mgdl * _COMPRESSION_SHAPE
