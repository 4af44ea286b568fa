"""The sheets of an Excel workbook, old or new."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from glucoscope.model.errors import GlucoscopeError, UnreadableError
from glucoscope.readers import limits
from glucoscope.readers.cells import NumberedRow, build_table, cell_text
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.places import Place
from glucoscope.readers.table import Table

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>/]*>')
_FAR_CELL = re.compile(rb' r="[A-Z](?:[A-Z]|\d{7})')  # beyond column Z, or row 999,999


@dataclass
class Worksheet:
    source: str
    name: str
    hidden: bool
    book: Any
    place = Place.ROW

    def first_rows(self, count: int) -> list[NumberedRow]:
        return [(line, list(map(cell_text, cells))) for line, cells in islice(self._rows(), count)]

    def table(self, quoted: bool, left_out: LeftOut) -> Table:
        table = build_table(self.source, self._rows(), place=self.place).without_empty_rows()
        del self._cells  # so that a workbook is held in memory a sheet at a time
        return replace(table, sheet=self.name, hidden=self.hidden)

    @cached_property
    def _cells(self) -> Any:
        with _reading():
            return self.book.get_sheet_by_name(self.name, load_merged_cells=False)

    def _rows(self) -> Iterator[NumberedRow]:
        if self._cells.start is None:
            return
        # calamine gives the empty rows above the first cell, but not the empty columns before it.
        margin = [""] * self._cells.start[1]
        with _reading():
            for line, cells in enumerate(self._cells.iter_rows(), 1):
                if cells.count("") < len(cells):
                    yield line, margin + cells


def worksheets(source: str, data: bytes) -> list[Worksheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _reading():
        if data.startswith(b"PK"):
            _check_extent(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [
        Worksheet(
            source=f"{source} › {sheet.name}" if len(sheets) > 1 else source,
            name=sheet.name,
            hidden=sheet.visible != SheetVisibleEnum.Visible,
            book=book,
        )
        for sheet in sheets
    ]


def _check_extent(data: bytes) -> None:
    """calamine keeps every cell up to the last one in use, so one stray cell far away could fill the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if "sheet" not in name.lower():
                continue
            xml = archive.read(name)
            if _FAR_CELL.search(xml) and _extent(xml) > limits.SHEET_CELLS:
                raise UnreadableError(
                    f"A sheet spans more than {limits.SHEET_CELLS:,} cells. "
                    "Delete any stray cell far from the table, or save the sheet as CSV."
                )


def _extent(xml: bytes) -> int:
    columns = {b"A"}
    height = 0
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    width = 0
    for letter in max(columns, key=lambda letters: (len(letters), letters)):
        width = 26 * width + letter - ord("A") + 1
    return width * height


@contextmanager
def _reading() -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except (GlucoscopeError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except PasswordError:
        raise UnreadableError("The workbook is protected by a password. Save a copy without one.") from None
    except BaseException:  # on some damage calamine panics, which is no Exception
        raise UnreadableError("The workbook is damaged or was cut short.") from None
