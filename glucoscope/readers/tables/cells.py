"""Building a table from rows of Python values, as workbooks, JSON and XML give them."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from glucoscope.core.arrays import Array
from glucoscope.readers import limits
from glucoscope.readers.places import Place
from glucoscope.readers.refusals import too_large_table
from glucoscope.readers.tables.column import Column, is_all_empty
from glucoscope.readers.tables.table import Table

NumberedRow = tuple[int, Sequence[Any]]

CHUNK_ROWS = 4_000  # few enough that their values stay in the processor's cache until Arrow has them

_EMPTY_TEXT = pa.scalar("")
_HALF_SECOND = timedelta(milliseconds=500)
_LARGEST_EXACT = 1e15
_LARGE_TABLE_BYTES = 150 * limits.MB


@dataclass
class TableBuilder:
    """Takes rows a chunk at a time, so that no Python object outlives its chunk."""

    chunks: list[list[pa.Array]] = field(default_factory=list)
    lines: list[Array] = field(default_factory=list)
    cell_counts: list[Array] = field(default_factory=list)
    size: int = 0
    width: int = 0
    text_bytes: int = 0

    def add_rows(self, rows: Iterable[NumberedRow]) -> None:
        rows = iter(rows)
        while chunk := [_not_too_wide(row) for row in islice(rows, CHUNK_ROWS)]:
            lines, cells = zip(*chunk, strict=True)
            columns = [as_texts(column) for column in zip_longest(*cells)]
            self.add_columns(columns, np.array(lines), np.fromiter(map(len, cells), np.int16))

    def add_columns(self, columns: list[pa.Array], lines: Array, cell_counts: Array | None = None) -> None:
        self.size += len(lines)
        self.width = max(self.width, len(columns))
        if self.size > limits.ROWS or self.width > limits.COLUMNS or self.size * self.width > limits.CELLS:
            raise too_large_table()
        blank = blanks(len(lines))
        self.chunks.append([blank if column is blank or is_all_empty(column) else column for column in columns])
        self.text_bytes += sum(column.get_total_buffer_size() for column in self.chunks[-1] if column is not blank)
        self.lines.append(lines.astype(np.int32))
        self.cell_counts.append(np.full(len(lines), len(columns), np.int16) if cell_counts is None else cell_counts)

    def table(self, source: str, header: Sequence[str] = (), place: Place = Place.LINE, counted: bool = False) -> Table:
        """In the order of the rows' numbers. With `counted`, it keeps each row's count of cells."""
        lines = np.concatenate([np.zeros(0, np.int32), *self.lines])
        columns = [self._pop_column() for _ in range(self.width)]
        cell_counts = np.concatenate([np.zeros(0, np.int16), *self.cell_counts]) if counted else None
        table = Table(source, list(header), columns, lines, place, cell_counts=cell_counts)
        if (np.diff(lines) < 0).any():
            return table.take(np.argsort(lines, kind="stable"))
        return table

    def _pop_column(self) -> Column:
        parts = [
            chunk.pop(0) if chunk else blanks(len(lines)) for chunk, lines in zip(self.chunks, self.lines, strict=True)
        ]
        column = Column.from_arrow(pa.chunked_array(parts, pa.string()))
        if self.text_bytes > _LARGE_TABLE_BYTES:  # the freed chunks are too small to be of use to whole columns
            pa.default_memory_pool().release_unused()
        return column


def build_table(
    source: str, rows: Iterable[NumberedRow], header: Sequence[str] = (), place: Place = Place.LINE
) -> Table:
    builder = TableBuilder()
    builder.add_rows(rows)
    return builder.table(source, header, place)


def cell_text(cell: Any) -> str:
    """A value as a CSV file would hold it."""
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return "true" if cell else "false"
        case float() if cell.is_integer() and abs(cell) < _LARGEST_EXACT:
            return str(int(cell))
        case dict() | list():
            return json.dumps(cell, ensure_ascii=False, default=str)
        case datetime() if cell.year < datetime.max.year:
            return (cell + _HALF_SECOND).isoformat(timespec="seconds")  # a spreadsheet's 07:04:59.999 is 07:05
        case time():
            return (datetime.combine(date.min, cell) + _HALF_SECOND).time().isoformat(timespec="seconds")
    return str(cell)


def as_texts(cells: Sequence[Any], text_of: Callable[[Any], str] = cell_text) -> pa.Array:
    """`cell_text` for many cells, of which each distinct one is converted once. `text_of` may differ on nested ones."""
    types = set(map(type, cells))
    if types <= {type(None)}:
        return blanks(len(cells))
    if types <= {str, type(None)}:
        return _without_nulls(pa.array(cells, pa.string()))
    if types <= {int, type(None)}:
        with suppress(OverflowError):
            return _without_nulls(pa.array(cells, pa.int64()).cast(pa.string()))
    if types & {dict, list, bool}:  # the first two cannot be hashed, and True would pass for 1
        return pa.array(list(map(text_of, cells)), pa.string())
    codes, distinct = pd.factorize(np.fromiter(cells, object, len(cells)))
    texts = pa.array([*map(text_of, distinct.tolist()), ""], pa.string())
    return texts.take(np.where(codes < 0, len(distinct), codes))


def _without_nulls(texts: pa.Array) -> pa.Array:
    return texts.fill_null(_EMPTY_TEXT) if texts.null_count else texts


@lru_cache(maxsize=8)
def blanks(size: int) -> pa.Array:
    """Most columns of a pump's export are empty, and they all share this."""
    return pa.repeat("", size)


def _not_too_wide(row: NumberedRow) -> NumberedRow:
    if len(row[1]) > limits.COLUMNS:
        raise too_large_table()
    return row
