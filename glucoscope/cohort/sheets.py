"""Small tables about people, such as a roster. Rows are numbered as a spreadsheet numbers them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import pandas as pd

from glucoscope.cohort.labels import comparable
from glucoscope.cohort.members import Member
from glucoscope.cohort.reasons import BadSheet, SkipReason
from glucoscope.core.errors import Unavailable
from glucoscope.readers.export import unescape_formula
from glucoscope.readers.general import names
from glucoscope.readers.tables.cells import NumberedRow
from glucoscope.readers.tables.decoding import as_utf8
from glucoscope.readers.tables.delimited import DelimitedText
from glucoscope.readers.tables.table import clean_cells, find_names
from glucoscope.readers.tables.workbook import worksheets

PERSON = "person"

PERSON_PATTERN = f"{names.PERSON}|{names.PERSON_OR_ROW}|(full|display)name|(study|record)id"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LINE_END = re.compile(r"\r\n|\r|\n")
_MOST_ROWS = 100_000
_MOST_TITLE_ROWS = 30
IGNORED = ("", "settings", "glucoscope_version")  # our own downloads carry the last two

# The content of a CSV file or a workbook, or its columns.
Sheet: TypeAlias = bytes | pd.DataFrame
_Lines: TypeAlias = dict[int, list[str]]  # the rows that are not blank, by number
_Naming: TypeAlias = Callable[[list[str], Collection[list[str]]], list[str]]  # from a row, and all of its sheet's


@dataclass(frozen=True)
class SheetRow:
    number: int
    member: Member
    cells: dict[str, str]  # all but the person, by their column's name in lower case


@dataclass(frozen=True, order=True)
class SkippedRow:
    number: int
    reason: SkipReason
    person: str = ""


@dataclass(frozen=True)
class Roster:
    attributes: dict[str, dict[str, str]]  # of each member that it lists, by their id
    skipped: list[SkippedRow]


@dataclass(frozen=True)
class Header:
    number: int
    columns: list[str]
    lines: _Lines  # of its whole sheet

    @property
    def below(self) -> _Lines:
        return {number: cells for number, cells in self.lines.items() if number > self.number}


def rows_of(
    sheet: Sheet,
    members: Sequence[Member],
    patterns: Mapping[str, str],
    needed: Sequence[str] = (),
) -> tuple[list[SheetRow], list[SkippedRow]]:
    """Each row that names one member, and those that do not. `patterns` are other headings that a column may have."""
    members_by_name = defaultdict(list)
    for member in members:
        members_by_name[comparable(member.name)].append(member)
    header = find_header(
        sheet, partial(_column_names, known=set(members_by_name), patterns=patterns), [PERSON, *needed]
    )
    columns = header.columns

    rows = []
    skipped = [SkippedRow(number, SkipReason.TITLE) for number in header.lines if number < header.number]
    for number, line in header.below.items():
        values = line + [""] * (len(columns) - len(line))
        cells = {column: value for column, value in zip(columns, values, strict=False) if column not in IGNORED}
        name = cells.pop(PERSON)
        namesakes = members_by_name.get(comparable(name), [])
        if len(line) > len(columns):
            skipped.append(SkippedRow(number, SkipReason.TOO_MANY_CELLS, name))
        elif not name:
            skipped.append(SkippedRow(number, SkipReason.NO_PERSON))
        elif not namesakes:
            skipped.append(SkippedRow(number, SkipReason.UNKNOWN_PERSON, name))
        elif len(namesakes) > 1:
            skipped.append(SkippedRow(number, SkipReason.AMBIGUOUS_PERSON, name))
        else:
            rows.append(SheetRow(number, namesakes[0], cells))
    if not rows:
        raise nothing_usable(skipped)
    return rows, skipped


def nothing_usable(skipped: Sequence[SkippedRow]) -> Unavailable:
    """The refusal of a table of which every row was skipped. It gives the first one's reason."""
    for row in sorted(skipped):
        if row.reason is not SkipReason.TITLE:
            return Unavailable(row.reason, row=row.number, person=row.person)
    return Unavailable(BadSheet.NO_ROWS)


