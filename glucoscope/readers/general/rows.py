"""Taking the rows of a general table, once its layout is known."""

import re
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import AUTOMATIC, Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.draft import SENSOR_OR_METER, Collector, Draft
from glucoscope.readers.general import names
from glucoscope.readers.general.amount_units import names_a_unit, scale_of
from glucoscope.readers.general.commas import with_whole_numbers
from glucoscope.readers.general.events import Events
from glucoscope.readers.general.layout import Layout
from glucoscope.readers.general.layout_inference import infer_layout
from glucoscope.readers.general.people import person_of_each_row
from glucoscope.readers.insulins import doses_in, kind_of_insulin
from glucoscope.readers.roles import (
    AMOUNT_ROLES,
    DATA_ROLES,
    EVENT_MEANINGS,
    GLUCOSE_MEANINGS,
    READING_ROLES,
    Meaning,
    Role,
)
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.numbers import parse_number
from glucoscope.readers.tables.stamps import LARGEST_OFFSET_MIN
from glucoscope.readers.tables.table import Table

DAY_ZERO = date(2000, 1, 1)  # stands in for the start that a study's day numbers count from

_MGDL_PER_GRAM_A_LITRE = 100
_SAME_FINGERSTICK_S = 600
_LARGEST_DAY_NUMBER = 10_000
_MOST_INJECTIONS_A_DAY = 3
_AUTOMATIC = r"auto|\bsmb\b|micro"


def read(table: Table, draft: Draft) -> None:
    layout = infer_layout(table, draft)
    _Reading(replace(layout, table=with_whole_numbers(layout)), draft).take_rows()


