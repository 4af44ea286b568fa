"""A table from comma-, semicolon- or tab-separated text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from glucoscope.core.arrays import Array
from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers import limits
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.places import Place
from glucoscope.readers.refusals import too_large_table
from glucoscope.readers.tables.cells import NumberedRow, TableBuilder
from glucoscope.readers.tables.decoding import as_utf8, is_eight_bit, not_text
from glucoscope.readers.tables.numbers import to_numpy
from glucoscope.readers.tables.table import Table

# The comma comes last, because it is also a decimal mark in files that use one of the others.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200
_QUOTED_TEXT = re.compile(r'"[^"]*"')
_LINE_END = r"\r\n|\r|\n"
_CONTROL = re.compile(r"[\x01-\x08]")
_PROBES = 20
_PROBE_BYTES = 4_000
_LEAST_PROBE_STEP = 30_000
_BLOCK_BYTES = 4 * limits.MB
_ROWS_BEFORE_LAST = 50


class DelimitedText:
    place = Place.LINE

    def __init__(self, source: str, data: bytes) -> None:
        self.source = source
        self.had_nul = is_eight_bit(data) and b"\0" in data
        self._data = as_utf8(data)
        if self._data.count(b"\n") > 2 * limits.ROWS:  # some files have an empty line after each row
            raise too_large_table()
        sample = list(islice(filter(str.strip, islice(self._lines(), limits.BLANK_LINES)), _SAMPLE_LINES))
        if any(_CONTROL.search(line) for line in sample) and not is_eight_bit(data):
            raise not_text()
        self._separator = _separator_of(sample)

    def first_rows(self, count: int) -> list[NumberedRow]:
        """A first look, which passes over broken quotes."""
        return list(islice(self._rows(left_out=None), count))

    def table(self, quoted: bool, left_out: LeftOut) -> Table:
        has_quotes = quoted and b'"' in self._data
        builder = TableBuilder()
        if has_quotes and not self._quotes_are_valid():
            builder.add_rows(self._rows(left_out))  # Arrow would let a stray quote swallow rows in silence
        else:
            self._tokenise(has_quotes, builder)
        table = builder.table(self.source, counted=True).without_empty_rows()
        if quoted and self._ends_inside_a_row(table):
            left_out.add(self.source, table.lines[-1:], Message("The file was cut short inside this row"), fault=True)
            table = table.take(slice(-1))
        return table if self._separator == "," else replace(table, cell_counts=None)

    def _tokenise(self, quoted: bool, builder: TableBuilder) -> None:
        """Arrow reads the rows of the usual width, and hands back the others."""
        odd_rows: dict[int, str] = {}

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            odd_rows[row.number] = row.text
            return "skip" if len(odd_rows) <= limits.ROWS else "error"

        batches = self._arrow_batches(quoted, set_aside)
        is_odd = np.zeros(sum(map(len, batches)) + len(odd_rows), bool)
        is_odd[np.fromiter(odd_rows, int) - 1] = True

        lines = np.arange(1, len(is_odd) + 1, dtype=np.int32)
        if quoted and len(is_odd) != self._line_count():
            breaks_inside = np.zeros(len(is_odd), np.int32)
            breaks_inside[is_odd] = _line_breaks([pa.array(odd_rows.values(), pa.string())])
            breaks_inside[~is_odd] = np.concatenate([[], *(_line_breaks(batch.columns) for batch in batches)])
            lines += np.cumsum(breaks_inside) - breaks_inside

        start = 0
        usual_lines = lines[~is_odd]
        for batch in batches:
            builder.add_columns(batch.columns, usual_lines[start : start + len(batch)])
            start += len(batch)
        try:
            builder.add_rows(zip(lines[is_odd], self._csv_reader(odd_rows.values(), quoted), strict=True))
        except csv.Error:
            raise _line_too_long() from None

    def _arrow_batches(self, quoted: bool, set_aside: Callable[[Any], str]) -> list[pa.RecordBatch]:
        width = self._usual_width()
        names = [str(index) for index in range(width)]
        reading = pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES)
        parsing = pyarrow.csv.ParseOptions(
            delimiter=self._separator,
            quote_char='"' if quoted else False,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        )
        converting = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
        batches = []
        size = 0
        try:
            for batch in pyarrow.csv.open_csv(pa.BufferReader(self._data), reading, parsing, converting):
                size += len(batch)
                if size > limits.ROWS or size * width > limits.CELLS:
                    raise too_large_table()
                batches.append(batch)
        except pa.ArrowInvalid as error:
            raise (_line_too_long() if "straddl" in str(error) else too_large_table()) from None
        return batches

    def _usual_width(self) -> int:
        widths: Counter[int] = Counter()
        for start in range(0, len(self._data), max(len(self._data) // _PROBES, _LEAST_PROBE_STEP)):
            probe = self._data[start : start + _PROBE_BYTES].decode(errors="ignore")
            whole_lines = probe.replace("\r", "\n").split("\n")[1:-1]
            widths.update([_unquoted(line).count(self._separator) + 1 for line in whole_lines if line])
        return min(max(widths, key=widths.__getitem__, default=1), limits.COLUMNS)

    def _quotes_are_valid(self) -> bool:
        ends = rf"\x{ord(self._separator):02x}\r\n"
        cell = rf'(?:"(?:[^"]|"")*"| *(?:[^" {ends}][^{ends}]*)?)'
        whole_file = pa.array([self._data], pa.large_binary())
        return pc.match_substring_regex(whole_file, rf"\A(?:{cell}[{ends}])*{cell}\z")[0].as_py()

    def _line_count(self) -> int:
        data = self._data
        count = data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
        return count if data.endswith((b"\n", b"\r")) else count + 1

    def _ends_inside_a_row(self, table: Table) -> bool:
        """The last row has no line end, and fewer cells than any row before it."""
        ends_after_a_cell = self._data.endswith((b"\n", b"\r", b'"', self._separator.encode()))
        if ends_after_a_cell or table.cell_counts is None:
            return False
        before = table.cell_counts[1:-1][-_ROWS_BEFORE_LAST:]
        return len(before) >= 2 and bool(table.cell_counts[-1] < before.min())

    def _rows(self, left_out: LeftOut | None) -> Iterator[NumberedRow]:
        most_lines = limits.BLANK_LINES if left_out is None else None
        reader = self._csv_reader(islice(self._lines(), most_lines), quoted=True)
        broken_lines = []
        line = 1
        while True:
            try:
                cells = next(reader)
            except StopIteration:
                break
            except csv.Error as error:
                runs_on = reader.line_num > line or "end of data" in str(error)
                if runs_on and left_out is not None:
                    raise UnreadableError(
                        Message(
                            "A quotation mark on line {line} is never closed. The file may have been cut short.",
                            line=line,
                        )
                    ) from None
                broken_lines.append(line)
            else:
                if any(cells):
                    yield line, cells
            line = reader.line_num + 1
        if left_out is not None:
            left_out.add(self.source, np.array(broken_lines), Message("Misplaced quotation mark"), fault=True)

    def _csv_reader(self, lines: Iterable[str], quoted: bool) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self._separator, quoting=quoting, skipinitialspace=True, strict=True)

    def _lines(self) -> Iterator[str]:
        text = io.TextIOWrapper(io.BytesIO(self._data), "utf-8", newline="")
        for line in iter(partial(text.readline, limits.LINE_CHARACTERS), ""):
            if len(line) == limits.LINE_CHARACTERS:
                raise _line_too_long()
            yield line


def _separator_of(lines: list[str]) -> str:
    """The first mark that is about as common as any, both by lines and in all. Notes can hold any of them."""
    unquoted = list(map(_unquoted, lines))
    text = "".join(unquoted)
    in_all = {mark: text.count(mark) for mark in _SEPARATORS if mark in text}
    by_lines = {mark: sum(mark in line for line in unquoted) for mark in in_all}
    for mark in in_all:
        if 2 * in_all[mark] > max(in_all.values()) and 2 * by_lines[mark] > max(by_lines.values()):
            return mark
    return ","


def _unquoted(line: str) -> str:
    return _QUOTED_TEXT.sub("", line) if '"' in line else line


def _line_breaks(columns: list[pa.Array]) -> Array:
    """For each row, how many there are inside its cells."""
    return np.sum([to_numpy(pc.count_substring_regex(column, _LINE_END)) for column in columns], axis=0)


def _line_too_long() -> UnreadableError:
    return UnreadableError(
        Message(
            "A line is longer than {characters:,} characters: this is not a table.", characters=limits.LINE_CHARACTERS
        )
    )
