"""The UCI (AIM-94) diabetes logs: date, time, code and value, with no header."""

import numpy as np

from glucoscope.core.kinds import DOSE_KINDS, Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.answers import MONTH_FIRST
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.tables.dates import is_date
from glucoscope.readers.tables.numbers import parse_number
from glucoscope.readers.tables.table import Table

DATE, TIME, CODE, VALUE = range(4)

# Each kind's codes, and the detail that each gives.
CODES: dict[Kind, dict[float, str]] = {
    Kind.BOLUS: {33: "regular"},
    Kind.LONG_ACTING: {34: "NPH", 35: "ultralente"},
    Kind.METER: {
        48: "",
        57: "",
        58: "before breakfast",
        59: "after breakfast",
        60: "before lunch",
        61: "after lunch",
        62: "before dinner",
        63: "after dinner",
        64: "before a snack",
    },
    Kind.SYMPTOM: {65: "symptoms of a low"},
    Kind.MEAL: {66: "usual meal", 67: "larger meal than usual", 68: "smaller meal than usual"},
    Kind.EXERCISE: {69: "usual exercise", 70: "more exercise than usual", 71: "less exercise than usual"},
    Kind.NOTE: {72: "special event"},
}
_DETAILS = {code: detail for details in CODES.values() for code, detail in details.items()}


def is_row(cells: list[str]) -> bool:
    return len(cells) == VALUE + 1 and parse_number(cells[CODE]) in _DETAILS and is_date(cells[DATE])


def read(table: Table, draft: Draft) -> None:
    draft.usual_order = MONTH_FIRST
    codes = table[CODE].numbers
    values = table[VALUE]
    details = table[CODE].rewrite(lambda code: _DETAILS.get(parse_number(code), ""))
    rows = draft.collect(table, table[DATE], table[TIME], detail=details)
    rows.skip(
        ~table[DATE].filled | ~values.filled, Message("The record is incomplete or broken over two lines"), fault=True
    )
    rows.skip(~np.isin(codes, list(_DETAILS)), Message("Unknown code"), fault=True)
    for kind, own_codes in CODES.items():
        of_kind = np.isin(codes, list(own_codes))
        if kind is Kind.METER:
            rows.glucose(kind, values, of_kind, Unit.MGDL)
        elif kind in DOSE_KINDS:
            rows.amount(kind, values, of_kind)
        else:
            rows.event(kind, of_kind)


FORMAT = Format("UCI diabetes log", read, is_row=is_row)
