"""Figures for each day, week or month."""

from enum import StrEnum

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.limits import ENOUGH_WEAR, STANDARD, Target
from glucoscope.core.readings import Readings, SensorTrace
from glucoscope.review.glucose.ranges import BELOW_RANGE, Band, Shares, band_of

FULL_DAY_MIN = ENOUGH_WEAR / 100 * DAY_MIN
BAND_COLUMNS = [f"band_{band.name.lower()}" for band in Band]
MONDAY = 0

_THURSDAY = 3  # where NumPy's weeks begin


class Step(StrEnum):
    """A length of the calendar."""

    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"

    @classmethod
    def shortest_for(cls, days: float, most_steps: int) -> "Step":
        return next((step for step in cls if days / step.about_days <= most_steps), cls.YEAR)

    @property
    def about_days(self) -> int:
        return _ABOUT_DAYS[self]

    def start_of(self, dates: Array, steps_on: int = 0, first_weekday: int = MONDAY) -> Array:
        """The first date of the week, month or so that holds each date, or of a later one."""
        shift = np.timedelta64(_THURSDAY - first_weekday if self is Step.WEEK else 0, "D")
        whole_steps = (dates + shift).astype(f"datetime64[{_NUMPY_UNITS[self]}]")
        return (whole_steps + np.array(steps_on, f"timedelta64[{_NUMPY_UNITS[self]}]")).astype("datetime64[D]") - shift


_ABOUT_DAYS = {Step.DAY: 1, Step.WEEK: 7, Step.MONTH: 30, Step.QUARTER: 91, Step.YEAR: 365}
_NUMPY_UNITS = {Step.DAY: "D", Step.WEEK: "W", Step.MONTH: "M", Step.QUARTER: "3M", Step.YEAR: "Y"}


def by_day(readings: Readings, target: Target = STANDARD) -> pd.DataFrame:
    return by_step(readings, Step.DAY, target)


def comparable_days(readings: Readings, target: Target = STANDARD) -> pd.DataFrame:
    """A sensor's days with enough wear, or all the days of a log."""
    days = by_day(readings, target)
    if isinstance(readings, SensorTrace):
        return days[days.weight >= FULL_DAY_MIN]
    return days


def by_step(readings: Readings, step: Step, target: Target = STANDARD, first_weekday: int = MONDAY) -> pd.DataFrame:
    """By first date: the weighted mean and SD, the percent `low`, `in_range` and in each band, and the `weight`."""
    starts, group = _groups(readings.day, step, first_weekday)
    cell = group * len(Band) + band_of(readings.mgdl, target)
    in_band = np.bincount(cell, readings.weight_min, len(starts) * len(Band)).reshape(-1, len(Band))
    weight = in_band.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        percents = 100 * in_band / weight[:, None]
        mean, sd = _mean_and_sd(readings, group, len(starts))
    columns = {
        "mean": mean,
        "sd": sd,
        "low": percents[:, list(BELOW_RANGE)].sum(axis=1),
        "in_range": percents[:, Band.IN_RANGE],
        "weight": weight,
        **dict(zip(BAND_COLUMNS, percents.T, strict=True)),
    }
    return pd.DataFrame(columns, index=pd.DatetimeIndex(starts))[weight > 0]


def shares_by_row(table: pd.DataFrame) -> list[Shares]:
    return [Shares(tuple(percents)) for percents in table[BAND_COLUMNS].to_numpy().tolist()]


def _groups(day: Array, step: Step, first_weekday: int) -> tuple[Array, Array]:
    """The first date of each group, and each reading's group. The calendar is worked out once a date."""
    if not len(day):
        return day, np.zeros(0, int)
    dates = np.arange(day.min(), day.max() + np.timedelta64(1, "D"))
    starts, group_of_date = np.unique(step.start_of(dates, first_weekday=first_weekday), return_inverse=True)
    return starts, group_of_date[(day - dates[0]).astype(int)]


def _mean_and_sd(readings: Readings, group: Array, groups: int) -> tuple[Array, Array]:
    has_value = np.isfinite(readings.mgdl)
    mgdl = np.where(has_value, readings.mgdl, 0)
    weights = np.where(has_value, readings.weight_min, 0)
    total = np.bincount(group, weights, groups)

    def mean_of(values: Array) -> Array:
        return np.bincount(group, weights * values, groups) / total

    mean = mean_of(mgdl)
    variance = np.maximum(mean_of(mgdl**2) - mean**2, 0)
    sample_correction = 1 - mean_of(weights) / total
    return mean, np.where(sample_correction > 1e-9, np.sqrt(variance / sample_correction), np.nan)
