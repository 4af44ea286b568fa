"""What every model is asked, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.model.arrays import DAY_MIN, Array, running_total
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.limits import LOW
from glucoscope.model.readings import SAME_MOMENT_MIN, Readings
from glucoscope.model.record import Record

HORIZONS_MIN = np.array([5, 15, 30, 45, 60, 90, 120])

_FEWEST_TRAINING = 12
_MOST_TRAINING = 30_000  # the latest; about 100 days at five minutes
_WARM_UP_MIN = 4 * DAY_MIN
_WARM_UP_FINGERSTICKS = 30


@dataclass(frozen=True)
class Task:
    """Forecast from each of `origins`, fitting only on the readings before `split`.

    Sensor data are forecast at fixed horizons. A fingerstick log has one horizon: its next reading.
    """

    record: Record
    split: int
    report: Callable[[float], None] = field(default=lambda share: None, compare=False)

    @classmethod
    def of(cls, record: Record, test_from: pd.Timestamp | None = None) -> "Task":
        readings = record.glucose
        split = len(readings) * 2 // 3
        if test_from is not None:
            split = int(np.argmax(np.r_[readings.time >= test_from.to_datetime64(), True]))
        if split < _FEWEST_TRAINING:
            raise TooLittleDataError(
                f"Forecasts need {_FEWEST_TRAINING} readings to learn from, and there are {split}."
            )
        if split >= len(readings):
            raise TooLittleDataError("No reading is left to test on: the test part starts after the last one.")
        return cls(record, split)

    @property
    def readings(self) -> Readings:
        return self.record.glucose

    @property
    def is_log(self) -> bool:
        return self.record.is_log

    @cached_property
    def interval_min(self) -> int:
        return self.readings.take(slice(self.split)).interval_min

    @cached_property
    def horizons_min(self) -> Array:
        """A 15-minute sensor has no reading 5 minutes on to be scored against."""
        return np.array([0]) if self.is_log else HORIZONS_MIN[self.interval_min <= HORIZONS_MIN]

    @cached_property
    def origins(self) -> Array:
        """The test moments, after a warm-up from the training part whose errors start the bands."""
        if self.is_log:
            return np.arange(max(self.split // 2, self.split - 1 - _WARM_UP_FINGERSTICKS), len(self.readings) - 1)
        warm_up = round(_WARM_UP_MIN / self.interval_min)
        return np.arange(max(0, self.split - warm_up), len(self.readings))

    @property
    def first_test(self) -> int:
        """The place in `origins` of the first forecast that is reported."""
        return self.split - self.is_log - int(self.origins[0])

    @property
    def tested(self) -> Array:
        return self.origins[self.first_test :]

    @cached_property
    def tested_outcomes(self) -> Array:
        """For scoring; no model may look."""
        return outcomes(self.readings, self.tested, self.horizons_min)

    @cached_property
    def training(self) -> Array:
        """The readings to fit on. One-minute data are thinned, since their neighbours say the same."""
        return np.arange(self.split - 1, -1, -max(1, 5 // self.interval_min))[:_MOST_TRAINING][::-1]

    @cached_property
    def training_outcomes(self) -> Array:
        """What followed each training reading, as far as the training part shows."""
        return outcomes(self.readings.take(slice(self.split)), self.training, self.horizons_min)

    @cached_property
    def tested_time(self) -> Array:
        return self.readings.time[self.tested[0] : self.tested[-1] + 1]

    @property
    def now(self) -> Array:
        """The reading at each origin, as a column."""
        return self.readings.mgdl[self.origins, None]

    def at_every_horizon(self, mgdl: Array) -> Array:
        return np.repeat(mgdl.reshape(-1, 1), len(self.horizons_min), axis=1)

    def require(self, examples: int) -> None:
        found = int(np.isfinite(self.training_outcomes).sum(axis=0).min())
        if found < examples:
            raise TooLittleDataError(f"It needs {examples} examples at each horizon to learn from, and has {found}.")

    def ahead_min(self, origins: Array) -> Array:
        """How far ahead each forecast is, as origins × horizons."""
        if self.is_log:
            return (self.readings.elapsed_min[origins + 1] - self.readings.elapsed_min[origins])[:, None]
        return np.broadcast_to(self.horizons_min, (len(origins), len(self.horizons_min)))


@dataclass(frozen=True)
class Forecast:
    """Arrays are origins × horizons."""

    mgdl: Array
    scale: Array | None = None  # the expected size of the error, up to a factor that the bands learn
    p_low: Array | None = None
    parts: dict[str, Array] = field(default_factory=dict)  # in mg/dL; they add up to the forecast change
    curves: dict[str, tuple[Array, Array]] = field(default_factory=dict)  # components to plot, as x and y
    note: str = ""


@dataclass(frozen=True)
class Model:
    name: str
    label: str
    about: str
    forecast: Callable[[Task], Forecast]
    for_sensors: bool = True
    for_logs: bool = False

    def suits(self, record: Record) -> bool:
        return self.for_logs if record.is_log else self.for_sensors


def outcomes(readings: Readings, origins: Array, horizons_min: Array) -> Array:
    """The real reading at each horizon, or NaN. A horizon of 0 means the next reading."""
    if horizons_min[0] == 0:
        return np.r_[readings.mgdl, np.nan][origins + 1][:, None]
    return readings.mgdl_at(readings.elapsed_min[origins, None] + horizons_min)


def went_low(readings: Readings, origins: Array, horizons_min: Array) -> Array:
    """Whether any reading after the origin, up to the horizon, is under 70."""
    lows = running_total(readings.mgdl < LOW)
    until = np.searchsorted(
        readings.elapsed_min, readings.elapsed_min[origins, None] + horizons_min + SAME_MOMENT_MIN, "right"
    )
    return lows[until] > lows[origins + 1, None]
