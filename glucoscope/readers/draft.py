"""What a format's reader has found, before dates, zone and unit are settled for the whole export."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.model.arrays import MINUTE, Array
from glucoscope.model.rows import make_rows
from glucoscope.model.units import Unit
from glucoscope.readers.answers import Answers
from glucoscope.readers.clock import LARGEST_CHANGE_MIN, SMALLEST_CHANGE_MIN
from glucoscope.readers.column import Column
from glucoscope.readers.dates import Stamps, parse_stamps
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.table import Table

SENSOR_OR_METER = "glucose"  # a kind that the spacing of the readings will decide

_LOW_WORDS = r"^(0?lo|low|niedrig|baj[oa]|bas(s[oe])?|laag|l[åa][gv]t?|baixo|niski|matala|<.*\d.*)$"
_HIGH_WORDS = r"^(0?hi|high|hoch|alt[oa]|haute?|élevée?|hoog|h[öø][gjy]t?|wysoki|korkea|>.*\d.*)$"


@dataclass
class Draft:
    answers: Answers
    parts: list[pd.DataFrame] = field(default_factory=list)
    trials: list[pd.DataFrame] = field(default_factory=list)
    left_out: LeftOut = field(default_factory=LeftOut)
    # Rows, used or not, whose date is possible only day-first and only month-first.
    order_evidence: Array = field(default_factory=lambda: np.zeros(2, int))
    title_dates: list[tuple[float, float]] = field(default_factory=list)
    usual_order: str = ""  # the format's fixed date order, if it has one
    # By kind: an equal value within this many seconds is the same event written again.
    repeats_s: dict[str, int] = field(default_factory=dict)
    _collectors: list["Collector"] = field(default_factory=list)

    def collect(self, table: Table, dates: Column, clocks: Column | None = None, **shared: Any) -> "Collector":
        """Start taking rows from a table. `shared` columns, such as person, go with everything that is taken."""
        stamps = parse_stamps(dates, clocks)
        not_day, not_month = np.isnat(stamps.day_first), np.isnat(stamps.month_first)
        self.order_evidence += [(not_month & ~not_day).sum(), (not_day & ~not_month).sum()]
        self._collectors.append(Collector(self, table, stamps, shared))
        return self._collectors[-1]

    def close(self) -> None:
        """Account for the rows that nothing was taken from, and let go of the tables."""
        for collector in self._collectors:
            collector.skip(~collector.used, "No reading, dose, meal or note")
        self._collectors.clear()

    def absorb(self, other: "Draft") -> None:
        """Take in another part of the same export."""
        self.parts += other.parts
        self.trials += other.trials
        self.left_out.omissions += other.left_out.omissions
        self.order_evidence += other.order_evidence
        self.title_dates += other.title_dates
        self.usual_order = other.usual_order
        self.repeats_s |= other.repeats_s


class Collector:
    """Takes rows from one table. `where` is a mask, and extra fields are columns, arrays or single values."""

    def __init__(self, draft: Draft, table: Table, stamps: Stamps, shared: dict[str, Any]) -> None:
        self.draft, self.table, self.stamps, self.shared = draft, table, stamps, shared
        self.used = np.zeros(len(table), bool)
        self._open = np.ones(len(table), bool)

    def assume_utc(self) -> None:
        shift = (60 * np.nan_to_num(self.stamps.offset_min)).astype("timedelta64[s]")
        self.stamps = Stamps(self.stamps.day_first - shift, self.stamps.month_first - shift, np.zeros(len(shift)))

    def state_offsets(self, offset_min: Array) -> None:
        """The device's own offsets from UTC. Times written in UTC are moved by them onto its clock."""
        known = np.abs(offset_min) <= 14 * 60
        shift = (60 * np.nan_to_num(np.where(known, offset_min - self.stamps.offset_min, 0))).astype("timedelta64[s]")
        unsure = np.where(known, np.nan, self.stamps.offset_min)
        self.stamps = Stamps(self.stamps.day_first + shift, self.stamps.month_first + shift, unsure)
        self.shared["stated_offset_min"] = np.where(known, offset_min, np.nan)

    def skip(self, where: Array, reason: str, fault: bool = False) -> None:
        self._report(where & self._open, reason, fault)
        self._open &= ~where

    def glucose(self, kind: str, column: Column, where: Any = True, unit: Column | None = None, **fields: Any) -> None:
        words = np.where(column.matches(_LOW_WORDS), 1, 2 * column.matches(_HIGH_WORDS))
        marks = np.where(words > 0, words, fields.pop("low", 0) + 2 * fields.pop("high", 0))
        named = column.rewrite(_unit_name)
        in_title = Column.blank(len(self.table)).rewrite(lambda _: _unit_name(column.title))
        if unit is not None:
            named = unit.rewrite(_unit_name).or_else(named)
        mark = Column("", marks, np.array(["", "low", "high"], object))
        values = column.numbers
        wanted = self._readable(where & self._open & (column.filled | (marks > 0)), ~np.isnan(values) | (marks > 0))
        self.event(kind, wanted, value=values, mark=mark, source_unit=named.or_else(in_title), **fields)

    def amount(self, kind: str, column: Column, where: Any = True, scale: Any = 1, **fields: Any) -> None:
        """A dose, a rate or carbohydrate. An amount of zero is nothing, but a rate of zero is a stopped pump."""
        values = column.numbers * scale
        wanted = self._readable(where & self._open & column.filled, (values >= 0) & (values < 10_000))
        self.event(kind, wanted & ((values > 0) | (kind == "basal_rate")), value=values, **fields)

    def notes(self, column: Column, where: Any = True) -> None:
        self.event("note", where & column.filled, note=column)

    def clock_changes(self, new_time: Column, where: Any = True) -> None:
        """Rows stamped on the old clock that say what it was set to."""
        new, old = parse_stamps(new_time), self.stamps
        # The date order is not settled yet, but the wrong one can only make a change across midnight look longer.
        by_day, by_month = (new.day_first - old.day_first) / MINUTE, (new.month_first - old.month_first) / MINUTE
        shift = np.round(np.where(np.isnan(by_day) | (np.abs(by_month) < np.abs(by_day)), by_month, by_day))
        plausible = (np.abs(shift) >= SMALLEST_CHANGE_MIN) & (np.abs(shift) <= LARGEST_CHANGE_MIN)
        self.event("clock_change", where & plausible, value=shift)

    def event(self, kind: str, where: Array, **fields: Any) -> None:
        where = where & self._open
        if not where.any():
            return
        self.used |= where
        fields = {"offset_min": self.stamps.offset_min, "person": "", "device": "", **self.shared, **fields}
        taken = {name: _take(value, where) for name, value in fields.items()}
        rows = make_rows(
            {**taken, "time": self.stamps.day_first[where], "kind": kind}
            | {"file": self.table.source, "line": self.table.lines[where]}
        )
        rows["month_first"] = self.stamps.month_first[where]
        rows["offset_min"] = taken["offset_min"]
        for name in ("device_s", "stated_offset_min"):
            rows[name] = taken.get(name, np.float32("nan"))
        for name in ("person", "device"):
            rows[name] = pd.Series(taken[name], index=rows.index, dtype="category")
        self.draft.parts.append(rows)

    def _readable(self, wanted: Array, readable: Array) -> Array:
        self._report(wanted & ~readable, "The value is not a usable number", fault=True)
        return wanted & readable

    def _report(self, where: Array, reason: str, fault: bool) -> None:
        self.draft.left_out.add(self.table.source, self.table.lines[where], reason, fault)
        self.used |= where


def _unit_name(text: str) -> str:
    return str(Unit.named_in(text) or "")


def _take(value: Any, where: Array) -> Any:
    if isinstance(value, Column):
        return value.take(where).category.remove_unused_categories()
    return value[where] if isinstance(value, np.ndarray) else value
