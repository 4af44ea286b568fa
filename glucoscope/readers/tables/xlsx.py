"""The cells of an .xlsx workbook."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers import limits
from glucoscope.readers.tables.cells import NumberedRow

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>/]*>')
_FAR_CELL = re.compile(rb' r="[A-Z](?:[A-Z]|\d{7})')  # beyond column Z, or row 999,999
_BYTES_A_ROW = 20  # a filled row takes more
_LETTERS = 26
_BUILT_IN_FORMATS_WITH_HOURS = {"18", "19", "20", "21", "22", "46"}


class NewWorkbook:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        _check_extents(self._archive)
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._loaded: dict[str, Any] = {}

    def names(self) -> list[str]:
        return [sheet.name for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]

    def is_hidden(self, name: str) -> bool:
        sheets = self._book.sheets_metadata
        return any(sheet.name == name and sheet.visible != SheetVisibleEnum.Visible for sheet in sheets)

    def rows(self, name: str) -> Iterator[NumberedRow]:
        if name not in self._loaded:
            self._loaded = {name: self._book.get_sheet_by_name(name, load_merged_cells=False)}
        sheet = self._loaded[name]
        if sheet.start is None:
            return
        # calamine gives the empty rows above the first cell, but not the empty columns before it.
        margin = [""] * sheet.start[1]
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if cells.count("") < len(cells):
                yield line, margin + cells

    def rows_without_time(self, name: str, column: int) -> list[int]:
        """calamine does not say how a cell is shown, so this looks in the sheet's own XML."""
        timed_styles = self._styles_with_hours()
        cells = re.finditer(rb'<(?:\w+:)?c ([^>]*?\br="%b(\d+)"[^>]*)' % _letters_of(column), self._xml_of(name))
        lines = []
        for cell in cells:
            style = re.search(rb'\bs="(\d+)"', cell[1])
            is_text = re.search(rb'\bt="(s|str|inlineStr)"', cell[1])
            if is_text or not style or int(style[1]) not in timed_styles:
                lines.append(int(cell[2]))
        return lines

    def release(self, name: str) -> None:
        self._loaded.pop(name, None)

    def _styles_with_hours(self) -> set[int]:
        if "xl/styles.xml" not in self._archive.namelist():
            return set()
        styles = self._parsed("xl/styles.xml")
        own_formats = styles.iterfind("{*}numFmts/*")
        with_hours = {own.get("numFmtId") for own in own_formats if "h" in own.get("formatCode", "").lower()}
        with_hours |= _BUILT_IN_FORMATS_WITH_HOURS
        formats = [style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/*")]
        return {index for index, number_format in enumerate(formats) if number_format in with_hours}

    def _xml_of(self, name: str) -> bytes:
        sheets = self._parsed("xl/workbook.xml").iterfind("{*}sheets/*")
        links = [link for sheet in sheets if sheet.get("name") == name for key, link in sheet.items() if "}id" in key]
        for relation in self._parsed("xl/_rels/workbook.xml.rels"):
            if relation.get("Id") in links:
                return self._archive.read("xl/" + relation.get("Target", "").lstrip("/").removeprefix("xl/"))
        return b""

    def _parsed(self, path: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._archive.read(path))


def _check_extents(archive: zipfile.ZipFile) -> None:
    """calamine keeps every cell up to the last one in use, so one stray cell far away could fill the memory."""
    empty_cells = 0
    for path in archive.namelist():
        if "sheet" not in path.lower():
            continue
        xml = archive.read(path)
        if not _FAR_CELL.search(xml) and not _has_a_stray_row(xml):
            continue
        spanned, filled = _cell_counts(xml)
        empty_cells += spanned - filled
        if spanned > limits.SHEET_CELLS or empty_cells > limits.EMPTY_WORKBOOK_CELLS:
            raise UnreadableError(
                Message(
                    "The workbook is too large: a sheet spans more than {cells:,} cells, or all sheets together span "
                    "over {empty:,} empty ones. Delete any single cell far from the table, or save the sheet as CSV.",
                    cells=limits.SHEET_CELLS,
                    empty=limits.EMPTY_WORKBOOK_CELLS,
                )
            )


def _has_a_stray_row(xml: bytes) -> bool:
    """One whose number has more digits than that of any row could, were the rows above it filled."""
    digits = len(str(len(xml) // _BYTES_A_ROW))
    return bool(re.search(rb' r="[A-Z]\d{%d}' % (digits + 1), xml))


def _cell_counts(xml: bytes) -> tuple[int, int]:
    """From A1 to the last cell in use: all the cells, and those that are filled."""
    columns = {b"A"}
    height = 0
    filled = 0
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
        filled += 1
    width = 0
    for letter in max(columns, key=lambda letters: (len(letters), letters)):
        width = _LETTERS * width + letter - ord("A") + 1
    return width * height, filled


def _letters_of(column: int) -> bytes:
    before, last = divmod(column, _LETTERS)
    return (_letters_of(before - 1) if before else b"") + bytes([ord("A") + last])
