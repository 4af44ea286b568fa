"""Small tables about people, such as a roster. Every refusal names the row as a spreadsheet numbers it."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from glucoscope.cohort.reasons import BadSheet
from glucoscope.model.errors import Unavailable
from glucoscope.model.members import Member
from glucoscope.readers.decoding import as_utf8
from glucoscope.readers.export import unescape_formula
from glucoscope.readers.workbook import worksheets

PERSON = "person"

_SEPARATORS = ",;\t"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_ROWS = 100_000
_IGNORED = ("", "settings", "glucoscope_version")  # our own downloads carry the last two

# The content of a CSV file or a workbook, or its columns.
Sheet: TypeAlias = bytes | pd.DataFrame


@dataclass(frozen=True)
class SheetRow:
    number: int
    member: Member
    cells: dict[str, str]  # all but the person, by their column's name in lower case

    def required(self, column: str) -> str:
        if not self.cells[column]:
            raise Unavailable(BadSheet.EMPTY_CELL, row=self.number, column=column)
        return self.cells[column]


def rows_of(sheet: Sheet, members: Sequence[Member], needed: Sequence[str] = ()) -> list[SheetRow]:
    """Each row that is not blank, with the member whom it names."""
    header, *lines = _lines_of(sheet) or [[]]
    columns = [name.strip().lower() for name in header]
    _check_columns(columns, [PERSON, *needed])
    members_by_name = defaultdict(list)
    for member in members:
        members_by_name[_comparable(member.name)].append(member)

    rows = []
    for number, line in enumerate(lines, start=2):
        values = [unescape_formula(value.strip()) for value in line]
        if not any(values):
            continue
        if any(values[len(columns) :]):
            raise Unavailable(BadSheet.TOO_MANY_CELLS, row=number)
        values += [""] * (len(columns) - len(values))
        cells = {column: value for column, value in zip(columns, values, strict=False) if column not in _IGNORED}
        name = cells.pop(PERSON)
        rows.append(SheetRow(number, _the_one(members_by_name[_comparable(name)], name, number), cells))
    if not rows:
        raise Unavailable(BadSheet.NO_ROWS)
    return rows


def read_roster(sheet: Sheet, members: Sequence[Member]) -> dict[str, dict[str, str]]:
    """The attributes of each member that it lists, by their id."""
    rows_by_id: dict[str, SheetRow] = {}
    for row in rows_of(sheet, members):
        if earlier := rows_by_id.get(row.member.id):
            raise Unavailable(
                BadSheet.REPEATED_PERSON, row=row.number, other_row=earlier.number, person=row.member.name
            )
        rows_by_id[row.member.id] = row
    return {person_id: row.cells for person_id, row in rows_by_id.items()}


def _lines_of(sheet: Sheet) -> list[list[str]]:
    if isinstance(sheet, pd.DataFrame):
        return _lines_of_frame(sheet)
    if sheet.startswith(_WORKBOOK_SIGNATURES):
        return _lines_of_workbook(sheet)
    return _lines_of_text(as_utf8(sheet).decode()) if sheet else []


def _lines_of_workbook(content: bytes) -> list[list[str]]:
    """Of its first sheet."""
    cells_by_row = {}
    for worksheet in worksheets("", content)[:1]:
        cells_by_row = dict(worksheet.first_rows(_MOST_ROWS))
    return [list(cells_by_row.get(row, [])) for row in range(1, max(cells_by_row, default=0) + 1)]


def _lines_of_text(text: str) -> list[list[str]]:
    first_line = text.partition("\n")[0]
    separator = max(_SEPARATORS, key=first_line.count)
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except csv.Error:
        raise Unavailable(BadSheet.NOT_A_TABLE) from None


def _lines_of_frame(frame: pd.DataFrame) -> list[list[str]]:
    lines: Iterable[Iterable[Any]] = [frame.columns, *frame.itertuples(index=False)]
    return [["" if pd.isna(value) else str(value) for value in line] for line in lines]


def _check_columns(columns: list[str], needed: list[str]) -> None:
    for column in needed:
        if column not in columns:
            raise Unavailable(BadSheet.MISSING_COLUMN, column=column, needed=",".join(needed))
    for column in columns:
        if column and columns.count(column) > 1:
            raise Unavailable(BadSheet.REPEATED_COLUMN, column=column)


def _the_one(namesakes: list[Member], name: str, row: int) -> Member:
    if not name:
        raise Unavailable(BadSheet.EMPTY_CELL, row=row, column=PERSON)
    if not namesakes:
        raise Unavailable(BadSheet.UNKNOWN_PERSON, row=row, person=name)
    if len(namesakes) > 1:
        raise Unavailable(BadSheet.AMBIGUOUS_PERSON, row=row, person=name)
    return namesakes[0]


def _comparable(name: str) -> str:
    return " ".join(name.casefold().split())
