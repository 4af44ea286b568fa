"""Rows from comma-, semicolon- or tab-separated text."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

import charset_normalizer
import numpy as np

from glucoscope.model.errors import UnreadableError
from glucoscope.readers import limits
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.table import NumberedRow, too_large_table

# The comma comes last, because it is also a decimal mark in files that use one of the others.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200


class DelimitedText:
    def __init__(self, source: str, data: bytes) -> None:
        if max(data.count(b"\n"), data.count(b"\r")) > 2 * limits.ROWS:
            raise too_large_table()
        matches = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
        match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)  # valid UTF-8 is no accident
        if match is None:
            raise not_text()
        self.source, self._data, self._encoding = source, data, match.encoding
        sample = list(islice((line for line in self._lines() if line.strip()), _SAMPLE_LINES))
        if any("\0" in line for line in sample):
            raise not_text()
        self._separator = _separator(sample)

    def rows(self, quoted: bool = True, left_out: LeftOut | None = None) -> Iterator[NumberedRow]:
        """Without `left_out` this is a first look, which passes over broken quotes."""
        reader = csv.reader(
            self._lines(),
            delimiter=self._separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        broken, line = [], 1
        while True:
            try:
                for cells in reader:
                    if any(cells):
                        yield line, cells
                    line = reader.line_num + 1
                break
            except csv.Error as error:
                if left_out is not None and (reader.line_num > line or "end of data" in str(error)):
                    raise UnreadableError(
                        f"A quotation mark on line {line} is never closed. The file may have been cut short."
                    ) from None
                broken.append(line)
                line = reader.line_num + 1
        if left_out is not None:
            left_out.add(self.source, np.array(broken), "Misplaced quotation mark", fault=True)

    def _lines(self) -> Iterator[str]:
        text = io.TextIOWrapper(io.BytesIO(self._data), self._encoding, "replace", newline="")
        for line in iter(partial(text.readline, limits.LINE_CHARACTERS), ""):
            if len(line) == limits.LINE_CHARACTERS:
                raise UnreadableError(
                    f"A line is longer than {limits.LINE_CHARACTERS:,} characters: this is not a table."
                )
            yield line.removeprefix("\ufeff")


def _separator(lines: list[str]) -> str:
    """The first mark that is about as common as any, both by lines and in all. Notes can hold any of them."""
    bare = [re.sub(r'"[^"]*"', "", line) for line in lines]
    counts = np.array([[line.count(mark) for mark in _SEPARATORS] for line in bare]).reshape(-1, len(_SEPARATORS))
    common = [2 * found > found.max() for found in (counts.sum(axis=0), (counts > 0).sum(axis=0))]
    return next((mark for mark, *fits in zip(_SEPARATORS, *common, strict=True) if all(fits)), ",")


def not_text() -> UnreadableError:
    return UnreadableError(
        "This is a binary file, not an export. Glucoscope reads CSV, TXT, JSON, XML, xlsx, zip and gz."
    )
