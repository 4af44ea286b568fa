"""What every model is asked, and what it may learn from."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from glucoscope.backtest.reasons import Reason
from glucoscope.core.arrays import Array, running_total
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import LOW, SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.core.readings import SAME_MOMENT_MIN, FingerstickLog, Readings, SensorTrace
from glucoscope.core.record import Record

HORIZONS_MIN = np.array([5, 15, 30, 45, 60, 90, 120])
METER_RANGE_MGDL = (20, 600)


@dataclass(frozen=True)
class Task(ABC):
    """Forecast from each of these readings, using no row of the record that comes after it."""

    record: Record
    origins: Array  # places among `readings`

    @property
    @abstractmethod
    def readings(self) -> Readings: ...

    @property
    @abstractmethod
    def ahead_min(self) -> Array:
        """How far ahead each forecast is, as origins × horizons."""

    @property
    @abstractmethod
    def possible_mgdl(self) -> tuple[float, float]:
        """The lowest and highest value that such a device reports."""

    @abstractmethod
    def outcomes_in(self, known: Readings) -> Array:
        """The real reading that each forecast is for; NaN where these first readings do not hold it."""

    @property
    def now(self) -> Array:
        """The reading at each origin, as a column."""
        return self.readings.mgdl[self.origins, None]

    @cached_property
    def time(self) -> Array:
        return self.readings.time[self.origins]

    @cached_property
    def elapsed_min(self) -> Array:
        return self.readings.elapsed_min[self.origins]

    @property
    def due(self) -> Array:
        """The time that each forecast is for, on the origin's clock."""
        return self.time[:, None] + (self.ahead_min * 60).astype("timedelta64[s]")

    def at_every_horizon(self, mgdl: Array) -> Array:
        return np.broadcast_to(mgdl.reshape(-1, 1), self.ahead_min.shape)

    def take(self, which: Array | slice) -> Self:
        return replace(self, origins=self.origins[which])


@dataclass(frozen=True)
class SensorTask(Task):
    """A sensor is forecast at fixed horizons."""

    horizons_min: Array

    @property
    def readings(self) -> SensorTrace:
        return self.record.sensor

    @property
    def ahead_min(self) -> Array:
        return np.broadcast_to(self.horizons_min, (len(self.origins), len(self.horizons_min)))

    @property
    def possible_mgdl(self) -> tuple[float, float]:
        return SENSOR_FLOOR - 1, SENSOR_CEILING + 100  # some sensors read to 500

    def outcomes_in(self, known: Readings) -> Array:
        return known.mgdl_at(self.elapsed_min[:, None] + self.horizons_min)

    def lows_in(self, known: Readings) -> Array:
        """Whether any of these first readings is low after each origin, up to each horizon."""
        lows = running_total(known.mgdl < LOW)
        until_min = self.elapsed_min[:, None] + self.horizons_min + SAME_MOMENT_MIN
        return lows[np.searchsorted(known.elapsed_min, until_min, "right")] > lows[self.origins + 1, None]


@dataclass(frozen=True)
class LogTask(Task):
    """A fingerstick log has one horizon: its next reading, whose time is taken as known."""

    @property
    def readings(self) -> FingerstickLog:
        return self.record.meter

    @property
    def ahead_min(self) -> Array:
        """NaN from the last reading of a training part, which does not hold the next."""
        return (np.r_[self.readings.elapsed_min, np.nan][self.origins + 1] - self.elapsed_min)[:, None]

    @property
    def possible_mgdl(self) -> tuple[float, float]:
        return METER_RANGE_MGDL

    def outcomes_in(self, known: Readings) -> Array:
        return np.r_[known.mgdl, np.nan][self.origins + 1, None]


@dataclass(frozen=True)
class Training:
    """A task from the training part, with its answers as far as that part shows them. Its record ends there too."""

    task: Task
    known: Readings  # all the readings of the training part

    @cached_property
    def outcomes(self) -> Array:
        return self.task.outcomes_in(self.known)

    @property
    def changes(self) -> Array:
        return self.outcomes - self.task.now

    def thinned(self, most: int) -> "Training":
        """Evenly, since neighbouring origins say much the same."""
        stride = math.ceil(len(self.task.origins) / most)
        return Training(self.task.take(slice(None, None, stride)), self.known)

    def require(self, examples: int) -> None:
        """So many known outcomes at every horizon."""
        fewest = int(np.isfinite(self.outcomes).sum(axis=0).min())
        if fewest < examples:
            raise Unavailable(Reason.TOO_FEW_EXAMPLES, needed=examples, examples=fewest)
