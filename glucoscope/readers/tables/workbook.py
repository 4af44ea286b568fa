"""The sheets of an Excel workbook, old or new."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import Protocol

import numpy as np

from glucoscope.core.errors import GlucoscopeError, UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.places import Place
from glucoscope.readers.tables.cells import NumberedRow, build_table, cell_text
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table

_DATE_ALONE = r"^\d{4}-\d\d-\d\d$"
_DATE_AND_TIME = r"^\d{4}-\d\d-\d\dT"


class Book(Protocol):
    def names(self) -> list[str]: ...

    def is_hidden(self, name: str) -> bool: ...

    def rows(self, name: str) -> Iterator[NumberedRow]: ...

    def rows_without_time(self, name: str, column: int) -> list[int]: ...

    def release(self, name: str) -> None: ...


@dataclass
class Worksheet:
    source: str
    name: str
    book: Book
    place = Place.ROW

    def first_rows(self, count: int) -> list[NumberedRow]:
        with _reading():
            return [(line, list(map(cell_text, cells))) for line, cells in islice(self.book.rows(self.name), count)]

    def table(self, quoted: bool, left_out: LeftOut) -> Table:
        with _reading():
            table = build_table(self.source, self.book.rows(self.name), place=self.place).without_empty_rows()
            columns = [self._with_midnights(table, index) for index in range(table.width)]
            hidden = self.book.is_hidden(self.name)
            self.book.release(self.name)  # so that a workbook is held in memory a sheet at a time
        return replace(table, columns=columns, sheet=self.name, hidden=hidden)

    def _with_midnights(self, table: Table, index: int) -> Column:
        """Midnight and a date with no time are one number to a spreadsheet. Only the cell's format tells them apart."""
        column = table.columns[index]
        is_date_alone = column.matches(_DATE_ALONE)
        if not is_date_alone.any() or not column.matches(_DATE_AND_TIME).any():
            return column
        is_midnight = is_date_alone & ~np.isin(table.lines, self.book.rows_without_time(self.name, index))
        return column.replacing(is_midnight, [f"{date}T00:00:00" for date in column.take(is_midnight).text])


def worksheets(source: str, data: bytes) -> list[Worksheet]:
    from glucoscope.readers.tables.xls import OldWorkbook
    from glucoscope.readers.tables.xlsx import NewWorkbook

    with _reading():
        book: Book = NewWorkbook(data) if data.startswith(b"PK") else OldWorkbook(data)
    names = book.names()
    return [Worksheet(f"{source} › {name}" if len(names) > 1 else source, name, book) for name in names]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (GlucoscopeError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException:  # on some damage calamine panics, which is no Exception
        raise UnreadableError(
            Message("The workbook is damaged, was cut short, or is protected by a password.")
        ) from None
