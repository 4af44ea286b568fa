"""Glooko's zip of tables. Headers are translated, so each table is told by its shape or by its file's name."""

import re
from collections.abc import Callable

import numpy as np

from glucoscope.core.kinds import AUTOMATIC, Delivery, Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.formats.pump_rows import first_number, labelled, read_split_bolus
from glucoscope.readers.insulins import kind_of_insulin
from glucoscope.readers.tables.table import Table

_PARTS = r"((insulin|manual) data/)?[a-z_]+_data(_\d+)?"
_DATE_RANGE = re.compile(r"[^:\d]+: ?[\d./-]{8,10} ?[-–] ?[\d./-]{8,10}$")
_LONGEST_LABEL = 20
_GRAMS = re.compile(r"\((g|grams?)\)$", re.IGNORECASE)
_INSULIN_UNITS = re.compile(r"\((U|E|IE|UI|IU)\)$")
# Stand-ins for Low and High: 0.1 and 111.1 mmol/L, which are 2 and 2001 mg/dL.
_LOW_CODE = {Unit.MMOL: 0.1, Unit.MGDL: 2}
_HIGH_CODE = {Unit.MMOL: 111.1, Unit.MGDL: 2000}
_SUSPENDED = "susp|unterbr|angehalten|paus|stop|arr[êe]t|onderbr|sospe"

Reader = Callable[[Collector, Table], None]


def is_title(cells: list[str]) -> bool:
    """Such as "Name:A B,Date Range:2026-06-01 - 2026-06-15"."""
    return len(cells) == 2 and ":" in cells[0][:_LONGEST_LABEL] and bool(_DATE_RANGE.match(cells[1]))


def read(table: Table, draft: Draft) -> None:
    table.ignore("seri.*|n[uú]m[eé]rode?[is].*")
    read_rows = _reader_for(table)
    if read_rows is None:
        draft.skip_table(table, Message("A Glooko table that holds no glucose, insulin or carbs"))
        return
    read_rows(draft.collect(table, table[0]), table)


def _reader_for(table: Table) -> Reader | None:
    _, second, third, fourth, *_ = [*table.header, "", "", "", ""]
    file = table.source.rpartition("/")[2].lower()
    shapes: list[tuple[object, Reader]] = [
        (Unit.named_in(second) and not fourth, _read_sensor),
        (Unit.named_in(second), _read_fingersticks),
        (Unit.named_in(third), _read_boluses),
        ("%" in fourth, _read_basal),
        (_INSULIN_UNITS.search(second) and _INSULIN_UNITS.search(fourth), _read_day_totals),
        ("manual_insulin" in file or ("insul" in fourth.lower() and len(table.header) == 4), _read_injections),
        ("carbs_data" in file or _GRAMS.search(second), _read_carbs),
        ("food_data" in file or _GRAMS.search(third), _read_food),
        ("alarms_data" in file, _read_alarms),
        ("exercise_data" in file, _read_exercise),
        ("notes_data" in file, _read_notes),
    ]
    return next((reader for fits, reader in shapes if fits), None)


def _read_sensor(rows: Collector, table: Table) -> None:
    unit = Unit.named_in(table.header[1]) or Unit.MGDL
    values = table[1].numbers
    low = (values > 0) & (values <= _LOW_CODE[unit])
    rows.glucose(Kind.SENSOR, table[1], low=low, high=values >= _HIGH_CODE[unit], device=table[2])


def _read_fingersticks(rows: Collector, table: Table) -> None:
    rows.skip(table[2].filled, Message("Glucose typed in by hand, mostly for the bolus calculator"))
    rows.glucose(Kind.METER, table[1])


def _read_boluses(rows: Collector, table: Table) -> None:
    kind, carbs, delivered, extended = (table[index] for index in (1, 3, 5, 7))
    is_extended = extended.numbers > 0
    is_long_acting = kind.map(kind_of_insulin) == Kind.LONG_ACTING  # from a connected pen
    detail = labelled(len(table), {AUTOMATIC: kind.matches("auto")})
    rows.amount(Kind.BOLUS, delivered, ~is_extended & ~is_long_acting, detail=detail)
    rows.amount(Kind.LONG_ACTING, delivered, ~is_extended & is_long_acting)
    # A bolus that was stopped early delivered less than its two parts.
    immediate = np.fmin(first_number(table[6].numbers, delivered.numbers - extended.numbers), delivered.numbers)
    rest = first_number(delivered.numbers - np.maximum(immediate, 0), extended.numbers)
    read_split_bolus(rows, is_extended, immediate, rest)
    rows.amount(Kind.CARBS, carbs)


def _read_basal(rows: Collector, table: Table) -> None:
    kind, duration, rate, delivered = (table[index] for index in (1, 2, 4, 5))
    duration_min = duration.numbers
    is_stopped = kind.matches(_SUSPENDED)
    detail = labelled(len(table), {Delivery.AUTOMATIC: kind.matches("auto"), Delivery.TEMPORARY: kind.matches("temp")})
    is_injection = kind.map(kind_of_insulin) == Kind.LONG_ACTING
    rows.amount(Kind.LONG_ACTING, delivered, is_injection & ~rate.filled & ~(duration_min > 0))
    rows.amount(Kind.BASAL_RATE, rate, ~is_stopped, duration_min=duration_min, detail=detail)
    rows.event(Kind.BASAL_RATE, is_stopped, value=0.0, duration_min=duration_min, detail=Delivery.SUSPENDED)


def _read_day_totals(rows: Collector, table: Table) -> None:
    """Of an automated pump's basal, Glooko often gives nothing else. The boluses' total is the difference."""
    rows.stated_total(Kind.INSULIN_TOTAL, table[2])
    rows.stated_total(Kind.BASAL_TOTAL, table[3])


def _read_injections(rows: Collector, table: Table) -> None:
    product, units, acting = (table[index] for index in (1, 2, 3))
    is_known = product.map(kind_of_insulin) != Kind.INSULIN
    # As a source of their own, these are matched with the same dose or meal in a pump's table.
    rows.doses(units, product, is_known, detail=product, device="manual insulin")
    rows.doses(units, acting, ~is_known, detail=product, device="manual insulin")


def _read_carbs(rows: Collector, table: Table) -> None:
    rows.amount(Kind.CARBS, table[1], device="sensor app")


def _read_food(rows: Collector, table: Table) -> None:
    rows.amount(Kind.CARBS, table[2], note=table[1], device="food diary")
    rows.event(Kind.MEAL, ~(table[2].numbers > 0), note=table[1], device="food diary")


def _read_alarms(rows: Collector, table: Table) -> None:
    rows.event(Kind.ALARM, table[1].filled, detail=table[1])


def _read_exercise(rows: Collector, table: Table) -> None:
    rows.event(
        Kind.EXERCISE, table[0].filled, note=table["name|nom|nombre"], duration_min=table["d(ur|auer).*min.*"].numbers
    )


def _read_notes(rows: Collector, table: Table) -> None:
    rows.notes(table[1])


FORMAT = Format("Glooko", read, is_title, titled=True, part_names=_PARTS)
