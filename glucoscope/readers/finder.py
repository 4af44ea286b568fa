"""Finding a file's sheets, and a format's tables among their rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers import limits
from glucoscope.readers.answers import Answers
from glucoscope.readers.format import Format
from glucoscope.readers.formats import FORMATS, GENERAL_TABLE, trial_table
from glucoscope.readers.general import header
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.refusals import too_large_table
from glucoscope.readers.tables.archives import Member
from glucoscope.readers.tables.cells import NumberedRow
from glucoscope.readers.tables.delimited import DelimitedText
from glucoscope.readers.tables.row_numbers import find_row_numbers, with_header_moved_right
from glucoscope.readers.tables.table import Table, clean_cells, squeeze
from glucoscope.readers.tables.workbook import worksheets

_HEAD_ROWS = 80
_MOST_STACKED = 2_000
_COLUMNS_PROBED = 4
_STARTS_WITH_A_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")
_TITLE = Message("Above the table")
_NOT_TABLES = (b"<", b"[", b"{", b"%PDF")


class Sheet(Protocol):
    """Delimited text, or one sheet of a workbook."""

    source: str

    def first_rows(self, count: int) -> list[NumberedRow]: ...

    def table(self, quoted: bool, left_out: LeftOut) -> Table: ...


@dataclass(frozen=True)
class Recognised:
    format: Format
    first_line: int  # of the header, or of the data where there is none
    has_header: bool
    above: tuple[str, ...]  # the cells of the title rows
    margin: int = 0  # how many columns of row numbers stand before the format's own
    header_is_short: bool = False  # it has no cell above the row numbers


@dataclass(frozen=True)
class Section:
    """One of the tables that a sheet holds, one below the other."""

    table: Table
    is_known: bool = True  # False where its header is not one of the format's


def recognise(sheet: Sheet, answers: Answers) -> Recognised:
    """Decide from the first rows alone, so that a large file of another kind is refused at once."""
    head = {line: cleaned for line, cells in sheet.first_rows(_HEAD_ROWS) if (cleaned := clean_cells(cells))}
    if not head:
        raise UnreadableError(Message("The file is empty."))
    rows = [[cell[: limits.TELLING_CHARACTERS] for cell in cells] for cells in head.values()]
    if max(map(len, rows)) > limits.COLUMNS:
        raise too_large_table()
    numbers = find_row_numbers(rows)
    margin = 0
    # A vendor's columns go by position. Other tables go by name, and their first column may be a person's number.
    if numbers and (found := _known_format(numbers.without(rows))) and found[0] is not trial_table.FORMAT:
        rows, margin = numbers.without(rows), numbers.width
    else:
        found = _known_format(rows) or _general_format(rows, answers)
    format, start = found
    above = tuple(cell for cells in rows[: start.row] for cell in cells)
    is_short = numbers is not None and numbers.header_lacks_them and numbers.first_row == start.row
    return Recognised(format, list(head)[start.row], start.is_header, above, margin, is_short)


def sections(sheet: Sheet, recognised: Recognised, left_out: LeftOut) -> Iterator[Section]:
    quoted = recognised.format.quoted or recognised.margin > 0  # whatever added the row numbers added quotes
    whole = replace(sheet.table(quoted, left_out), above=recognised.above)
    first = int(np.searchsorted(whole.lines, recognised.first_line))
    if recognised.header_is_short:
        whole = with_header_moved_right(whole, first)
    if recognised.margin:
        whole = replace(whole, columns=whole.columns[recognised.margin :])
    left_out.add(whole.source, whole.lines[:first], _TITLE, place=whole.place)
    if not recognised.has_header:
        yield Section(whole.take(slice(first, None)))
    elif first < len(whole):
        is_known = _later_headers(whole, first, recognised.format)
        stops = [_title_above(whole, start) for start in is_known]
        titles = [stop for stop, start in zip(stops, is_known, strict=True) if stop < start]
        left_out.add(whole.source, whole.lines[titles], _TITLE, place=whole.place)
        for start, stop in zip([first, *is_known], [*stops, len(whole)], strict=True):
            yield Section(whole.below(start, stop), is_known.get(start, True))


def _known_format(rows: list[list[str]]) -> tuple[Format, header.Start] | None:
    # No header holds a date, which spares nearly every row the formats' tests.
    undated = [index for index, cells in enumerate(rows) if not any(map(_STARTS_WITH_A_DATE.match, cells))]
    for format in FORMATS:
        if start := _start_of(format, rows, undated):
            return format, start
    return None


def _general_format(rows: list[list[str]], answers: Answers) -> tuple[Format, header.Start]:
    response_name = answers.response_column.casefold()
    is_named_here = any(cell.casefold() == response_name for cells in rows for cell in cells)
    said_to_be_trials = bool(response_name) and (is_named_here or not answers.only_if_asked)
    if not said_to_be_trials and (start := header.locate(rows)):
        return GENERAL_TABLE, start
    if start := trial_table.locate(rows, said_to_be_trials):
        return trial_table.FORMAT, start
    raise UnreadableError(
        Message("No table of glucose, doses or food with dates and times was found in the first rows.")
    )


def _start_of(format: Format, rows: list[list[str]], undated: list[int]) -> header.Start | None:
    if format.is_row and (start := header.headerless_start([format.is_row(cells) for cells in rows])):
        return start
    if format.is_header is None:
        return None
    header_below = 1 if format.titled else 0
    for index in undated:
        if index + header_below < len(rows) and format.is_header(rows[index]):
            return header.Start(index + header_below, True)
    return None


def _later_headers(whole: Table, first: int, format: Format) -> dict[int, bool]:
    """The rows below the first header that head further tables, and whether each is the format's own."""
    first_header = whole.row(first)
    first_names = list(map(squeeze, first_header))
    is_known = {}
    for index in _rows_of_words(whole, first, first_header)[:_MOST_STACKED].tolist():
        cells = [cell[: limits.TELLING_CHARACTERS] for cell in whole.row(index)]
        next_row = whole.row(index + 1) if index + 1 < len(whole) else []
        is_own_header = format.is_header is not None and not format.titled and format.is_header(cells)
        if is_own_header or list(map(squeeze, cells)) == first_names:
            is_known[index] = True
        elif format.quoted and header.starts_a_section(cells, next_row):
            is_known[index] = format is GENERAL_TABLE
    return is_known


