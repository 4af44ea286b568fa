"""Rows of cells from any kind of file, held by column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.language.message import Message
from glucoscope.readers import limits
from glucoscope.readers.places import Place
from glucoscope.readers.tables.column import PADDING, Column

_AMOUNT = re.compile(r"[<>+-]?[\d,' ]*\.?\d+([eE][+-]?\d+| ?[^\W\d_]{1,7}(/\w+)?| ?%)?")
_NOT_LETTERS_OR_DIGITS = re.compile(r"[\W_]+")


@dataclass
class Usage:
    """What a reader has looked at. All the slices of one table share it."""

    columns: set[int] = field(default_factory=set)
    header_lines: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Table:
    source: str  # the file, with the archive member or sheet if there is one
    header: list[str]
    columns: list[Column]
    lines: Array  # each row's number in the source
    place: Place = Place.LINE
    sheet: str = ""
    hidden: bool = False
    above: tuple[str, ...] = ()  # the cells of the title rows
    # Only in comma-separated text, where an unquoted comma makes a cell too many: each row's count, and the header's.
    cell_counts: Array | None = None
    header_cell_count: int = 0
    other_numbers: tuple[str, ...] = ()  # keys of JSON records that hold numbers and are in no column
    usage: Usage = field(default_factory=Usage)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def width(self) -> int:
        return len(self.columns)

    def __getitem__(self, key: int | str | None) -> Column:
        """A column to read, by position or by a pattern for its name. A column that is not there is blank."""
        index = self._index(key)
        if index is not None:
            self.usage.columns.add(index)
        return self.peek(index)

    def peek(self, key: int | str | None) -> Column:
        """The same without reading it: its numbers will still be reported as not read."""
        index = self._index(key)
        if index is None:
            return Column.blank(len(self))
        if self.columns[index].title != self.title(index):
            self.columns[index] = replace(self.columns[index], title=self.title(index))
        return self.columns[index]

    def ignore(self, *patterns: str) -> None:
        """Pass over columns whose numbers only count the rows."""
        for pattern in patterns:
            self.usage.columns.update(find_names(self.header, pattern))

    def unread_columns(self) -> list[str]:
        unread = [index for index in range(self.width) if index not in self.usage.columns]
        titles = [self.title(index) for index in unread if any(map(_AMOUNT.fullmatch, self.columns[index].sample()))]
        return [*titles, *self.other_numbers]

    def title(self, index: int) -> str:
        name = self.header[index] if index < len(self.header) else ""
        return name or _numbered_title(index + 1)

    def row(self, index: int) -> list[str]:
        return clean_cells([column.cell(index) for column in self.columns])

    def take(self, which: Array | slice) -> "Table":
        return replace(
            self,
            columns=[column.take(which) for column in self.columns],
            lines=self.lines[which],
            cell_counts=None if self.cell_counts is None else self.cell_counts[which],
        )

    def below(self, index: int, stop: int | None = None) -> "Table":
        """The table whose header is the row at this index."""
        self.usage.header_lines.add(int(self.lines[index]))
        return replace(
            self.take(slice(index + 1, stop)),
            header=[name[: limits.TELLING_CHARACTERS] for name in self.row(index)],
            header_cell_count=0 if self.cell_counts is None else int(self.cell_counts[index]),
            usage=Usage(header_lines=self.usage.header_lines),
        )

    def without_empty_rows(self) -> "Table":
        empty = np.ones(len(self), bool)
        for column in self.columns:
            empty &= column.empty
            if not empty.any():
                return self
        return self.take(~empty)

    def _index(self, key: int | str | None) -> int | None:
        index = find_name(self.header, key) if isinstance(key, str) else key
        if index is None or index >= self.width:
            return None
        return index


def squeeze(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return _NOT_LETTERS_OR_DIGITS.sub("", name.lower())


def words_of(name: str) -> list[str]:
    """A name's words in lower case, whether spaces, punctuation or capitals part them."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[a-z]{2})(?=[A-Z]{2})", " ", name)
    return re.findall(r"[^\W_]+", parted.lower())


def find_names(header: Sequence[str], pattern: str) -> list[int]:
    matches = re.compile(pattern).fullmatch
    return [index for index, name in enumerate(header) if matches(squeeze(name))]


def find_name(header: Sequence[str], pattern: str) -> int | None:
    return next(iter(find_names(header, pattern)), None)


def has_names(header: Sequence[str], *patterns: str) -> bool:
    return all(find_names(header, pattern) for pattern in patterns)


def clean_cells(cells: Sequence[str]) -> list[str]:
    """Without their padding, and without the empty cells at the end."""
    cleaned = [cell.strip(PADDING).replace("\xa0", " ") for cell in cells]
    while cleaned and not cleaned[-1]:
        cleaned.pop()
    return cleaned


@cache
def _numbered_title(number: int) -> Message:
    # Translators: the name of a column that has none in the file.
    return Message("column {number}", number=str(number))
