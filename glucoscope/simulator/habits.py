"""Who is simulated, and the five-minute steps in which they live."""

from dataclasses import dataclass

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.units import Unit

START = np.datetime64("2025-01-06T00:00:00")
STEP_MIN = 5
HOUR_STEPS = 60 // STEP_MIN
DAY_STEPS = DAY_MIN // STEP_MIN


@dataclass(frozen=True)
class Habits:
    name: str
    seed: int
    days: int = 90
    level_mgdl: float = 145  # where glucose settles without food
    interval_min: int = 5
    unit: Unit = Unit.MGDL
    pump: bool = False
    night_low_share: float = 0.08
    dawn_mgdl: float = 0
    weekend_mgdl: float = 0
    dinner_dose_share: float = 1.0
    last_fortnight_mgdl: float = 0
    does_sport: bool = False

    @property
    def time(self) -> Array:
        return START + np.arange(self.days * DAY_STEPS) * np.timedelta64(STEP_MIN * 60, "s")


def wander(size: int, rng: np.random.Generator, *, memory: float, sd: float) -> Array:
    """Noise of which each step keeps the share `memory` of the step before."""
    from scipy.signal import lfilter

    return lfilter([sd * np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=size))
