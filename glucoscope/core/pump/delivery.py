"""From a pump's rows to the basal that it delivered.

The rows are read as layers, each of which overrides those before it: the profile, the rates that the pump logged,
temporary rates, automatic micro-doses, and suspensions.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, first_after, last_by, minute_of_day
from glucoscope.core.clock import Clock
from glucoscope.core.kinds import DAY_TOTAL_KINDS, Delivery, Kind
from glucoscope.core.pump.basal import Basal
from glucoscope.core.pump.day_totals import day_edges_min, day_totals, days_of_one_automatic_total
from glucoscope.core.pump.pump_log import (
    LONGEST_SILENCE_MIN,
    PAST_THE_LOG_MIN,
    RESTATED_WITHIN_MIN,
    SUSPENSIONS,
    PumpLog,
)
from glucoscope.core.pump.settings import Schedule

MICRO_DOSE_MIN = 5
LONGEST_ZERO_DELIVERY_MIN = 6 * 60  # after which a pump that gives micro-doses leaves automation
LOOP_SILENCE_MIN = 120  # a loop writes nothing while it is content with the schedule

_DECIMALS = 4


@dataclass(frozen=True)
class _Layer:
    """Stretches in order of their start. A later one cuts the one before it short."""

    start_min: Array
    end_min: Array
    value: Array

    @classmethod
    def of(cls, rows: pd.DataFrame, end_min: Array) -> "_Layer":
        return cls(rows.elapsed_min.to_numpy(), end_min, rows.value.to_numpy())

    def at(self, moments_min: Array, column: pd.Series | None = None) -> Array:
        """The value in force at each moment, or another number about the same rows. NaN where none is."""
        latest = np.searchsorted(self.start_min, moments_min, "right")
        values = self.value if column is None else column.to_numpy(float)
        in_force = moments_min < np.r_[-np.inf, self.end_min][latest]
        return np.where(in_force, np.r_[np.nan, values][latest], np.nan)


def delivered_basal(rows: pd.DataFrame, schedules: list[Schedule], clock: Clock, with_hindsight: bool) -> Basal:
    log = PumpLog(rows, with_hindsight)
    totals = days_of_one_automatic_total(log)
    total_only = _Layer(*day_edges_min(totals.index, clock), totals.to_numpy())
    basal = _overlay(log, _profile(schedules, log, clock), total_only)
    if not len(log.of_kind(*DAY_TOTAL_KINDS)):
        return basal
    stated, differences = day_totals(log, basal, clock)
    return replace(basal, day_totals=stated, differences=differences)


def _overlay(log: PumpLog, profile: _Layer, total_only: _Layer) -> Basal:
    standing = _Layer.of(log.standing, log.ends_min(log.standing, log.standing.elapsed_min.to_numpy()))
    scalings = _Layer.of(log.scalings, log.scalings.elapsed_min.to_numpy() + _or_endless(log.scalings.duration_min))
    lasting = log.scalings[log.scalings.duration_min.isna()]
    lasting_scalings = _Layer.of(lasting, np.full(len(lasting), np.inf))
    manual_mode = _manual_mode(log)
    timed = _timed_rates(log)
    micro_doses = _micro_doses(log)
    # A file may give a suspension twice: as a stopped basal, and as the pump's own decision.
    suspensions = _suspensions(log, Delivery.SUSPENDED)
    suspensions_by_pump = _suspensions(log, Delivery.SUSPENDED_BY_PUMP)
    layers = (
        profile,
        standing,
        scalings,
        timed,
        micro_doses,
        suspensions,
        suspensions_by_pump,
        total_only,
        manual_mode,
    )
    edges_min = np.concatenate([edges for layer in layers for edges in (layer.start_min, layer.end_min)])
    start_min = np.unique(edges_min[np.isfinite(edges_min)].round(_DECIMALS))
    # Looking just inside each step keeps rounding from deciding which side of an edge it is on.
    inside_min = start_min + np.diff(start_min, append=start_min[-1:] + 1) / 2

    standing_rate = standing.at(inside_min)
    scaling = np.nan_to_num(_first_known(scalings.at(inside_min), lasting_scalings.at(inside_min)) / 100, nan=1)
    scheduled_rate = _first_known(standing_rate, profile.at(inside_min) * scaling)
    timed_rate = timed.at(inside_min)
    has_timed_rate = ~np.isnan(timed_rate)
    is_percent = timed.at(inside_min, log.timed.kind == Kind.BASAL_PERCENT) == 1
    rate = np.where(has_timed_rate, timed_rate, scheduled_rate)
    rate = np.where(is_percent, _share_of(scheduled_rate, timed_rate), rate)
    micro_dose_rate = micro_doses.at(inside_min)
    suspended_by_pump = ~np.isnan(suspensions_by_pump.at(inside_min))
    suspended = suspended_by_pump | ~np.isnan(suspensions.at(inside_min))
    rate[~np.isnan(total_only.at(inside_min)) & np.isnan(manual_mode.at(inside_min))] = np.nan
    rate = np.where(suspended, 0.0, _first_known(micro_dose_rate, rate))

    automated = timed.at(inside_min, log.timed.detail == Delivery.AUTOMATIC) == 1
    automated |= ~np.isnan(micro_dose_rate)
    automated |= ~has_timed_rate & np.isnan(standing_rate) & ~np.isnan(scheduled_rate) & _is_looping(log, inside_min)
    is_timed_schedule = timed.at(inside_min, log.timed.detail == Delivery.SCHEDULED) == 1
    return Basal(
        start_min=start_min,
        rate=rate,
        scheduled_rate=_first_known(scheduled_rate, np.where(is_timed_schedule, timed_rate, np.nan)),
        automated=automated,
        suspended=suspended,
        suspended_by_pump=suspended_by_pump,
        day_totals=pd.Series(dtype=float),
        differences=pd.Series(dtype=float),
    )


def _timed_rates(log: PumpLog) -> _Layer:
    end_min = log.ends_min(log.timed, log.rates.elapsed_min.to_numpy())
    start_min = log.timed.elapsed_min.to_numpy()
    # A plain resume ends a suspension if there is one, and the temporary rate under it then runs on.
    resumes_min = log.resumes_min(Delivery.SCHEDULED)
    suspended_since_min = last_by(log.suspensions.elapsed_min.to_numpy(), resumes_min)
    ends_a_suspension = suspended_since_min > np.r_[-np.inf, resumes_min][:-1]
    cancels_min = np.sort(np.r_[log.resumes_min(Delivery.TEMPORARY), resumes_min[~ends_a_suspension]])
    return _Layer.of(log.timed, np.minimum(end_min, first_after(cancels_min, start_min)))


def _suspensions(log: PumpLog, cause: Delivery) -> _Layer:
    suspensions = log.suspensions[log.suspensions.detail == cause]
    resumes_min = log.resumes_min(Delivery.SCHEDULED, *SUSPENSIONS)
    delivering_min = log.rates.elapsed_min[log.rates.value > 0].to_numpy()
    end_min = log.ends_min(suspensions, np.r_[resumes_min, delivering_min, log.micro_doses.elapsed_min])
    # Where times have lost their seconds, a short suspension starts and ends at one moment.
    start_min = suspensions.elapsed_min.to_numpy()
    next_resume_min = first_after(resumes_min, start_min)
    is_at_once = np.isin(start_min, resumes_min) & (next_resume_min > end_min) & suspensions.duration_min.isna()
    end_min = np.minimum(end_min, np.where(is_at_once, start_min, next_resume_min))
    # A pump that states how long it will be stopped can still be started again sooner.
    return _Layer.of(suspensions, np.minimum(end_min, first_after(delivering_min, start_min)))


def _micro_doses(log: PumpLog) -> _Layer:
    """Each is spread over the minutes that it stands for. Between two of them the algorithm gave nothing."""
    by_start = log.micro_doses.groupby("elapsed_min")
    doses = by_start.value.sum()
    start_min = doses.index.to_numpy(float)
    length_min = by_start.duration_min.max().replace(0, np.nan).fillna(MICRO_DOSE_MIN).to_numpy()
    next_min = first_after(start_min, start_min)
    stopped_min = first_after(log.suspensions.elapsed_min.to_numpy(), start_min)
    given_by_min = np.minimum.reduce([start_min + length_min, next_min, stopped_min])
    # A dose comes a few seconds early or late, and that is no pause.
    given_by_min = np.where(np.minimum(next_min, stopped_min + 1) - given_by_min < 1, next_min, given_by_min)
    left_min = first_after(log.resumes_min(Delivery.AUTOMATIC), start_min)
    paused_until_min = np.minimum(next_min, left_min)
    is_pause = (paused_until_min > given_by_min) & (paused_until_min - start_min <= LONGEST_ZERO_DELIVERY_MIN)
    starts_min = np.r_[start_min, given_by_min[is_pause]]
    ends_min = np.r_[given_by_min, paused_until_min[is_pause]]
    rates = np.r_[60 * doses.to_numpy() / (given_by_min - start_min), np.zeros(is_pause.sum())]
    order = np.argsort(starts_min, kind="stable")
    return _Layer(starts_min[order], ends_min[order], rates[order])


def _profile(schedules: list[Schedule], log: PumpLog, clock: Clock) -> _Layer:
    """The schedule counts only while a pump shows itself: people on pens have a profile too."""
    schedules = [schedule for schedule in schedules if not schedule.is_snapshot]
    changes = log.of_kind(Kind.SITE_CHANGE, Kind.RESERVOIR_CHANGE)
    pump_rows = pd.concat([log.rates, log.suspensions, log.micro_doses, log.automatic_boluses, changes])
    if not schedules or not len(pump_rows):
        return _Layer(np.empty(0), np.empty(0), np.empty(0))
    pump_rows = pd.concat([pump_rows, _near(log.of_kind(Kind.BOLUS), pump_rows)])
    signs_min = np.unique(pump_rows.elapsed_min)
    days = np.arange(pump_rows.time.min().date(), pump_rows.time.max().date() + pd.Timedelta(days=2))
    parts_min = np.unique([minute for schedule in schedules for minute in schedule.from_min])
    part_times = days.astype("datetime64[s]")[:, None] + (60 * parts_min).astype("timedelta64[s]")
    since_min = np.array([schedule.elapsed_min for schedule in schedules])
    silent_from_min = signs_min + PAST_THE_LOG_MIN
    part_starts_min = [clock.elapsed_at(part_times.ravel(), fold) for fold in (0, 1)]
    start_min = np.unique(np.r_[*part_starts_min, clock.changes_min, since_min, signs_min, silent_from_min])
    end_min = first_after(start_min, start_min)

    middle_min = start_min + np.minimum(end_min - start_min, 1) / 2
    in_force = np.searchsorted(since_min, middle_min, "right") - 1
    minute = minute_of_day(clock.time_at(middle_min))
    rate = np.full(len(start_min), np.nan)
    for index in np.unique(in_force[in_force >= 0]):
        rate[in_force == index] = schedules[index].value_at(minute[in_force == index])
    sign_before_min = last_by(signs_min, middle_min)
    between_signs = first_after(signs_min, middle_min) - sign_before_min <= RESTATED_WITHIN_MIN
    just_after = middle_min - sign_before_min < PAST_THE_LOG_MIN
    return _Layer(start_min, end_min, np.where(between_signs | just_after, rate, np.nan))


def _near(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    others_min = np.sort(others.elapsed_min.to_numpy())
    at_min = rows.elapsed_min.to_numpy()
    distance_min = np.minimum(at_min - last_by(others_min, at_min), first_after(others_min, at_min) - at_min)
    return rows[distance_min <= LONGEST_SILENCE_MIN]


def _is_looping(log: PumpLog, moments_min: Array) -> Array:
    automatic_rates = log.timed[log.timed.detail == Delivery.AUTOMATIC]
    acted_min = np.sort(np.r_[automatic_rates.elapsed_min, log.automatic_boluses.elapsed_min])
    return first_after(acted_min, moments_min) - last_by(acted_min, moments_min) <= LOOP_SILENCE_MIN


def _manual_mode(log: PumpLog) -> _Layer:
    """From each sign that the pump was out of automation, to the next such sign or else the sensor's next reading."""
    signs = log.resumes(Delivery.AUTOMATIC).dropna(subset="duration_min")
    start_min = signs.elapsed_min.to_numpy()
    automated_by_min = start_min + signs.duration_min.to_numpy()
    next_sign_min = first_after(start_min, start_min)
    able_to_return_min = np.minimum(automated_by_min, first_after(log.readings_min, start_min))
    end_min = np.where(next_sign_min < automated_by_min, next_sign_min, able_to_return_min)
    return _Layer(start_min, end_min, np.ones(len(signs)))


def _share_of(rate: Array, percent: Array) -> Array:
    """None of an unknown rate is still none."""
    return np.where(percent == 0, 0.0, rate * percent / 100)


def _first_known(first: Array, second: Array) -> Array:
    return np.where(np.isnan(first), second, first)


def _or_endless(duration_min: pd.Series) -> Array:
    return duration_min.fillna(np.inf).to_numpy()