def _title_above(whole: Table, index: int) -> int:
    """Where a later table begins: at its header, or at a title such as "# Treatments" just above that."""
    above = whole.row(index - 1)
    is_title = len(above) == 1 or any(cell.startswith("#") for cell in above[:1])
    return index - 1 if is_title and not header.is_dated(above) else index


def _rows_of_words(whole: Table, first: int, first_header: list[str]) -> Array:
    """A quick sieve: the rows whose first cells hold no digit, or just what the first header does."""
    rows = first + 1 + np.flatnonzero(~whole.columns[0].is_whole_number[first + 1 :])
    for column, name in zip(whole.columns[:_COLUMNS_PROBED], first_header, strict=False):
        cells = column.take(rows)
        may_be_header = ~cells.matches(r"\d")
        if any(map(str.isdigit, name)):
            may_be_header |= cells.text == name
        rows = rows[may_be_header]
        if not len(rows):
            break
    return rows


def may_hold_sheets(member: Member) -> bool:
    return member.is_workbook or not member.content_start.startswith(_NOT_TABLES)


def sheets_in(source: str, member: Member, data: bytes) -> list[Sheet]:
    """None for what is not a workbook or delimited text."""
    if not may_hold_sheets(member) or len(data) > limits.TEXT_BYTES:
        return []
    try:
        return [*worksheets(source, data)] if member.is_workbook else [DelimitedText(source, data)]
    except UnreadableError:
        return []
