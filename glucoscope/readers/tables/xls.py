"""The cells of an .xls workbook. xlrd reads them, because calamine refuses a file whose last sector is short."""

import io
import re
from collections.abc import Iterator
from typing import Any

import xlrd

from glucoscope.core.language.message import Message
from glucoscope.readers import limits
from glucoscope.readers.refusals import WholeFileError
from glucoscope.readers.tables.cells import NumberedRow


class OldWorkbook:
    def __init__(self, data: bytes) -> None:
        self._book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),  # its warnings would go to standard output
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            ignore_workbook_corruption=True,  # such as two streams that share a sector, which Excel passes over too
        )
        self._heights: dict[str, int] = {}

    def names(self) -> list[str]:
        return self._book.sheet_names()

    def is_hidden(self, name: str) -> bool:
        return bool(self._book.sheet_by_name(name).visibility)

    def rows(self, name: str) -> Iterator[NumberedRow]:
        sheet = self._book.sheet_by_name(name)
        self._heights[name] = sheet.nrows
        if sum(self._heights.values()) > limits.OLD_WORKBOOK_ROWS:
            raise WholeFileError(
                Message("The workbook's sheets span more than {rows:,} rows.", rows=limits.OLD_WORKBOOK_ROWS)
            )
        for index in range(sheet.nrows):
            cells = list(map(self._value, sheet.row_types(index), sheet.row_values(index)))
            if cells.count("") < len(cells):
                yield index + 1, cells

    def rows_without_time(self, name: str, column: int) -> list[int]:
        sheet = self._book.sheet_by_name(name)
        cells = {index + 1: sheet.cell(index, column) for index in range(sheet.nrows) if column < sheet.row_len(index)}
        return [line for line, cell in cells.items() if not self._shows_time(cell)]

    def release(self, name: str) -> None:
        self._book.unload_sheet(name)

    def _shows_time(self, cell: Any) -> bool:
        if cell.ctype != xlrd.XL_CELL_DATE:
            return False
        number_format = self._book.format_map[self._book.xf_list[cell.xf_index].format_key]
        return bool(re.search("[hH]", number_format.format_str or ""))

    def _value(self, cell_type: int, value: Any) -> Any:
        """As calamine gives it: a time of day, a date where the time is midnight, or both."""
        if cell_type == xlrd.XL_CELL_BOOLEAN:
            return bool(value)
        if cell_type == xlrd.XL_CELL_ERROR:
            return ""
        if cell_type != xlrd.XL_CELL_DATE:
            return value
        try:
            moment = xlrd.xldate_as_datetime(value, self._book.datemode)
        except (OverflowError, ValueError):
            return value
        if 0 <= value < 1:
            return moment.time()
        return moment.date() if value == int(value) else moment