class _Reading:
    def __init__(self, layout: Layout, draft: Draft) -> None:
        self.layout = layout
        self.table = layout.table
        self.draft = draft
        self.events = Events(layout)
        self._collectors: dict[tuple[int | None, int | None], Collector] = {}

    def take_rows(self) -> None:
        if len(self.layout.having(Role.METER)) > 1:  # one test is often written as a reading and as a calibration
            self.draft.repeats_s[Kind.METER] = _SAME_FINGERSTICK_S
        if self.table.header[:1] == [""] and self.layout.counts_rows(0):
            self.table.usage.columns.add(0)
        for index in self.layout.having(*DATA_ROLES, Role.NOTE):
            role = self.layout.roles[index]
            rows = self._collector_for(index)
            if role in READING_ROLES:
                self._take_readings(rows, index)
            elif role in AMOUNT_ROLES:
                self._take_amounts(rows, index)
            elif role is Role.DOSES_IN_WORDS:
                self._take_written_doses(rows, index)
            elif role is Role.FOOD:
                self.events.take_meals(rows, index)
            elif role is Role.EXERCISE:
                self.events.take_exercise(rows, index)
            else:
                self.events.take_notes(rows, index)
        types = self.layout.type_column
        if types is not None and set(self.layout.row_types.values()) & set(EVENT_MEANINGS):
            self.events.take_typed(self._collector_for(types), types)
        for index in filter(lambda index: index not in self.layout.roles, range(self.table.width)):
            if self.table.peek(index).mostly(lambda text: bool(doses_in(text, ""))):
                self.draft.left_out.add_columns(self.table.source, [self.table.title(index)])

    def _column(self, role: Role) -> Column:
        return self.table[self.layout.first(role)]

    def _collector_for(self, index: int) -> Collector:
        day = self.layout.partner(index, self.layout.having(Role.TIME, Role.DAY_NUMBER))
        clock = self.layout.partner(index, self.layout.having(Role.CLOCK))
        if (day, clock) not in self._collectors:
            self._collectors[day, clock] = self._start_collecting(day, clock)
        return self._collectors[day, clock]

    def _start_collecting(self, day: int | None, clock: int | None) -> Collector:
        dates = self.table[day]
        if day is not None and self.layout.roles[day] is Role.DAY_NUMBER:
            dates = dates.rewrite(_date_of_day_number)
            self.draft.left_out.remark(
                Message(
                    "The table has day numbers and no dates, so day 0 is shown as {day:long_date}. The days of the "
                    "week are not real.",
                    day=DAY_ZERO,
                )
            )
        if clock is None:
            dates, clocks = self._with_am_pm(dates), None
        else:
            clocks = self._with_am_pm(self.table[clock])
        person = person_of_each_row(self._column(Role.PERSON))
        rows = self.draft.collect(self.table, dates, clocks, person=person, device=self._column(Role.DEVICE))
        says_utc = names.says_utc(dates.title) or names.says_utc(self.table.peek(clock).title)
        if says_utc and not np.nan_to_num(rows.stamps.offset_min).any():  # a row's own offset outranks the heading
            rows.assume_utc()
        if (rows.stamps.offset_min == 0).any() and self.layout.having(Role.OFFSET):
            _state_local_time(rows, self._column(Role.OFFSET))
        rows.skip(self.table[names.CONTROL_TEST].filled, Message("A test of the meter with control solution"))
        rows.name_rest_by(self.table[self.layout.first(Role.TYPE, Role.INSULIN_TYPE)])
        return rows

    def _with_am_pm(self, times: Column) -> Column:
        if not self.layout.having(Role.AM_PM):
            return times
        pairs = zip(times.text, self._column(Role.AM_PM).text, strict=True)
        return Column.of((f"{time} {half}".strip() for time, half in pairs), times.title)

    def _take_readings(self, rows: Collector, index: int) -> None:
        role = self.layout.roles[index]
        if self.layout.holds_scans(index):
            self._take_glucose(rows, index, Meaning.SCAN, True)
        elif role in (Role.SENSOR, Role.METER):
            self._take_glucose(rows, index, Meaning(role.value), True)
        elif self.layout.type_column is None:
            self._take_glucose(rows, index, Meaning.GLUCOSE, True)
        else:
            types = self.table[self.layout.type_column].category
            for meaning in dict.fromkeys(self.layout.row_types.values()):
                texts = [text for text, meant in self.layout.row_types.items() if meant is meaning]
                self._take_typed(rows, index, meaning, types.isin(texts))

    def _take_typed(self, rows: Collector, index: int, meaning: Meaning | None, where: Array) -> None:
        if meaning in GLUCOSE_MEANINGS:
            self._take_glucose(rows, index, meaning, where)
        elif meaning is not None and meaning not in (Meaning.IGNORE, *EVENT_MEANINGS):
            unit = self._column(Role.UNIT)
            kind = Kind(meaning.value)
            types = self.table[self.layout.type_column]
            by_unit = unit.map(lambda text: scale_of(text, kind) if names_a_unit(text) else np.nan, float)
            scale = np.where(unit.filled, by_unit, types.map(lambda text: scale_of(text, kind), float))
            rows.skip(
                where & np.isnan(scale), Message("Glucoscope cannot read this unit for this type of row"), fault=True
            )
            if kind is Kind.BASAL_RATE:
                rows.amount(kind, self.table[index], where, scale, origin=index)
            elif kind is Kind.CARBS:
                rows.amount(kind, self.table[index], where, note=self.events.words, origin=index)
            else:
                self._take_amount(rows, index, kind, where, types)

    def _take_glucose(self, rows: Collector, index: int, meaning: Meaning | None, where: Any) -> None:
        values = self.table[index]
        unit = self._column(Role.UNIT)
        in_grams = unit.map(names.is_in_grams_per_litre, bool) | names.is_in_grams_per_litre(values.title)
        has_other_unit = unit.filled & ~unit.map(Unit.named_in, bool) & ~in_grams
        if not Unit.named_in(values.title):
            rows.skip(where & values.filled & has_other_unit, Message("The unit is not a glucose unit"))
        fields: dict[str, Any] = {"origin": index}
        if in_grams.any():
            fields["scale"] = np.where(in_grams, _MGDL_PER_GRAM_A_LITRE, 1)
            unit = Column.of(np.where(in_grams, Unit.MGDL.value, unit.text))
        if len(self._traces_on_the_clock_of(index)) > 1:
            fields["device"] = values.title
        kind = SENSOR_OR_METER if meaning is Meaning.GLUCOSE else str(meaning)
        rows.glucose(kind, values, where, unit, **fields)

    def _traces_on_the_clock_of(self, index: int) -> list[int]:
        """Two that share a clock are two devices."""
        traces = [
            trace for trace in self.layout.having(Role.GLUCOSE, Role.SENSOR) if not self.layout.holds_scans(trace)
        ]
        if index not in traces:
            return []
        return [other for other in traces if self._collector_for(other) is self._collector_for(index)]

    def _take_amounts(self, rows: Collector, index: int) -> None:
        kind = Kind(self.layout.roles[index].value)
        descriptions = self._column(Role.INSULIN_TYPE).or_else(self._column(Role.TYPE))
        everywhere = np.ones(len(self.table), bool)
        if kind is Kind.BASAL_RATE:
            is_suspended = self.table[index].matches("suspend")
            rows.event(kind, is_suspended, value=0.0, detail="suspended", origin=index)
            # A unit that is not understood was asked about, and the user has said that it is U/h.
            scale = np.nan_to_num(scale_of(self.layout.title(index), kind), nan=1)
            rows.amount(kind, self.table[index], ~is_suspended, scale, origin=index)
        elif kind is Kind.CARBS:
            rows.amount(kind, self.table[index], note=self.events.words, origin=index)
        else:
            self._take_amount(rows, index, kind, everywhere, descriptions)

    def _take_amount(self, rows: Collector, index: int, kind: Kind, where: Array, descriptions: Column) -> None:
        amounts = self.table[index]
        if kind not in (Kind.BOLUS, Kind.INSULIN):
            rows.amount(kind, amounts, where, origin=index)
            return
        where = where & amounts.filled
        rows.skip(
            where & descriptions.matches("prim(e|ing)"),
            Message("Priming: insulin that prepares a pump or pen and does not enter the body"),
        )
        is_basal = where & descriptions.matches("basal") & ~descriptions.matches("long|bolus")
        if not _are_injections(rows, is_basal) or descriptions.take(is_basal).matches("temp|rate").any():
            rows.skip(
                is_basal, Message("Basal insulin, but the file does not say if it is a rate or a dose"), fault=True
            )
        is_automatic = descriptions.matches(_AUTOMATIC) | bool(re.search(_AUTOMATIC, amounts.title, re.IGNORECASE))
        rows.amount(Kind.BOLUS, amounts, where & is_automatic, detail=AUTOMATIC, origin=index)
        is_slow = descriptions.rewrite(kind_of_insulin).matches(Kind.LONG_ACTING)
        if kind is Kind.BOLUS:
            rows.amount(Kind.BOLUS, amounts, where & ~is_automatic & ~is_slow, origin=index)
            where = where & is_slow
        rows.doses(amounts, descriptions, where & ~is_automatic, origin=index)

    def _take_written_doses(self, rows: Collector, index: int) -> None:
        column = self.table[index]
        doses_by_text = {text: doses_in(text, column.title) for text in column.texts.to_pylist()}
        for turn in range(max(map(len, doses_by_text.values()))):
            this_turn = {text: doses[turn] for text, doses in doses_by_text.items() if turn < len(doses)}
            amounts = column.translate({text: dose.units for text, dose in this_turn.items()})
            products = column.translate({text: dose.name for text, dose in this_turn.items()})
            rows.doses(amounts, products, origin=index + turn * self.table.width)


