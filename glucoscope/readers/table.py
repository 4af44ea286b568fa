"""Rows of cells from any kind of file, held by column."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array
from glucoscope.model.errors import UnreadableError
from glucoscope.readers import limits
from glucoscope.readers.column import Column

NumberedRow = tuple[int, Sequence[Any]]

_CHUNK_ROWS = 10_000
_PADDING = " \t\r\n\xa0\ufeff\u200b\u200e\u200f\u202a\u202b\u202c"


@dataclass(frozen=True)
class Table:
    source: str  # the file, with the archive member or sheet if there is one
    header: list[str]
    columns: list[Column]
    lines: Array

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def width(self) -> int:
        return len(self.columns)

    def __getitem__(self, key: int | str | None) -> Column:
        """A column by position or by a pattern for its name. A column that is not there is blank."""
        index = find_name(self.header, key) if isinstance(key, str) else key
        if index is None or index >= self.width:
            return Column.blank(len(self))
        return replace(self.columns[index], title=self.title(index))

    def title(self, index: int) -> str:
        return (self.header[index] if index < len(self.header) else "") or f"column {index + 1}"

    def row(self, index: int) -> list[str]:
        return clean_cells([column.texts[column.codes[index]] for column in self.columns])

    def take(self, which: Array | slice, header: list[str] | None = None) -> "Table":
        columns = [column.take(which) for column in self.columns]
        return Table(self.source, self.header if header is None else header, columns, self.lines[which])


def squeeze(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.lower())


def find_names(header: Sequence[str], pattern: str) -> list[int]:
    return [index for index, name in enumerate(header) if re.fullmatch(pattern, squeeze(name))]


def find_name(header: Sequence[str], pattern: str) -> int | None:
    return next(iter(find_names(header, pattern)), None)


def has_names(header: Sequence[str], *patterns: str) -> bool:
    return all(find_names(header, pattern) for pattern in patterns)


def clean_cell(cell: Any) -> str:
    return "" if cell is None else str(cell).strip(_PADDING).replace("\xa0", " ")


def clean_cells(cells: Sequence[Any]) -> list[str]:
    cleaned = [clean_cell(cell) for cell in cells]
    while cleaned and not cleaned[-1]:
        cleaned.pop()
    return cleaned


def build_table(source: str, rows: Iterable[NumberedRow], header: Sequence[str] = ()) -> Table:
    """Rows are taken a chunk at a time, so that no Python object outlives its chunk unless its text is new."""
    rows = iter(rows)
    chunks: list[list[Column]] = []
    lines: list[Array] = []
    size = width = 0
    while chunk := list(map(_narrow, islice(rows, _CHUNK_ROWS))):
        numbers, cells = zip(*chunk, strict=True)
        size, width = size + len(chunk), max(width, *map(len, cells))
        if size > limits.ROWS or size * width > limits.CELLS:
            raise too_large_table()
        chunks.append([_encode(column) for column in zip_longest(*cells, fillvalue="")])
        lines.append(np.array(numbers, np.int32))
    columns = []
    for _ in range(width):
        parts = [part.pop(0) if part else Column.blank(len(rows)) for part, rows in zip(chunks, lines, strict=True)]
        columns.append(_join(parts))
    return Table(source, list(header), columns, np.concatenate(lines) if lines else np.zeros(0, np.int32))


def too_large_table() -> UnreadableError:
    return UnreadableError(
        f"The table is too large: the limits are {limits.ROWS:,} rows, {limits.COLUMNS} columns "
        f"and {limits.CELLS:,} cells."
    )


def moved_columns(format: str) -> UnreadableError:
    """For formats whose translated headers leave only the columns' order to go by."""
    return UnreadableError(f"Columns of this {format} export were removed or moved. Use the file as it was exported.")


def _narrow(row: NumberedRow) -> NumberedRow:
    if len(row[1]) > limits.COLUMNS:
        raise too_large_table()
    return row


def _encode(cells: tuple[Any, ...]) -> Column:
    if cells[0] in ("", None) and cells.count(cells[0]) == len(cells):
        return Column.blank(len(cells))
    try:
        codes, distinct = pd.factorize(np.fromiter(cells, object, len(cells)))
    except TypeError:  # JSON cells may be lists or objects, which cannot be hashed
        return _encode(tuple(map(clean_cell, cells)))
    codes[codes < 0] = len(distinct)
    texts = np.array([*map(clean_cell, distinct.tolist()), ""], object)
    return Column("", codes.astype(np.uint16), texts)


def _join(parts: list[Column]) -> Column:
    if all(len(part.texts) == 1 for part in parts):
        return Column.blank(sum(len(part.codes) for part in parts))
    starts = np.cumsum([0, *(len(part.texts) for part in parts)])
    renumbered, texts = pd.factorize(np.concatenate([part.texts for part in parts]))
    renumbered = renumbered.astype(np.min_scalar_type(len(texts)))
    codes = [renumbered[start + part.codes.astype(int)] for start, part in zip(starts, parts, strict=False)]
    return Column("", np.concatenate(codes), texts)
