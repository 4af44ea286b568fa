"""The part of one person's record that may be trained on, and variations of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from glucoscope.backtest.training.augmentation import with_drifting_level, with_fixed_hours
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.readings import Readings, SensorTrace
from glucoscope.core.record import Record

FEWEST_READINGS = 200
HELD_OUT_DAYS = 15

_SPARSE_INTERVAL_MIN = 15
_EXCERPT_MIN = 7 * DAY_MIN
_EXCERPTS = 3
_AUGMENTED_MIN = 10 * DAY_MIN
_AUGMENTED_STRETCHES = (2, 6)  # the fewest and the most


@dataclass(frozen=True)
class TrainingPart:
    """The first so many sensor readings of a record."""

    record: Record
    count: int

    @classmethod
    def whole(cls, record: Record) -> Self:
        return cls(record, len(record.sensor))

    @classmethod
    def before_test(cls, record: Record) -> Self:
        """None of the last third, which a backtest scores."""
        return cls(record, len(record.sensor) * 2 // 3)

    @classmethod
    def before_last_days(cls, record: Record) -> Self:
        """Nor any of the last days, on which a backtest can play a new user."""
        minutes = record.sensor.elapsed_min
        earlier = int((minutes < minutes.max(initial=0) - HELD_OUT_DAYS * DAY_MIN).sum())
        return cls(record, min(cls.before_test(record).count, earlier))

    @property
    def known(self) -> SensorTrace:
        return self.record.sensor.take(slice(self.count))

    def as_sparse_sensor(self) -> list["TrainingPart"]:
        """As a sensor would have seen it that reads every 15 minutes, unless it is one."""
        stride = _SPARSE_INTERVAL_MIN // self.known.interval_min
        if stride == 1:
            return []
        kept = np.ones(len(self.record.rows), bool)
        kept[self.known.row] = np.arange(self.count) % stride == 0
        return self._of_rows(kept)

    def as_new_users(self) -> list["TrainingPart"]:
        """Single weeks of a long record, each without its past."""
        minutes = self.known.elapsed_min
        if np.ptp(minutes) < _EXCERPTS * _EXCERPT_MIN:
            return []
        row_min = self.record.rows.elapsed_min.to_numpy()
        parts = []
        for start_min in np.linspace(minutes[0] + _EXCERPT_MIN, minutes[-1] - _EXCERPT_MIN, _EXCERPTS):
            parts += self._of_rows((row_min >= start_min) & (row_min < start_min + _EXCERPT_MIN))
        return parts

    def as_more_regular(self) -> list["TrainingPart"]:
        return self._augmented(with_fixed_hours)

    def as_drifting(self) -> list["TrainingPart"]:
        return self._augmented(with_drifting_level)

    def _augmented(self, augment: Callable[[Readings, np.random.Generator], Array]) -> list["TrainingPart"]:
        """Stretches of glucose alone. Every other one is as a 15-minute sensor would have seen it."""
        rng = np.random.default_rng(self.count)
        length = _AUGMENTED_MIN // self.known.interval_min
        strides = (1, _SPARSE_INTERVAL_MIN // self.known.interval_min)
        parts = []
        for number in range(np.clip(self.count // length, *_AUGMENTED_STRETCHES)):
            start = rng.integers(max(self.count - length, 1))
            stretch = self.known.take(slice(start, start + length, strides[number % 2]))
            rows = self.record.rows.take(stretch.row).assign(value=augment(stretch, rng))
            parts.append(TrainingPart.whole(Record(self.record.name, rows.reset_index(drop=True))))
        return parts

    def _of_rows(self, kept: Array) -> list["TrainingPart"]:
        rows = self.record.rows
        allowed = kept & (rows.elapsed_min <= self.known.elapsed_min[-1])
        part = TrainingPart.whole(Record(self.record.name, rows[allowed].reset_index(drop=True)))
        return [part] if part.count >= FEWEST_READINGS else []