def read_roster(sheet: Sheet, members: Sequence[Member]) -> Roster:
    rows, skipped = rows_of(sheet, members, {})
    first_rows: dict[str, SheetRow] = {}
    for row in rows:
        first = first_rows.setdefault(row.member.id, row)
        if first.cells != row.cells:
            raise Unavailable(BadSheet.REPEATED_PERSON, row=row.number, other_row=first.number, person=row.member.name)
        if first is not row:
            skipped.append(SkippedRow(row.number, SkipReason.REPEAT, row.member.name))
    return Roster({person_id: row.cells for person_id, row in first_rows.items()}, sorted(skipped))


def _sheets_of(sheet: Sheet) -> list[_Lines]:
    sheets: list[list[NumberedRow]]
    if isinstance(sheet, pd.DataFrame):
        lines = [sheet.columns, *sheet.itertuples(index=False)]
        sheets = [list(enumerate((["" if pd.isna(value) else str(value) for value in line] for line in lines), 1))]
    elif sheet.startswith(_WORKBOOK_SIGNATURES):
        sheets = [worksheet.first_rows(_MOST_ROWS + 1) for worksheet in worksheets("", sheet)]
    else:
        sheets = [_rows_of_text(sheet)] if sheet.strip() else []
    if any(len(rows) > _MOST_ROWS for rows in sheets):
        raise Unavailable(BadSheet.TOO_MANY_ROWS, most=_MOST_ROWS)
    return [
        {number: list(map(unescape_formula, cleaned)) for number, cells in rows if (cleaned := clean_cells(cells))}
        for rows in sheets
    ]


def _rows_of_text(content: bytes) -> list[NumberedRow]:
    """The reader passes over rows with a stray quotation mark, which can swallow many others."""
    rows = DelimitedText("", content).first_rows(_MOST_ROWS + 1)
    lines_read = {first + more for first, cells in rows for more in range(1 + len(_LINE_END.findall("".join(cells))))}
    for number, line in enumerate(_LINE_END.split(as_utf8(content).decode())[:_MOST_ROWS], start=1):
        if number not in lines_read and any(map(str.isalnum, line)):
            raise Unavailable(BadSheet.STRAY_QUOTE, row=number)
    return rows


def find_header(sheet: Sheet, name_columns: _Naming, needed: list[str], or_else: str = "") -> Header:
    """The first of the rows that have the most of the needed columns. A lone word above a table is its title.

    The column `or_else` does in place of them all.
    """

    def missing(header: Header) -> list[str]:
        is_replaced = or_else and or_else in header.columns
        return [] if is_replaced else [column for column in needed if column not in header.columns]

    headers = [
        Header(number, name_columns(lines[number], lines.values()), lines)
        for lines in _sheets_of(sheet)
        for number in list(lines)[:_MOST_TITLE_ROWS]
    ]
    header = max(
        headers,
        key=lambda header: (-len(missing(header)), len(header.columns) > 1),
        default=Header(1, [], {}),
    )
    if lacking := missing(header):
        if or_else:
            raise Unavailable(BadSheet.NOT_A_ROSTER)
        raise Unavailable(BadSheet.MISSING_COLUMN, column=lacking[0], needed=", ".join(needed))
    for column in header.columns:
        if column and header.columns.count(column) > 1:
            raise Unavailable(BadSheet.REPEATED_COLUMN, row=header.number, column=column)
    return header


def _column_names(
    headings: list[str], lines: Collection[list[str]], known: set[str], patterns: Mapping[str, str]
) -> list[str]:
    """In lower case, with our own name for each column that we know. Of "ID" and "Name", the one that fits wins."""

    def people_named(place: int) -> int:
        return sum(comparable(cells[place]) in known for cells in lines if place < len(cells))

    columns = [name.lower() for name in headings]
    if PERSON not in columns and (places := find_names(columns, PERSON_PATTERN)):
        columns[max(places, key=people_named)] = PERSON
    for column, pattern in patterns.items():
        places = find_names(columns, pattern)
        if column not in columns and len(places) == 1:
            columns[places[0]] = column
    return columns
