"""The column of row numbers that pandas and R put before a table when they save it again."""

import re
from dataclasses import dataclass, replace

import numpy as np

from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.dates import is_date
from glucoscope.readers.tables.numbers import is_number, parse_number
from glucoscope.readers.tables.table import Table

_NO_NAME = re.compile(r"|Unnamed: \d+(\.\d+)?|X(\.\d+)?|\.\.\.\d+")  # as pandas, R and readr read an empty one back
_COUNTER_NAME = re.compile(r"index|id|nr\.?|no\.?|number|row|#", re.IGNORECASE)
_MOST_COLUMNS = 3  # each saving adds one
_LEAST_SHARE_NUMBERED = 0.6


@dataclass(frozen=True)
class RowNumbers:
    width: int  # how many columns they take
    first_row: int  # among the first rows of the sheet
    header_lacks_them: bool = False  # R's write.table gives them no cell in the header

    def without(self, rows: list[list[str]]) -> list[list[str]]:
        start = self.first_row + self.header_lacks_them
        stripped = rows[:start] + [cells[self.width :] for cells in rows[start:]]
        # A title that pandas took for the header has a made-up name in each of its empty cells.
        title = stripped[self.first_row]
        while title and title[-1].startswith("Unnamed: "):
            title = title[:-1]
        stripped[self.first_row] = title
        return stripped


def find_row_numbers(rows: list[list[str]]) -> RowNumbers | None:
    """Among a sheet's first rows: whole numbers under no name, or counting up under no header at all."""
    for index, header in enumerate(rows[:-1]):
        below = rows[index + 1 :]
        width = 0
        while width < min(_MOST_COLUMNS, len(header) - 1) and _NO_NAME.fullmatch(header[width]):
            if sum(_is_whole(cells, width) for cells in below) < _LEAST_SHARE_NUMBERED * len(below):
                break
            width += 1
        if width:
            return RowNumbers(width, index)

    first_numbered = len(rows)
    while first_numbered and _is_whole(rows[first_numbered - 1], 0):
        first_numbered -= 1
    numbered = rows[first_numbered:]
    if not numbered or not _count_up(numbered):
        return None
    if first_numbered == 0:
        return RowNumbers(1, 0)
    if _is_one_short(rows[first_numbered - 1], numbered):
        return RowNumbers(1, first_numbered - 1, header_lacks_them=True)
    return None


def with_header_moved_right(table: Table, header: int) -> Table:
    """So that each name stands above its own column."""
    is_header = np.arange(len(table)) == header
    names = ["", *(column.cell(header) for column in table.columns)]
    columns: list[Column] = [
        column.replacing(is_header, [name]) for column, name in zip(table.columns, names, strict=False)
    ]
    cell_counts = None if table.cell_counts is None else table.cell_counts + is_header
    return replace(table, columns=columns, cell_counts=cell_counts)


def _is_whole(cells: list[str], index: int) -> bool:
    return index < len(cells) and parse_number(cells[index]).is_integer()


def _count_up(rows: list[list[str]]) -> bool:
    numbers = [int(parse_number(cells[0])) for cells in rows]
    return numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(rows)))


def _is_one_short(header: list[str], rows: list[list[str]]) -> bool:
    """An unquoted decimal comma makes a cell too many as well, but then the header has a name for the numbers."""
    if len(rows) < 2 or max(map(len, rows)) != len(header) + 1:
        return False
    if any(is_number(name) or is_date(name) for name in header):
        return False
    return not _COUNTER_NAME.fullmatch(header[0]) or all(_is_whole(cells, 1) for cells in rows)
