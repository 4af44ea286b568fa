"""Rows from the sheets of an xlsx workbook."""

import warnings
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import IO, Any

from glucoscope.model.errors import GlucoscopeError, UnreadableError
from glucoscope.readers import limits
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.table import NumberedRow, too_large_table


class Worksheet:
    def __init__(self, source: str, sheet: Any) -> None:
        self.source, self._sheet = source, sheet
        sheet.reset_dimensions()  # many programs write a wrong size, which would cut rows off

    def rows(self, quoted: bool = True, left_out: LeftOut | None = None) -> Iterator[NumberedRow]:
        try:
            for line, cells in enumerate(self._sheet.iter_rows(values_only=True), 1):
                if line > limits.ROWS:
                    raise too_large_table()
                if any(cell is not None for cell in cells):
                    yield line, [_text(cell) for cell in cells]
        except GlucoscopeError:
            raise
        except Exception as error:
            raise _damaged() from error


def worksheets(source: str, stream: IO[bytes]) -> list[Worksheet]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        sheets = book.worksheets
        return [Worksheet(f"{source} › {sheet.title}" if len(sheets) > 1 else source, sheet) for sheet in sheets]
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise _damaged() from error


def _text(cell: Any) -> str:
    if isinstance(cell, datetime):
        return (cell + timedelta(milliseconds=500)).isoformat(timespec="seconds")
    return "" if cell is None else str(cell)


def _damaged() -> UnreadableError:
    return UnreadableError("The workbook is damaged or was cut short.")
