"""Diasend's workbook, with a sheet each for fingersticks, sensor, insulin and settings. Columns go by position."""

import re

import numpy as np

from glucoscope.core.kinds import Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.formats.pump_rows import below_header, first_number, read_split_bolus
from glucoscope.readers.tables.table import Table

_FIRST_SHEET = re.compile(r"(name|namn|navn|naam|nom|nimi)\w* \w+ (gl[uyi][ck]|blood)", re.IGNORECASE)
_SENSOR_SHEET = re.compile(r"cgm|mcg|sensor", re.IGNORECASE)
_HOURLY_RATE = re.compile(r"\(\w+/[htu]\)$", re.IGNORECASE)
_TIME, _BASAL, _BOLUS_TYPE, _BOLUS, _IMMEDIATE, _EXTENDED, _DURATION, _CARBS, _NOTES = range(9)


def is_workbook(sheets: list[str]) -> bool:
    return any(_FIRST_SHEET.match(name) or name == "Insulin use and carbs" for name in sheets)


def read(sheet: Table, draft: Draft) -> None:
    table = below_header(sheet, lambda cells: _is_glucose_header(cells) or _is_insulin_header(cells), draft)
    if table is None:
        if _holds_entries(sheet.sheet):
            draft.skip_table(sheet, Message("This sheet's columns are not as Diasend writes them"), fault=True)
        else:
            draft.skip_table(
                sheet, Message("Pump settings, which have no date, or another sheet with no readings or doses")
            )
        return
    rows = draft.collect(table, table[_TIME])
    if _is_insulin_header(table.header):
        _read_insulin(rows, table)
    else:
        rows.glucose(Kind.SENSOR if _SENSOR_SHEET.search(sheet.sheet) else Kind.METER, table[1])


def _holds_entries(sheet: str) -> bool:
    return is_workbook([sheet]) or sheet == "CGM"


def _is_glucose_header(cells: list[str]) -> bool:
    """Such as "Time, mmol/L". A setting's unit comes with a number or a longer name."""
    return len(cells) > 1 and cells[0].isalpha() and bool(Unit.named_in(cells[1])) and not cells[1][0].isdigit()


def _is_insulin_header(cells: list[str]) -> bool:
    return len(cells) > _CARBS and bool(_HOURLY_RATE.search(cells[_BASAL]))


def _read_insulin(rows: Collector, table: Table) -> None:
    rows.amount(Kind.BASAL_RATE, table[_BASAL])
    whole = table[_BOLUS].numbers
    duration_min = table[_DURATION].numbers
    # Of some combination boluses the two parts are not known, and these are taken as given at once.
    is_all_extended = (duration_min > 0) & ~table[_BOLUS_TYPE].matches("[ck]omb|dual|multi")
    extended = first_number(
        whole - table[_IMMEDIATE].numbers,
        np.minimum(table[_EXTENDED].numbers, whole),
        np.where(is_all_extended, whole, 0),
    )
    is_split = extended > 0
    rows.amount(Kind.BOLUS, table[_BOLUS], ~is_split)
    read_split_bolus(rows, is_split, whole - extended, extended, duration_min)
    rows.amount(Kind.CARBS, table[_CARBS])
    # Only newer workbooks have these.
    rows.stated_total(Kind.INSULIN_TOTAL, table["totaldailydose.*"])
    rows.stated_total(Kind.BASAL_TOTAL, table["totaldailybasal.*"])
    rows.notes(table[_NOTES], ~table[_NOTES].matches("^Combination unknown$"))


FORMAT = Format("Diasend", read, is_workbook=is_workbook)