def _date_of_day_number(text: str) -> str:
    days = parse_number(text)
    if not abs(days) <= _LARGEST_DAY_NUMBER:
        return ""
    return (DAY_ZERO + timedelta(days=days)).isoformat()


def _state_local_time(rows: Collector, column: Column) -> None:
    """From zones' names, or from offsets in hours, minutes, seconds or as +02:00."""
    if column.matches("/").any():
        rows.state_zones(column)
        return
    offsets = column.map(_offset_number, float)
    largest = np.nanmax(np.abs(offsets), initial=0)
    if largest <= LARGEST_OFFSET_MIN / 60:
        offsets *= 60
    elif largest > LARGEST_OFFSET_MIN:
        offsets /= 60
    if largest > 0:  # a column of zeros is how a server says that it does not know
        rows.state_offsets(offsets)


def _offset_number(text: str) -> float:
    match = re.fullmatch(r"(?:UTC|GMT)? ?([+-])(\d\d?):(\d\d)|(?:UTC|GMT)?([+-])([01]\d)(00|30|45)", text)
    if not match:
        return parse_number(text)
    sign, hours, minutes = filter(None, match.groups())
    return int(f"{sign}1") * (60 * int(hours) + int(minutes))


def _are_injections(rows: Collector, where: Array) -> bool:
    """A pen gives basal insulin once or twice a day, and a pump all the time."""
    days = np.fmin(rows.stamps.day_first[where], rows.stamps.month_first[where]).astype("datetime64[D]")
    return len(days) <= _MOST_INJECTIONS_A_DAY * len(np.unique(days))
