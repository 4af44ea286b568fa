"""The UCI (AIM-94) diabetes logs: date, time, code and value, with no header."""

from dataclasses import replace

import numpy as np

from glucoscope.readers.column import parse_number
from glucoscope.readers.dates import is_date
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.local_time import MONTH_FIRST
from glucoscope.readers.table import Table

CODES: dict[float, tuple[str, str]] = {
    33: ("bolus", "regular"),
    34: ("long_acting", "NPH"),
    35: ("long_acting", "ultralente"),
    48: ("meter", ""),
    57: ("meter", ""),
    58: ("meter", "before breakfast"),
    59: ("meter", "after breakfast"),
    60: ("meter", "before lunch"),
    61: ("meter", "after lunch"),
    62: ("meter", "before dinner"),
    63: ("meter", "after dinner"),
    64: ("meter", "before a snack"),
    65: ("symptom", "symptoms of a low"),
    66: ("meal", "usual meal"),
    67: ("meal", "larger meal than usual"),
    68: ("meal", "smaller meal than usual"),
    69: ("exercise", "usual exercise"),
    70: ("exercise", "more exercise than usual"),
    71: ("exercise", "less exercise than usual"),
    72: ("note", "special event"),
}


def is_row(cells: list[str]) -> bool:
    return len(cells) == 4 and parse_number(cells[2]) in CODES and is_date(cells[0])


def read(table: Table, draft: Draft) -> None:
    draft.usual_order = MONTH_FIRST
    rows = draft.collect(table, table[0], table[1])
    codes, value = table[2].numbers, replace(table[3], title="mg/dL")
    rows.skip(~table[0].filled | ~value.filled, "The record is incomplete or broken over two lines", fault=True)
    rows.skip(~np.isin(codes, list(CODES)), "Undocumented code", fault=True)
    detail = table[2].rewrite(lambda code: CODES.get(parse_number(code), ("", ""))[1])
    for kind in dict.fromkeys(kind for kind, _ in CODES.values()):
        own = np.isin(codes, [code for code in CODES if CODES[code][0] == kind])
        if kind == "meter":
            rows.glucose(kind, value, own, detail=detail)
        elif kind in ("bolus", "long_acting"):
            rows.amount(kind, value, own, detail=detail)
        else:
            rows.event(kind, own, detail=detail)


FORMAT = Format("UCI diabetes log", read, is_row=is_row)
