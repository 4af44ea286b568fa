"""From a pump's rows to the basal that it delivered.

The rows are read as layers, each of which overrides those before it: the profile, the rates that the pump logged,
temporary rates, automatic micro-doses, and suspensions.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from glucoscope.model.arrays import DAY_MIN, Array, first_after, last_by, minute_of_day
from glucoscope.model.basal import Basal
from glucoscope.model.clock import Clock
from glucoscope.model.kinds import AUTOMATIC, DAY_TOTAL_KINDS, SETTING_KINDS, Delivery, Kind
from glucoscope.model.limits import COMPLETE_DAY_SHARE
from glucoscope.model.settings import Schedule

RESTATED_WITHIN_MIN = 25 * 60  # most pumps log their rate at least at each midnight
LONGEST_SILENCE_MIN = 3 * DAY_MIN  # nothing without a stated end is trusted for longer
PAST_THE_FILE_MIN = 120  # nor for longer than this after its file's last row
MICRO_DOSE_MIN = 5
LONGEST_ZERO_DELIVERY_MIN = 6 * 60  # after which a pump that gives micro-doses leaves automation
LOOP_SILENCE_MIN = 120  # a loop writes nothing while it is content with the schedule

_BASAL_KINDS = (Kind.BASAL_RATE, Kind.BASAL_PERCENT, Kind.BASAL_RESUME, Kind.AUTO_BASAL)
_SUSPENSIONS = (Delivery.SUSPENDED, Delivery.SUSPENDED_BY_PUMP)
_COLUMNS = ["time", "elapsed_min", "kind", "value", "detail", "duration_min", "file"]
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


def delivered_basal(rows: pd.DataFrame, schedules: list[Schedule], clock: Clock) -> Basal:
    log = _PumpLog(rows)
    basal = _overlay(log, _profile(schedules, log, clock), _days_of_one_automatic_total(log, clock))
    return replace(basal, day_totals=_day_totals(log, basal, clock))


class _PumpLog:
    """A record's rows, sorted into the layers."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.events = rows.loc[~rows.kind.isin([Kind.SENSOR, Kind.FORECAST, *SETTING_KINDS]), _COLUMNS]
        self.last_min_by_file = rows.elapsed_min.groupby(rows.file, observed=True).max()
        # Of two exports' versions of one rate, the longer is the finished one.
        basal = self.of_kind(*_BASAL_KINDS).sort_values(["elapsed_min", "duration_min"], na_position="first")
        is_rate = basal.kind == Kind.BASAL_RATE
        is_percent = basal.kind == Kind.BASAL_PERCENT
        is_plain = ~basal.detail.isin([Delivery.TEMPORARY, Delivery.AUTOMATIC, *_SUSPENSIONS])
        is_suspension = is_rate & basal.detail.isin(_SUSPENSIONS)
        is_standing = is_rate & is_plain & basal.duration_min.isna()
        is_scaling = is_percent & is_plain
        self.basal = basal
        self.rates = basal[(is_rate & ~is_suspension) | (is_percent & ~is_scaling)]
        self.standing = basal[is_standing]
        self.scalings = basal[is_scaling]
        self.timed = self.rates.drop(self.standing.index)
        self.suspensions = basal[is_suspension]
        self.micro_doses = basal[basal.kind == Kind.AUTO_BASAL]
        boluses = self.of_kind(Kind.BOLUS)
        self.automatic_boluses = boluses[boluses.detail == AUTOMATIC]

    def of_kind(self, *kinds: Kind) -> pd.DataFrame:
        return self.events[self.events.kind.isin(kinds)]

    def of_whole_days(self, kind: Kind) -> pd.DataFrame:
        """The totals but for that of a day on which their file ends early."""
        totals = self.of_kind(kind)
        midnight_min = totals.elapsed_min.to_numpy() - minute_of_day(totals.time.to_numpy())
        file_end_min = self.last_min_by_file.reindex(totals.file).to_numpy()
        return totals[file_end_min - midnight_min >= COMPLETE_DAY_SHARE * DAY_MIN]

    def resumes_min(self, *ending: Delivery) -> Array:
        resumes = self.basal[self.basal.kind == Kind.BASAL_RESUME]
        return resumes.elapsed_min[resumes.detail.isin(ending)].to_numpy()

    def ends_min(self, rows: pd.DataFrame, closers_min: Array) -> Array:
        """A row ends when it says, or else at the next closer, unless the log falls silent before that."""
        start_min = rows.elapsed_min.to_numpy()
        closed_min = first_after(np.sort(closers_min), start_min)
        file_end_min = self.last_min_by_file.reindex(rows.file).to_numpy() + PAST_THE_FILE_MIN
        trusted_min = np.minimum(start_min + LONGEST_SILENCE_MIN, file_end_min)
        is_restated = closed_min - start_min <= RESTATED_WITHIN_MIN
        open_end_min = np.where(is_restated, closed_min, np.minimum(closed_min, trusted_min))
        stated_end_min = start_min + rows.duration_min.to_numpy()
        return np.where(np.isnan(stated_end_min), open_end_min, stated_end_min)


