"""A part of every day, such as the night."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from glucoscope.core.arrays import DAY_MIN, MINUTE, Array, minute_of_day
from glucoscope.core.limits import NIGHT_ENDS_MIN
from glucoscope.core.period import Period
from glucoscope.core.readings import Readings

SomeReadings = TypeVar("SomeReadings", bound=Readings)


@dataclass(frozen=True)
class DayPart:
    """Minutes after local midnight, the end excluded. A start after the end wraps around midnight."""

    start_min: int
    end_min: int

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Its stretches within one date."""
        if self.start_min < self.end_min:
            return [(self.start_min, self.end_min)]
        return [(0, self.end_min), (self.start_min, DAY_MIN)]

    @property
    def length_min(self) -> int:
        return sum(end - start for start, end in self.spans)

    def holds(self, time: Array) -> Array:
        minute = minute_of_day(time)
        return np.any([(minute >= start) & (minute < end) for start, end in self.spans], axis=0)

    def select(self, readings: SomeReadings) -> SomeReadings:
        if self.length_min == DAY_MIN:
            return readings
        return readings.take(self.holds(readings.time))

    def minutes_in(self, period: Period) -> float:
        """How much of the period belongs to this part."""
        dates = period.edges.astype("datetime64[D]")
        start_min, end_min = (period.edges - dates) / MINUTE
        midnights = int((dates[1] - dates[0]).astype(int))
        return midnights * self.length_min + self._minutes_before(end_min) - self._minutes_before(start_min)

    def _minutes_before(self, minute: float) -> float:
        return float(sum(np.clip(minute, start, end) - start for start, end in self.spans))


WHOLE_DAY = DayPart(0, DAY_MIN)
NIGHT = DayPart(0, NIGHT_ENDS_MIN)
DAYTIME = DayPart(NIGHT_ENDS_MIN, DAY_MIN)
