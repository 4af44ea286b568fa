"""One person's readings, cut into a training part and a test part."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.backtest.cutting import record_up_to
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.task import HORIZONS_MIN, LogTask, SensorTask, Task, Training
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.pickling import SharedByThreads
from glucoscope.core.readings import FingerstickLog, Readings, SensorTrace
from glucoscope.core.record import Record

FEWEST_TRAINING = 12
FEWEST_READINGS = FEWEST_TRAINING * 3 // 2
MOST_TRAINING = 30_000  # the latest; about 100 days at five minutes

_CLOSEST_TRAINING_MIN = 5  # one-minute readings are thinned, since their neighbours say the same
_WARM_UP_MIN = 4 * DAY_MIN
_WARM_UP_FINGERSTICKS = 30


@dataclass(frozen=True)
class Split(SharedByThreads, ABC):
    record: Record
    training_count: int  # how many readings come before the test part

    @property
    @abstractmethod
    def readings(self) -> Readings: ...

    @property
    @abstractmethod
    def horizons_min(self) -> tuple[int | None, ...]:
        """None stands for the next reading."""

    @property
    @abstractmethod
    def training(self) -> Training: ...

    @property
    @abstractmethod
    def task(self) -> Task:
        """The test origins, after a warm-up from the training part whose errors start the bands."""

    @property
    @abstractmethod
    def warm_up(self) -> int:
        """How many of the task's origins come before the first that is reported."""

    @cached_property
    def known(self) -> Readings:
        return self.readings.take(slice(self.training_count))

    def _training_record(self) -> Record:
        return record_up_to(self.record, self.readings, self.training_count - 1)

    @cached_property
    def tested(self) -> Task:
        return self.task.take(slice(self.warm_up, None))

    @cached_property
    def outcomes(self) -> Array:
        """Of the tested origins. For scoring: no model sees them."""
        return self.tested.outcomes_in(self.readings)

    @property
    def test_from(self) -> pd.Timestamp:
        return pd.Timestamp(self.readings.time[self.training_count])


@dataclass(frozen=True)
class SensorSplit(Split):
    @property
    def readings(self) -> SensorTrace:
        return self.record.sensor

    @property
    def interval_min(self) -> int:
        return self.known.interval_min

    @property
    def horizons_min(self) -> tuple[int, ...]:
        """A 15-minute sensor has no reading 5 minutes on to be scored against."""
        return tuple(int(horizon) for horizon in HORIZONS_MIN if horizon >= self.interval_min)

    @cached_property
    def training(self) -> Training:
        stride = max(1, _CLOSEST_TRAINING_MIN // self.interval_min)
        latest_first = np.arange(self.training_count - 1, -1, -stride)[:MOST_TRAINING]
        record = self._training_record()
        return Training(SensorTask(record, latest_first[::-1], np.array(self.horizons_min)), record.sensor)

    @cached_property
    def task(self) -> SensorTask:
        return self._task_at(np.arange(self.training_count - self.warm_up, len(self.readings)))

    @property
    def warm_up(self) -> int:
        return min(self.training_count, round(_WARM_UP_MIN / self.interval_min))

    @cached_property
    def lows(self) -> Array:
        """Whether a low followed each of the task's origins within each horizon. For scoring."""
        return self.task.lows_in(self.readings)

    def _task_at(self, origins: Array) -> SensorTask:
        return SensorTask(self.record, origins, np.array(self.horizons_min))


@dataclass(frozen=True)
class LogSplit(Split):
    """The first test reading is forecast from the last training one."""

    @property
    def readings(self) -> FingerstickLog:
        return self.record.meter

    @property
    def horizons_min(self) -> tuple[None]:
        return (None,)

    @cached_property
    def training(self) -> Training:
        record = self._training_record()
        return Training(LogTask(record, np.arange(self.training_count)), record.meter)

    @cached_property
    def task(self) -> LogTask:
        first_tested = self.training_count - 1
        return LogTask(self.record, np.arange(first_tested - self.warm_up, len(self.readings) - 1))

    @property
    def warm_up(self) -> int:
        return min(_WARM_UP_FINGERSTICKS, (self.training_count - 1) // 2)


def split_of(record: Record, kind: Kind, test_from: pd.Timestamp | None = None) -> Split:
    """The record's trace or its log, tested from that time on or else on its last third."""
    split_type = LogSplit if kind is Kind.METER else SensorSplit
    readings = split_type(record, 0).readings
    if not len(readings):
        raise Unavailable(Reason.NO_READINGS)
    if test_from is None:
        if len(readings) < FEWEST_READINGS:
            raise Unavailable(Reason.TOO_FEW_READINGS, needed=FEWEST_READINGS, readings=len(readings))
        return split_type(record, len(readings) * 2 // 3)
    tested = np.flatnonzero(readings.time >= test_from.to_datetime64())
    if not len(tested):
        raise Unavailable(Reason.NOTHING_TO_TEST)
    before = int(tested[0])
    if before < FEWEST_TRAINING:
        raise Unavailable(Reason.TOO_FEW_BEFORE_TEST, needed=FEWEST_TRAINING, before=before, readings=len(readings))
    return split_type(record, before)