def _overlay(log: _PumpLog, profile: _Layer, total_only: _Layer) -> Basal:
    standing = _Layer.of(log.standing, log.ends_min(log.standing, log.standing.elapsed_min.to_numpy()))
    scalings = _Layer.of(log.scalings, log.scalings.elapsed_min.to_numpy() + _or_endless(log.scalings.duration_min))
    timed = _timed_rates(log)
    micro_doses = _micro_doses(log)
    # A file may give a suspension twice: as a stopped basal, and as the pump's own decision.
    suspensions = _suspensions(log, Delivery.SUSPENDED)
    suspensions_by_pump = _suspensions(log, Delivery.SUSPENDED_BY_PUMP)
    layers = (profile, standing, scalings, timed, micro_doses, suspensions, suspensions_by_pump, total_only)
    edges_min = np.concatenate([edges for layer in layers for edges in (layer.start_min, layer.end_min)])
    start_min = np.unique(edges_min[np.isfinite(edges_min)].round(_DECIMALS))
    # Looking just inside each step keeps rounding from deciding which side of an edge it is on.
    inside_min = start_min + np.diff(start_min, append=start_min[-1:] + 1) / 2

    standing_rate = standing.at(inside_min)
    scaling = np.nan_to_num(scalings.at(inside_min) / 100, nan=1)
    scheduled_rate = _first_known(standing_rate, profile.at(inside_min) * scaling)
    timed_rate = timed.at(inside_min)
    has_timed_rate = ~np.isnan(timed_rate)
    is_percent = timed.at(inside_min, log.timed.kind == Kind.BASAL_PERCENT) == 1
    rate = np.where(has_timed_rate, timed_rate, scheduled_rate)
    rate = np.where(is_percent, _share_of(scheduled_rate, timed_rate), rate)
    micro_dose_rate = micro_doses.at(inside_min)
    suspended_by_pump = ~np.isnan(suspensions_by_pump.at(inside_min))
    suspended = suspended_by_pump | ~np.isnan(suspensions.at(inside_min))
    rate = np.where(suspended, 0.0, _first_known(micro_dose_rate, rate))
    rate[~np.isnan(total_only.at(inside_min))] = np.nan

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
    )


def _timed_rates(log: _PumpLog) -> _Layer:
    end_min = log.ends_min(log.timed, log.rates.elapsed_min.to_numpy())
    start_min = log.timed.elapsed_min.to_numpy()
    # A plain resume ends a suspension if there is one, and the temporary rate under it then runs on.
    resumes_min = log.resumes_min(Delivery.SCHEDULED)
    suspended_since_min = last_by(log.suspensions.elapsed_min.to_numpy(), resumes_min)
    ends_a_suspension = suspended_since_min > np.r_[-np.inf, resumes_min][:-1]
    cancels_min = np.sort(np.r_[log.resumes_min(Delivery.TEMPORARY), resumes_min[~ends_a_suspension]])
    return _Layer.of(log.timed, np.minimum(end_min, first_after(cancels_min, start_min)))


def _suspensions(log: _PumpLog, cause: Delivery) -> _Layer:
    suspensions = log.suspensions[log.suspensions.detail == cause]
    resumes_min = log.resumes_min(Delivery.SCHEDULED, *_SUSPENSIONS)
    delivering_min = log.rates.elapsed_min[log.rates.value > 0].to_numpy()
    end_min = log.ends_min(suspensions, np.r_[resumes_min, delivering_min, log.micro_doses.elapsed_min])
    # Where times have lost their seconds, a short suspension starts and ends at one moment.
    start_min = suspensions.elapsed_min.to_numpy()
    next_resume_min = first_after(resumes_min, start_min)
    is_at_once = np.isin(start_min, resumes_min) & (next_resume_min > end_min) & suspensions.duration_min.isna()
    end_min = np.minimum(end_min, np.where(is_at_once, start_min, next_resume_min))
    # A pump that states how long it will be stopped can still be started again sooner.
    return _Layer.of(suspensions, np.minimum(end_min, first_after(delivering_min, start_min)))


def _micro_doses(log: _PumpLog) -> _Layer:
    """Each is spread over the minutes that it stands for. Between two of them the algorithm gave nothing."""
    doses = log.micro_doses.value.groupby(log.micro_doses.elapsed_min).sum()
    start_min = doses.index.to_numpy(float)
    next_min = first_after(start_min, start_min)
    stopped_min = first_after(log.suspensions.elapsed_min.to_numpy(), start_min)
    given_by_min = np.minimum.reduce([start_min + MICRO_DOSE_MIN, next_min, stopped_min])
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


