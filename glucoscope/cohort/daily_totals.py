"""A person's time in each band, date by date. Any run of dates can be added up from it without their readings."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.limits import STANDARD, Target
from glucoscope.core.person import Person
from glucoscope.review.glucose.fingersticks import every_fingerstick
from glucoscope.review.glucose.ranges import Band, Shares, band_of
from glucoscope.review.quality.trace_checks import TWO_TRACES_SHARE, interleaved

# The columns after the five bands' minutes.
_READINGS, _MIXED, _FINGERSTICKS, _LOW_FINGERSTICKS = range(len(Band), len(Band) + 4)
_COLUMNS = _LOW_FINGERSTICKS + 1


@dataclass(frozen=True)
class Totals:
    shares: Shares | None  # None without sensor readings, and where two traces are mixed
    wear: float
    has_two_traces: bool
    fingersticks: int
    low_fingersticks: int


@dataclass(frozen=True)
class DailyTotals:
    """The bands are those of the person's own target."""

    target: Target
    dates: Array  # that have a reading, in order
    columns: Array  # a row for each date
    excluded_readings: int = 0

    @classmethod
    def empty(cls) -> "DailyTotals":
        return cls(STANDARD, np.zeros(0, "datetime64[D]"), np.zeros((0, _COLUMNS)))

    def totals(self, last_date: np.datetime64, days: int) -> Totals:
        stop = self.dates.searchsorted(last_date, "right")
        start = self.dates.searchsorted(last_date - np.timedelta64(days, "D"), "right")
        sums = self.columns[start:stop].sum(axis=0).tolist()
        band_minutes = sums[: len(Band)]
        minutes = sum(band_minutes)
        has_two_traces = sums[_MIXED] > TWO_TRACES_SHARE * sums[_READINGS]
        shares = None
        if minutes and not has_two_traces:
            shares = Shares(tuple(100 * in_band / minutes for in_band in band_minutes))
        wear = min(100.0, 100 * minutes / (days * DAY_MIN))
        return Totals(shares, wear, has_two_traces, int(sums[_FINGERSTICKS]), int(sums[_LOW_FINGERSTICKS]))

    def end_of_latest(self, date: np.datetime64, days: int) -> pd.Timestamp | None:
        """Where their latest days up to the date end. A fingerstick soon after the sensor's last day does not count."""
        stop = self.dates.searchsorted(date, "right")
        if not stop:
            return None
        start = self.dates.searchsorted(self.dates[stop - 1] - np.timedelta64(days, "D"), "right")
        worn = np.flatnonzero(self.columns[start:stop, _READINGS])
        return pd.Timestamp(self.dates[start + worn[-1] if len(worn) else stop - 1])

    def last_date_by(self, date: np.datetime64) -> pd.Timestamp | None:
        stop = self.dates.searchsorted(date, "right")
        return pd.Timestamp(self.dates[stop - 1]) if stop else None


def daily_totals(person: Person) -> DailyTotals:
    trace = person.record.sensor
    log = every_fingerstick(person.record, person.original.span)
    dates = np.union1d(trace.day, log.day)
    columns = np.zeros((len(dates), _COLUMNS))
    sensor_rows = np.searchsorted(dates, trace.day)
    np.add.at(columns, (sensor_rows, band_of(trace.mgdl, person.target)), trace.weight_min)
    np.add.at(columns[:, _READINGS], sensor_rows, 1)
    np.add.at(columns[:, _MIXED], sensor_rows, interleaved(trace))
    log_rows = np.searchsorted(dates, log.day)
    np.add.at(columns[:, _FINGERSTICKS], log_rows, 1)
    np.add.at(columns[:, _LOW_FINGERSTICKS], log_rows, log.mgdl < person.target.low)
    return DailyTotals(person.target, dates, columns, person.excluded_readings)
