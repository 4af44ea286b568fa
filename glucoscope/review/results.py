"""Answers that a Review puts together from several analyses."""

from dataclasses import dataclass

import pandas as pd

from glucoscope.core.readings import Readings, SensorTrace
from glucoscope.review.glucose.daily import FULL_DAY_MIN
from glucoscope.review.glucose.ranges import Shares


@dataclass(frozen=True)
class DayReview:
    date: pd.Timestamp
    readings: Readings  # the sensor's or, on a day without any, the fingersticks
    shares: Shares | None

    @property
    def has_sensor(self) -> bool:
        return isinstance(self.readings, SensorTrace) and len(self.readings) > 0

    @property
    def is_partial(self) -> bool:
        """The sensor was worn, but too little for the day to count."""
        return self.has_sensor and bool(self.readings.weight_min.sum() < FULL_DAY_MIN)