def _profile(schedules: list[Schedule], log: _PumpLog, clock: Clock) -> _Layer:
    """The schedule counts only while a pump shows itself: people on pens have a profile too."""
    schedules = [schedule for schedule in schedules if not schedule.is_snapshot]
    changes = log.of_kind(Kind.SITE_CHANGE, Kind.RESERVOIR_CHANGE)
    pump_rows = pd.concat([log.rates, log.suspensions, log.automatic_boluses, changes])
    if not schedules or not len(pump_rows):
        return _Layer(np.empty(0), np.empty(0), np.empty(0))
    pump_rows = pd.concat([pump_rows, _near(log.of_kind(Kind.BOLUS), pump_rows)])
    signs_min = np.unique(pump_rows.elapsed_min)
    days = np.arange(pump_rows.time.min().date(), pump_rows.time.max().date() + pd.Timedelta(days=2))
    parts_min = np.unique([minute for schedule in schedules for minute in schedule.from_min])
    part_times = days.astype("datetime64[s]")[:, None] + (60 * parts_min).astype("timedelta64[s]")
    since_min = np.array([schedule.elapsed_min for schedule in schedules])
    silent_from_min = signs_min + PAST_THE_FILE_MIN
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
    just_after = middle_min - sign_before_min < PAST_THE_FILE_MIN
    return _Layer(start_min, end_min, np.where(between_signs | just_after, rate, np.nan))


def _near(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    others_min = np.sort(others.elapsed_min.to_numpy())
    at_min = rows.elapsed_min.to_numpy()
    distance_min = np.minimum(at_min - last_by(others_min, at_min), first_after(others_min, at_min) - at_min)
    return rows[distance_min <= LONGEST_SILENCE_MIN]


def _is_looping(log: _PumpLog, moments_min: Array) -> Array:
    automatic_rates = log.timed[log.timed.detail == Delivery.AUTOMATIC]
    acted_min = np.sort(np.r_[automatic_rates.elapsed_min, log.automatic_boluses.elapsed_min])
    return first_after(acted_min, moments_min) - last_by(acted_min, moments_min) <= LOOP_SILENCE_MIN


def _days_of_one_automatic_total(log: _PumpLog, clock: Clock) -> _Layer:
    """On such a day the pump still logs its schedule, but does not deliver it."""
    totals = _by_day(log.of_kind(Kind.AUTO_TOTAL), "max")
    totals = totals[(totals > 0) & ~totals.index.isin(log.micro_doses.time.dt.normalize())]
    return _Layer(*_day_edges_min(totals, clock), totals.to_numpy())


def _day_totals(log: _PumpLog, basal: Basal, clock: Clock) -> pd.Series:
    if not len(log.of_kind(*DAY_TOTAL_KINDS)):
        return basal.day_totals

    def total_less(kind: Kind, doses: pd.DataFrame) -> pd.Series:
        # Of two exports' totals for one day, the larger is the finished one.
        totals = _by_day(log.of_whole_days(kind), "max")
        return totals - _by_day(doses, "sum").reindex(totals.index, fill_value=0).round(_DECIMALS)

    totals = total_less(Kind.BASAL_TOTAL, log.of_kind(Kind.LONG_ACTING))
    totals = totals.combine_first(total_less(Kind.INSULIN_TOTAL, log.of_kind(Kind.BOLUS)))
    totals = totals.combine_first(total_less(Kind.AUTO_TOTAL, log.automatic_boluses))
    start_min, end_min = _day_edges_min(totals, clock)
    needed_min = COMPLETE_DAY_SHARE * (end_min - start_min)
    has_rates = basal.known_min_by(end_min) - basal.known_min_by(start_min) >= needed_min
    return totals[~has_rates & (totals > 0)]


def _by_day(rows: pd.DataFrame, how: str) -> pd.Series:
    return rows.value.groupby(rows.time.dt.normalize()).agg(how)


def _day_edges_min(by_day: pd.Series, clock: Clock) -> tuple[Array, Array]:
    midnights = by_day.index.to_numpy()
    return clock.elapsed_at(midnights), clock.elapsed_at(midnights + np.timedelta64(1, "D"))


def _share_of(rate: Array, percent: Array) -> Array:
    """None of an unknown rate is still none."""
    return np.where(percent == 0, 0.0, rate * percent / 100)


def _first_known(first: Array, second: Array) -> Array:
    return np.where(np.isnan(first), second, first)


def _or_endless(duration_min: pd.Series) -> Array:
    return duration_min.fillna(np.inf).to_numpy()
