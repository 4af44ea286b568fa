"""A pump's basal: as it ran, through the typical day, and where it stopped."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, MINUTE, Array, running_total, runs
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import DAY_TOTAL_KINDS
from glucoscope.core.limits import COMPLETE_DAY_SHARE
from glucoscope.core.period import DAY, Period
from glucoscope.core.pump.day_totals import day_edges_min
from glucoscope.core.record import Record
from glucoscope.review.reasons import Reason

_BIN_MIN = 30


@dataclass(frozen=True)
class BasalSteps:
    """Each holds from its start to its end on the local clock. Where the basal is not known, there is none."""

    start: Array
    end: Array
    rate: Array
    scheduled_rate: Array
    automated: Array
    suspended: Array


@dataclass(frozen=True)
class BasalProfile:
    """In U/h for each half hour, over the days on which it is known then."""

    minute: Array  # where each half hour starts
    mean: Array
    lower_quartile: Array
    upper_quartile: Array
    scheduled: Array
    days: int

    @property
    def lowest(self) -> int:
        return int(np.nanargmin(self.mean.round(3)))

    @property
    def highest(self) -> int:
        return int(np.nanargmax(self.mean.round(3)))


@dataclass(frozen=True)
class RatesBesideTotals:
    """For the days whose basal the pump gives as one total."""

    days: int
    stretches: pd.DataFrame  # start, end and units of each time that it also logged rates, as in manual mode


@dataclass(frozen=True)
class Suspensions:
    table: pd.DataFrame  # start, length_min inside the period, and by_pump
    basal_known_min: float

    def count(self, by_pump: bool) -> int:
        return int((self.table.by_pump == by_pump).sum())

    def minutes(self, by_pump: bool) -> float:
        return float(self.table.length_min[self.table.by_pump == by_pump].sum())

    @property
    def total_min(self) -> float:
        return float(self.table.length_min.sum())

    def minutes_a_day(self, by_pump: bool) -> float:
        """Of known basal."""
        return self.minutes(by_pump) / max(1, self.basal_known_min / DAY_MIN)


def basal_steps(record: Record, period: Period) -> BasalSteps:
    basal = record.basal
    clock = record.clock
    start_min, end_min = clock.elapsed_at(period.edges)
    edges_min = np.r_[start_min, basal.start_min, clock.changes_min, end_min]
    edges_min = np.unique(edges_min[(edges_min >= start_min) & (edges_min <= end_min)])
    middles_min = (edges_min[:-1] + edges_min[1:]) / 2
    is_known = np.isfinite(basal.rate_at(middles_min))
    middles_min = middles_min[is_known]

    # Placed by their middles, so that a step which starts at a clock change starts on the new clock.
    middles = clock.time_at(middles_min)
    halves = (np.diff(edges_min)[is_known] * 30).round().astype("timedelta64[s]")
    step = np.searchsorted(basal.start_min, middles_min, "right") - 1
    return BasalSteps(
        start=middles - halves,
        end=middles + halves,
        rate=basal.rate[step],
        scheduled_rate=basal.scheduled_rate[step],
        automated=basal.automated[step],
        suspended=basal.suspended[step],
    )


def basal_profile(record: Record, period: Period) -> BasalProfile:
    basal = record.basal
    dates = pd.date_range(period.start.floor("D"), period.end, unit="s").to_numpy()
    minute = np.arange(0, DAY_MIN, _BIN_MIN)
    starts = dates[:, None] + minute * MINUTE
    start_min = record.clock.elapsed_at(starts)
    known_min = basal.known_min_by(start_min + _BIN_MIN) - basal.known_min_by(start_min)
    is_known = period.holds(starts) & (known_min >= COMPLETE_DAY_SHARE * _BIN_MIN)
    # Of a day that is given as a total, only the exceptions are known.
    is_known[np.isin(dates, _days_of_totals(record))] = False
    if not is_known.any():
        raise Unavailable(Reason.NO_BASAL, period=period)

    units = basal.units_by(start_min + _BIN_MIN) - basal.units_by(start_min)
    rates = pd.DataFrame(60 * units / np.where(is_known, known_min, np.nan))
    step = np.searchsorted(basal.start_min, start_min + _BIN_MIN / 2, "right") - 1
    scheduled = pd.DataFrame(np.where(is_known, basal.scheduled_rate[step], np.nan))
    return BasalProfile(
        minute=minute,
        mean=rates.mean().to_numpy(),
        lower_quartile=rates.quantile(0.25).to_numpy(),
        upper_quartile=rates.quantile(0.75).to_numpy(),
        scheduled=scheduled.mean().to_numpy(),
        days=int(is_known.any(axis=1).sum()),
    )


def rates_beside_totals(record: Record, period: Period) -> RatesBesideTotals:
    days = _days_of_totals(record)
    days = days[(days + DAY > period.start) & (days < period.end)]
    steps = basal_steps(record, period)
    follows_a_gap = np.r_[False, steps.start[1:] > steps.end[:-1] + MINUTE][: len(steps.rate)]
    first, stop = runs(pd.DatetimeIndex(steps.start).normalize().isin(days), np.cumsum(follows_a_gap))
    given = running_total(steps.rate * ((steps.end - steps.start) / MINUTE) / 60)
    columns = {"start": steps.start[first], "end": steps.end[stop - 1], "units": given[stop] - given[first]}
    stretches = pd.DataFrame(columns)
    return RatesBesideTotals(len(days), stretches[stretches.units > 0])


def suspensions(record: Record, period: Period) -> Suspensions:
    start_min, end_min = record.clock.elapsed_at(period.edges)
    known_min = _logged_min(record, start_min, end_min)
    if known_min <= 0:
        raise Unavailable(Reason.NO_BASAL, period=period)
    stops = record.basal.suspensions
    stops = stops[(stops.end_min > start_min) & (stops.start_min < end_min)]
    columns = {
        "start": record.clock.time_at(stops.start_min.to_numpy()),
        "length_min": (stops.end_min.clip(upper=end_min) - stops.start_min.clip(lower=start_min)).to_numpy(),
        "by_pump": stops.by_pump.to_numpy(bool),
    }
    return Suspensions(pd.DataFrame(columns), known_min)


def _logged_min(record: Record, start_min: Array, end_min: Array) -> float:
    """A pump logs its suspensions also on the days for which it gives only a total."""
    basal = record.basal
    known_min = basal.known_min_by(end_min) - basal.known_min_by(start_min)
    if not basal.suspended.any():
        return float(known_min)
    day_start_min, day_end_min = np.clip(day_edges_min(basal.day_totals.index, record.clock), start_min, end_min)
    unknown_min = day_end_min - day_start_min - (basal.known_min_by(day_end_min) - basal.known_min_by(day_start_min))
    return float(known_min + unknown_min.sum())


def _days_of_totals(record: Record) -> pd.DatetimeIndex:
    """Those that have a total from the pump, and too few rates."""
    days = pd.DatetimeIndex(record.events(*DAY_TOTAL_KINDS).time.dt.normalize().unique())
    start_min, end_min = day_edges_min(days, record.clock)
    known_min = record.basal.known_min_by(end_min) - record.basal.known_min_by(start_min)
    return days[known_min < COMPLETE_DAY_SHARE * (end_min - start_min)]
