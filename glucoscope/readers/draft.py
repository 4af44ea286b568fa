"""What a format's reader has found, before dates, zone and unit are known for the whole export."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, MINUTE, Array
from glucoscope.core.clock_changes import LARGEST_CHANGE_MIN, SMALLEST_CHANGE_MIN
from glucoscope.core.kinds import DOSE_KINDS, Kind, Mark
from glucoscope.core.language.message import Message
from glucoscope.core.limits import SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.core.offsets import OWN_OFFSET, WALL_CLOCK, offsets_at
from glucoscope.core.rows import make_rows
from glucoscope.core.units import Unit
from glucoscope.readers.answers import Answers
from glucoscope.readers.insulins import kind_of_insulin
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.dates import ParsedDate
from glucoscope.readers.tables.stamps import LARGEST_OFFSET_MIN, Stamps, parse_stamps
from glucoscope.readers.tables.table import Table
from glucoscope.readers.zones import zone_named

SENSOR_OR_METER = "glucose"  # a kind that the spacing of the readings will decide
NO_ORIGIN = -1

_LOW_WORDS = r"^(0?lo|low|niedrig|baj[oa]|bas(s[oe])?|laag|l[åa][gv]t?|baixo|niski|matala|<.*\d.*)$"
_HIGH_WORDS = r"^(0?hi|high|hoch|alt[oa]|haute?|élevée?|hoog|h[öø][gjy]t?|wysoki|korkea|>.*\d.*)$"
_UNIT_LETTER = "m|м"  # every way of writing a unit has one
_MARKS = Column.of(["", Mark.LOW, Mark.HIGH])
_ZONES = Column.of([WALL_CLOCK, OWN_OFFSET])
_ZONE_STEP_MIN = 15
_LARGEST_AMOUNT = 10_000
# No pump spreads a dose for longer, or is left at one rate.
_LONGEST_DAYS: dict[str, int] = {
    **dict.fromkeys((*DOSE_KINDS, Kind.CARBS, Kind.AUTO_BASAL), 1),
    Kind.BASAL_RATE: 31,
}
_LONGEST_OTHER_DAYS = 100 * 366  # loops write "until further notice" as years
_MOST_TYPES_NAMED = 30
_NOTHING_TAKEN = Message("No reading, dose, meal or note")
_NOT_A_NUMBER = Message("The value is not a usable number")


@dataclass
class Draft:
    answers: Answers
    parts: list[pd.DataFrame] = field(default_factory=list)
    trials: list[pd.DataFrame] = field(default_factory=list)
    left_out: LeftOut = field(default_factory=LeftOut)
    # How many rows, used or not, have a date that is possible in one order only.
    only_day_first: int = 0
    only_month_first: int = 0
    title_dates: list[ParsedDate] = field(default_factory=list)
    usual_order: str = ""  # the format's fixed date order, if it has one
    # The zones that the export names for its UTC times, by the minute of UTC from which each holds.
    stated_zones: dict[float, str] = field(default_factory=dict)
    # By kind: an equal value within this many seconds is the same event written again.
    repeats_s: dict[str, int] = field(default_factory=dict)
    answers_used: set[str] = field(default_factory=set)  # the fields of Answers that decided something
    headers: list[list[str]] = field(default_factory=list)  # of the tables that were read
    _collectors: list["Collector"] = field(default_factory=list)
    _accounted_lines: list[Array] = field(default_factory=list)

    def collect(self, table: Table, dates: Column, clocks: Column | None = None, **shared: Any) -> "Collector":
        """Start taking rows from a table. `shared` columns, such as person, go with everything that is taken."""
        stamps = parse_stamps(dates, clocks)
        not_day_first = np.isnat(stamps.day_first)
        not_month_first = np.isnat(stamps.month_first)
        self.only_day_first += int((not_month_first & ~not_day_first).sum())
        self.only_month_first += int((not_day_first & ~not_month_first).sum())
        collector = Collector(self, table, stamps, shared)
        self._collectors.append(collector)
        return collector

    def skip_table(self, table: Table, reason: str, fault: bool = False) -> None:
        self.left_out.add(table.source, table.lines, reason, fault, table.place)
        self.mark_read(table.lines)

    def mark_read(self, lines: Array) -> None:
        """For rows that are used other than through a collector."""
        self._accounted_lines.append(lines)

    def close(self, table: Table) -> None:
        """List the rows and columns of a table that nothing was taken from, and let go of it."""
        accounted = np.zeros(table.lines.max(initial=0) + 1, bool)
        accounted[[line for line in table.usage.header_lines if line < len(accounted)]] = True
        for lines in self._accounted_lines:
            accounted[lines] = True
        for collector in self._collectors:
            accounted[collector.table.lines[collector.used]] = True
        for collector in self._collectors:
            collector.list_rest(~accounted[collector.table.lines])
            accounted[collector.table.lines] = True
            self.left_out.add_columns(table.source, collector.table.unread_columns())
        self.left_out.add(table.source, table.lines[~accounted[table.lines]], _NOTHING_TAKEN, place=table.place)
        self.headers.append(table.header)
        self._collectors.clear()
        self._accounted_lines.clear()

    def absorb(self, other: "Draft") -> None:
        """Take in another part of the same export."""
        self.parts += other.parts
        self.trials += other.trials
        self.left_out.absorb(other.left_out)
        self.only_day_first += other.only_day_first
        self.only_month_first += other.only_month_first
        self.title_dates += other.title_dates
        self.usual_order = other.usual_order or self.usual_order
        self.stated_zones |= other.stated_zones
        self.repeats_s |= other.repeats_s
        self.answers_used |= other.answers_used
        self.headers += other.headers


class Collector:
    """Takes rows from one table. `where` is a mask, and extra fields are columns, arrays or single values."""

    def __init__(self, draft: Draft, table: Table, stamps: Stamps, shared: dict[str, Any]) -> None:
        self.draft = draft
        self.table = table
        self.stamps = stamps
        self.shared = shared
        self.used = np.zeros(len(table), bool)
        self._open = np.ones(len(table), bool)
        self._row_types: Column | None = None

    def assume_utc(self) -> None:
        """Times that name no zone are UTC, and others are moved to it."""
        self.stamps = self.stamps.moved(-self.stamps.offset_min, np.zeros(len(self.table), np.float32))

    def state_offsets(self, offset_min: Array) -> None:
        """The device's own offsets from UTC. Times written in UTC are moved by them onto its clock."""
        known = np.abs(offset_min) <= LARGEST_OFFSET_MIN
        written_min = self.stamps.offset_min
        still_open = np.where(known, np.nan, written_min)
        self.stamps = self.stamps.moved(np.where(known, offset_min - written_min, 0), still_open)
        self.shared["stated_offset_min"] = np.where(known, offset_min, self.shared.get("stated_offset_min", np.nan))

    def assume_instants(self, offset_min: Array) -> None:
        """Times are a server's. An offset, in the time or given here, is the person's, but zero says nothing."""
        written_min = np.nan_to_num(self.stamps.offset_min)
        own_min = np.where(written_min == 0, offset_min, written_min)
        is_own = (own_min != 0) & (own_min % _ZONE_STEP_MIN == 0) & (np.abs(own_min) <= LARGEST_OFFSET_MIN)
        self.assume_utc()
        if is_own.any():
            self.state_offsets(np.where(is_own, own_min, np.nan))
            self.shared["zone"] = Column("", is_own.astype(np.uint8), _ZONES.texts)

    def state_zones(self, names: Column) -> None:
        """The same from each row's zone, such as Europe/London."""
        offset_min = np.full(len(self.table), np.nan)
        utc = self.stamps.moved(-self.stamps.offset_min, self.stamps.offset_min).day_first
        names_by_row = names.category
        for name in names_by_row.categories:
            if zone := zone_named(name):
                where = np.asarray(names_by_row == name) & ~np.isnan(self.stamps.offset_min)
                offset_min[where] = offsets_at(utc[where], zone)
        self.state_offsets(offset_min)

    def skip(self, where: Array, reason: str, fault: bool = False) -> None:
        """Leave rows out of all that is taken from here on."""
        self._report(where & self._open, reason, fault)
        self._open &= ~where

    def name_rest_by(self, row_types: Column) -> None:
        """Rows that nothing is taken from will be listed by what this column calls them."""
        self._row_types = row_types

    def glucose(
        self,
        kind: str,
        column: Column,
        where: Any = True,
        unit: Column | Unit | None = None,
        *,
        low: Any = False,
        high: Any = False,
        limits: tuple[Any, Any] = (SENSOR_FLOOR, SENSOR_CEILING),
        scale: Any = 1,
        **fields: Any,
    ) -> None:
        """Readings. Those that say Low or High, or that `low` or `high` picks, hold the limits, which are mg/dL."""
        wanted = where & self._open
        if not wanted.any():
            return
        says_low = column.non_numbers_match(_LOW_WORDS)
        says_high = column.non_numbers_match(_HIGH_WORDS)
        is_low = says_low | (low & ~says_high)
        is_high = (says_high | high) & ~is_low
        values = column.numbers * scale
        mark_codes = np.zeros(len(values), np.uint8)
        for code, (is_beyond, limit) in enumerate(zip((is_low, is_high), limits, strict=True), 1):
            np.copyto(values, limit, where=is_beyond)
            mark_codes[is_beyond] = code
        wanted = self._readable(wanted & (column.filled | is_low | is_high), ~np.isnan(values))
        marks = Column("", mark_codes, _MARKS.texts)
        self.event(kind, wanted, value=values, mark=marks, source_unit=_units_of(column, unit), **fields)

    def amount(self, kind: str, column: Column, where: Any = True, scale: Any = 1, **fields: Any) -> None:
        """A dose, a rate or carbohydrate. An amount of zero is nothing, but a rate of zero is a stopped pump."""
        wanted = where & self._open & column.filled
        if not wanted.any():
            return
        values = column.numbers * scale
        wanted = self._readable(wanted, (values >= 0) & (values < _LARGEST_AMOUNT))
        if kind != Kind.BASAL_RATE:
            wanted &= values > 0
        self.event(kind, wanted, value=values, **fields)

    def food(self, carbs: Column, words: Column, where: Any = True, scale: Any = 1, **fields: Any) -> None:
        """Carbs with their words, or a meal where there are words alone."""
        is_worded = words.filled
        self.amount(Kind.CARBS, carbs, where, scale, note=words.only(is_worded), **fields)
        self.event(Kind.MEAL, where & is_worded & ~(carbs.numbers > 0), note=words, **fields)

    def stated_total(self, kind: Kind, column: Column, where: Any = True) -> None:
        """The pump's own total, of one of DAY_TOTAL_KINDS, for the date of each row. Our sums are checked by it."""
        self.amount(kind, column, where)

    def doses(self, amounts: Column, names: Column, where: Any = True, **fields: Any) -> None:
        """Insulin whose kind is told by a product's name, or by words such as "long-acting"."""
        if not amounts.filled.any():
            return
        kinds = names.rewrite(kind_of_insulin).category
        for kind in DOSE_KINDS:
            self.amount(kind, amounts, where & np.asarray(kinds == kind), **fields)

    def notes(self, column: Column, where: Any = True, **fields: Any) -> None:
        self.event(Kind.NOTE, where & column.filled, note=column, **fields)

    def clock_changes(self, new_time: Column, where: Any = True) -> None:
        """Rows stamped on the old clock that say what it was set to."""
        new = parse_stamps(new_time, finds_year_first=False)
        by_day = (new.day_first - self.stamps.day_first) / MINUTE
        by_month = (new.month_first - self.stamps.month_first) / MINUTE
        # The date order is not known yet, but the wrong one can only make a change across midnight look longer.
        month_first_fits = np.isnan(by_day) | (np.abs(by_month) < np.abs(by_day))
        shift_min = np.round(np.where(month_first_fits, by_month, by_day))
        plausible = (np.abs(shift_min) >= SMALLEST_CHANGE_MIN) & (np.abs(shift_min) <= LARGEST_CHANGE_MIN)
        self.event(Kind.CLOCK_CHANGE, where & plausible, value=shift_min)

    def event(self, kind: str, where: Array, **fields: Any) -> None:
        where = self._of_possible_length(kind, where & self._open, (self.shared | fields).get("duration_min"))
        if not where.any():
            return
        self.used |= where
        chosen = slice(None) if where.all() else np.flatnonzero(where)
        taken = {name: _take(value, chosen) for name, value in (self.shared | fields).items()}
        source = {"file": self.table.source, "line": self.table.lines[chosen], "place": self.table.place.value}
        time = self.stamps.day_first[chosen]
        # These serve to finish the export, and go no further.
        working_columns = {
            "month_first": self.stamps.month_first[chosen],
            "offset_min": taken.get("offset_min", self.stamps.offset_min[chosen]),
            "stated_offset_min": _repeated(taken.get("stated_offset_min", np.float32("nan")), len(time)),
            "device_s": _repeated(taken.get("device_s", np.float32("nan")), len(time)),  # a transmitter's own count
            "origin": np.full(len(time), taken.get("origin", NO_ORIGIN), np.int16),  # to find exact repeats
            "person": _as_category(taken.get("person", ""), len(time)),
        }
        self.draft.parts.append(make_rows(taken | source | {"time": time, "kind": str(kind)}, working_columns))

    def list_rest(self, where: Array) -> None:
        """Account for rows that nothing was taken from."""
        if self._row_types is not None and where.any():
            types = self._row_types.take(where).category
            rest = np.flatnonzero(where)
            for name in types.categories[:_MOST_TYPES_NAMED]:
                if name:
                    of_type = np.zeros(len(where), bool)
                    of_type[rest[types == name]] = True
                    self._report(
                        of_type,
                        Message("Nothing is read from these rows of type “{name}”", name=name[:40]),
                        fault=False,
                    )
        self._report(where & ~self.used, _NOTHING_TAKEN, fault=False)

    def _of_possible_length(self, kind: str, where: Array, duration_min: Any) -> Array:
        if duration_min is None:
            return where
        longest_days = _LONGEST_DAYS.get(kind, _LONGEST_OTHER_DAYS)
        is_impossible = where & ((duration_min < 0) | (duration_min > longest_days * DAY_MIN))
        if not is_impossible.any():
            return where
        reason = Message("Its duration is below zero, or over the limit of {hours:,} hours", hours=24 * longest_days)
        self._report(is_impossible, reason, fault=True)
        return where & ~is_impossible

    def _readable(self, wanted: Array, readable: Array) -> Array:
        self._report(wanted & ~readable, _NOT_A_NUMBER, fault=True)
        return wanted & readable

    def _report(self, where: Array, reason: str, fault: bool) -> None:
        self.draft.left_out.add(self.table.source, self.table.lines[where], reason, fault, self.table.place)
        self.used |= where


def _units_of(values: Column, unit: Column | Unit | None) -> Column:
    """Each row's unit: from a column of units, or else from the cell itself, or else from the title."""
    if isinstance(unit, Unit):
        return Column.constant(unit.value, len(values))
    units = Column.constant(_unit_name(values.title), len(values))
    if values.matches(_UNIT_LETTER).any():
        units = values.rewrite(_unit_name).or_else(units)
    if unit is not None:
        units = unit.rewrite(_unit_name).or_else(units)
    return units


def _unit_name(text: str) -> str:
    unit = Unit.named_in(text)
    return unit.value if unit else ""


def _as_category(text: Any, size: int) -> pd.Categorical:
    return Column.constant(text, size).category if isinstance(text, str) else pd.Categorical(text)


def _repeated(value: Any, size: int) -> Array:
    return value if np.ndim(value) else np.full(size, value)


def _take(value: Any, chosen: Array | slice) -> Any:
    if isinstance(value, Column):
        return value.cell(0) if len(value.texts) == 1 else value.take(chosen).category
    if isinstance(value, np.ndarray | pd.Categorical):
        return value[chosen]
    return value
