"""The odd points of one person over one period."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from glucoscope.core.cache import Cache
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.period import Period, Stretch
from glucoscope.core.person import Person
from glucoscope.core.readings import Readings, SensorTrace
from glucoscope.core.record import Record
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.review.glucose.variability import weighted_sd
from glucoscope.review.quality.artefacts.unsteady import USUAL_UNSTEADY_PERCENT
from glucoscope.review.quality.entries import DoubtedEntry, doubted_entries
from glucoscope.review.quality.exclusions import Proposal, are_excluded, passes_through, propose, stretches_of_flags
from glucoscope.review.quality.flags import NOT_A_READING, Flag, find_flags, flagged_readings, listed
from glucoscope.review.quality.point_ids import point_ids
from glucoscope.review.quality.reasons import ARTEFACTS, FlagReason, NoInspection
from glucoscope.review.quality.sensor_health import SensorHealth
from glucoscope.review.quality.trace_checks import Fault, find_faults, require_one_trace
from glucoscope.review.quality.unusual_days import UnusualDays, unusual_days

_AROUND_A_READING = pd.Timedelta(hours=3)
_AROUND_A_FINGERSTICK = pd.Timedelta(hours=36)
_EVERY_REASON = tuple(FlagReason)


@dataclass(frozen=True)
class Tally:
    readings: int
    by_reason: dict[FlagReason, int]  # the commonest first
    in_whole_record: int

    @property
    def flags(self) -> int:
        return sum(self.by_reason.values())

    @property
    def artefacts(self) -> int:
        return sum(self.by_reason.get(reason, 0) for reason in ARTEFACTS)


@dataclass(frozen=True)
class Point:
    """One row of the record before exclusions, and the flags on it."""

    row: int
    source: pd.Series
    flags: list[Flag]
    surroundings: Period


@dataclass(frozen=True)
class Excluded:
    readings: int
    readings_in_period: int
    entries: int


@dataclass(frozen=True)
class _WholeRecord:
    """Answers that no period, target or further exclusion changes, so that they are worked out once."""

    record: Record
    cache: Cache = field(compare=False)

    @cached_in_memory
    def flags(self, unsteady_percent: float) -> pd.DataFrame:
        return find_flags(self.record, unsteady_percent)

    @cached_in_memory
    def faults(self) -> list[Fault]:
        return find_faults(self.record.sensor)

    @cached_in_memory
    def implausible_entries(self) -> list[DoubtedEntry]:
        return doubted_entries(self.record)

    @cached_in_memory
    def sd(self, of_sensor: bool) -> float:
        readings = self.record.sensor if of_sensor else self.record.meter
        return weighted_sd(readings.mgdl, readings.weight_min)


@dataclass(frozen=True)
class Inspection:
    """Flags are found in the whole record before any exclusion; the period only chooses among them."""

    person: Person
    period: Period | None = None
    unsteady_percent: float = USUAL_UNSTEADY_PERCENT  # the most of the record's readings that may be called unsteady

    @property
    def cache(self) -> Cache:
        return self.person.cache

    @property
    def span(self) -> Period:
        return self.period or self.person.original.span

    @property
    def sensor(self) -> SensorHealth:
        return SensorHealth(self.person, self.span)

    def flag_table(self) -> pd.DataFrame:
        """A row for each flagged reading and reason, as the `flags` command gives it."""
        table = flagged_readings(self.person.original, self._before_exclusions.flags(self.unsteady_percent))
        if self.period:
            table = table[self.period.holds(table.time.to_numpy())].reset_index(drop=True)
        return table.assign(person=self.person.name)

    @cached_in_memory
    def flags(self, reasons: Sequence[FlagReason] = _EVERY_REASON) -> pd.DataFrame:
        """A row for each flag that touches the period, with the fields of `Flag`."""
        flags = self._before_exclusions.flags(self.unsteady_percent)
        flags = flags[flags.reason.isin(reasons)]
        if self.period:
            flags = flags[(flags.end >= self.period.start) & (flags.start < self.period.end)]
        if not self.person.exclusions:
            return flags
        return flags.assign(excluded=are_excluded(self.person.original, flags, self.person.excluded_stretches))

    def latest_flags(self, reasons: Sequence[FlagReason] = _EVERY_REASON, most: int | None = None) -> list[Flag]:
        """In time order."""
        flags = self.flags(reasons)
        return listed(flags if most is None else flags.tail(most))

    def tally(self, reasons: Sequence[FlagReason] = _EVERY_REASON) -> Tally:
        flags = self.flags(reasons)
        readings = len(self.person.original.glucose_in(self.span))
        if not readings and flags.empty:
            raise Unavailable(NoInspection.NO_READINGS, period=self.span)
        by_reason = {FlagReason(reason): number for reason, number in flags.reason.value_counts().items()}
        return Tally(readings, by_reason, len(replace(self, period=None).flags(reasons)))

    def point(self, row: int | None = None, reasons: Sequence[FlagReason] = _EVERY_REASON) -> Point | None:
        """A row of the record or, by default, the period's first artefact or else its first flag."""
        original = self.person.original
        if row is None:
            flags = self.flags(reasons)
            if flags.empty:
                return None
            row = int(flags.row.iloc[flags.reason.isin(ARTEFACTS).argmax()])
        source = original.rows.iloc[row]
        surroundings = Period(source.time - _AROUND_A_READING, source.time + _AROUND_A_READING)
        if not len(original.sensor.within(surroundings)):
            surroundings = Period(source.time - _AROUND_A_FINGERSTICK, source.time + _AROUND_A_FINGERSTICK)
        return Point(row, source, self._flags_on(row), surroundings)

    def flagged_points(self, reasons: Sequence[FlagReason], point: Point) -> tuple[list[str], int]:
        """The ids of the period's flagged points and of this one, in time order, and its place among them."""
        rows = np.union1d(self.flags(reasons).row, [point.row])
        return point_ids(self.person.original, rows), int(np.searchsorted(rows, point.row))

    def faults(self) -> list[Fault]:
        """Of the whole trace, after exclusions."""
        return self._after_exclusions.faults()

    def doubted(self) -> list[DoubtedEntry]:
        """The implausible doses and meals that are in the period's totals, the largest first."""
        entries = self._after_exclusions.implausible_entries()
        if self.period is None:
            return entries
        return [entry for entry in entries if self.period.start <= entry.time < self.period.end]

    @cached_in_memory
    def excluded(self) -> Excluded:
        if not self.person.exclusions:
            return Excluded(0, 0, 0)
        original = self.person.original
        gone = original.rows[original.covered_by(self.person.excluded_stretches) & original.rows.counted]
        readings = gone[gone.kind.isin([Kind.SENSOR, Kind.METER])]
        in_period = int(self.span.holds(readings.time.to_numpy()).sum())
        return Excluded(len(readings), in_period, len(gone) - len(readings))

    @cached_in_memory
    def excluded_readings(self) -> Readings:
        original = self.person.original
        readings = original.glucose_in(self.span)
        return readings.take(original.covered_by(self.person.excluded_stretches)[readings.row])

    def excluding_flags(self, reason: FlagReason, row: int | None = None) -> tuple[Proposal, list[Flag]]:
        """For one flag by its row, or else for every flag of the reason in the whole record that is left."""
        flags = replace(self, period=None).flags([reason])
        is_allowed = reason.can_be_excluded_together
        if row is not None:
            flags = flags[flags.row == row]
            is_allowed = reason.can_be_excluded
        if flags.empty or not is_allowed:
            raise Unavailable(NoInspection.NO_SUCH_FLAG)
        remaining = listed(flags[~flags.excluded])
        return propose(self.person, stretches_of_flags(self.person.original, remaining)), remaining

    def passes(self) -> list[list[Stretch]]:
        """What excluding the period could mean: one thing, or one for each pass through a repeated hour."""
        return passes_through(self.person.original, self.span)

    def excluding_period(self, which_pass: int = 0) -> Proposal:
        passes = self.passes()
        if not 0 <= which_pass < len(passes):
            raise Unavailable(NoInspection.NO_READINGS, period=self.span)
        return propose(self.person, passes[which_pass])

    def is_of_sensor(self) -> bool:
        return isinstance(self.person.original.glucose_in(self.span), SensorTrace)

    @cached_in_memory
    def unusual_days(self, k: float, sd: float | None = None) -> UnusualDays:
        """By the SD that is given, or else by that of the person's whole record."""
        readings = self.person.record.glucose_in(self.span)
        if not len(readings):
            raise Unavailable(NoInspection.NO_READINGS, period=self.span)
        require_one_trace(readings)
        if sd is None:
            sd = self._after_exclusions.sd(isinstance(readings, SensorTrace))
        if not sd > 0:
            raise Unavailable(NoInspection.NO_SPREAD)
        return unusual_days(readings, k * sd)

    @property
    def _before_exclusions(self) -> _WholeRecord:
        return _WholeRecord(self.person.original, self.cache)

    @property
    def _after_exclusions(self) -> _WholeRecord:
        return _WholeRecord(self.person.record, self.cache)

    def _flags_on(self, row: int) -> list[Flag]:
        """Those that it is the most telling row of come first."""
        flags = replace(self, period=None).flags()
        is_on_row = (flags["first"] == NOT_A_READING) & (flags.row == row)
        for reading in np.flatnonzero(self.person.original.sensor.row == row):
            is_on_row |= (flags["first"] <= reading) & (reading <= flags["last"])
        return sorted(listed(flags[is_on_row]), key=lambda flag: flag.row != row)
