"""A column of text cells."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from glucoscope.core.arrays import Array
from glucoscope.core.rows import category_type
from glucoscope.readers import limits
from glucoscope.readers.tables.numbers import is_number, parse_numbers, to_numpy

PADDING = " \t\r\n\xa0\ufeff\u200b\u200e\u200f\u202a\u202b\u202c"

_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "--", "#n/a"}
_LONGEST_MISSING = max(map(len, _MISSING))
_SAMPLE_CELLS = 400
_TESTED_CELLS = 60
_PROBE_CELLS = 20_000


@dataclass(frozen=True)
class Column:
    """Cells are codes into an array of texts, so that a text which repeats is stored and parsed once."""

    title: str
    codes: Array
    texts: pa.Array

    @classmethod
    def of(cls, cells: Iterable[str], title: str = "") -> "Column":
        encoded = pa.array(list(cells), pa.string()).dictionary_encode()
        return cls(title, to_numpy(encoded.indices), encoded.dictionary)

    @classmethod
    def constant(cls, text: str, size: int) -> "Column":
        return cls("", np.broadcast_to(np.uint8(0), size), pa.array([text]))

    @classmethod
    def blank(cls, size: int) -> "Column":
        return cls.constant("", size)

    @classmethod
    def from_arrow(cls, cells: pa.ChunkedArray) -> "Column":
        """Cells as a file has them, which are rid of their padding here."""
        if all(map(is_all_empty, cells.iterchunks())):
            return cls.blank(len(cells))
        if len(cells) > _PROBE_CELLS and len(cells[:_PROBE_CELLS].unique()) > 0.9 * _PROBE_CELLS:
            texts = pa.concat_arrays([_without_padding(chunk) for chunk in cells.iterchunks()])
            return cls("", np.arange(len(texts), dtype=np.int32), texts)  # such as times, which hardly repeat
        encoded = cells.dictionary_encode().combine_chunks()
        codes = to_numpy(encoded.indices).astype(np.min_scalar_type(len(encoded.dictionary)))
        return cls("", codes, _without_padding(encoded.dictionary))

    def __len__(self) -> int:
        return len(self.codes)

    def cell(self, index: int) -> str:
        return self.texts[int(self.codes[index])].as_py()

    def take(self, which: Array | slice) -> "Column":
        codes = self.codes[which]
        if len(codes) * 4 > len(self.texts):
            return Column(self.title, codes, self.texts)
        used, codes = np.unique(codes, return_inverse=True)
        return Column(self.title, codes, self.texts.take(used))

    def map(self, function: Callable[[str], Any], dtype: Any = object) -> Array:
        results = np.fromiter(map(function, self.texts.to_pylist()), dtype, len(self.texts))
        return self._by_row(results)

    def rewrite(self, function: Callable[[str], str]) -> "Column":
        texts = [function(text) for text in self.texts.to_pylist()]
        return Column(self.title, self.codes, pa.array(texts, pa.string()))

    def extract(self, pattern: str) -> "Column":
        """The first group of the pattern in each cell, or nothing."""
        search = re.compile(pattern, re.IGNORECASE | re.DOTALL).search

        def first_group(text: str) -> str:
            match = search(text)
            return match[1] if match else ""

        return self.rewrite(first_group)

    def matches(self, pattern: str) -> Array:
        """Whether the pattern is anywhere in each cell, in any letter case. It is RE2, which has no lookaround."""
        return self._by_row(to_numpy(pc.match_substring_regex(self.texts, pattern, ignore_case=True)))

    def non_numbers_match(self, pattern: str) -> Array:
        """The same for cells that hold no number. Most columns have none, and the pattern is then not compiled."""
        if not np.isnan(self._text_numbers[self._used_texts]).any():
            return np.zeros(len(self), bool)
        return self.matches(pattern) & np.isnan(self.numbers)

    def or_else(self, other: "Column") -> "Column":
        filled = self.filled
        if filled.all():
            return self
        codes = np.where(filled, self.codes, other.codes.astype(np.int32) + len(self.texts))
        return Column(self.title, codes, pa.concat_arrays([self.texts, other.texts]))

    def only(self, where: Array) -> "Column":
        """With the other cells empty."""
        codes = np.where(where, self.codes, np.int32(len(self.texts)))
        return Column(self.title, codes, pa.concat_arrays([self.texts, pa.array([""])]))

    def replacing(self, where: Array, texts: list[str]) -> "Column":
        """With one new text for each of some cells."""
        codes = self.codes.astype(np.int32)
        codes[where] = len(self.texts) + np.arange(len(texts))
        return Column(self.title, codes, pa.concat_arrays([self.texts, pa.array(texts, pa.string())]))

    def translate(self, replacements: Mapping[str, str]) -> "Column":
        """A text that has no replacement becomes empty."""
        return self.rewrite(lambda text: replacements.get(text, ""))

    @property
    def text(self) -> Array:
        return to_numpy(self.texts)[self.codes]

    @property
    def category(self) -> pd.Categorical:
        used = self._used_texts
        encoded = self.texts.take(used).dictionary_encode()
        renumbered = np.zeros(len(self.texts), np.min_scalar_type(-len(used) - 1))
        renumbered[used] = to_numpy(encoded.indices)
        names = category_type(*encoded.dictionary.to_pylist())
        return pd.Categorical.from_codes(self._by_row(renumbered), dtype=names, validate=False)

    @property
    def filled(self) -> Array:
        """Whether each cell holds something, which "NA" and the like do not."""
        return self._by_row(self._text_is_filled)

    @property
    def empty(self) -> Array:
        return self._by_row(to_numpy(pc.binary_length(self.texts)) == 0)

    @property
    def is_whole_number(self) -> Array:
        return self._by_row(to_numpy(pc.ascii_is_decimal(self.texts)))

    @property
    def numbers(self) -> Array:
        return self._by_row(self._text_numbers)

    @property
    def holds_numbers(self) -> bool:
        return any(map(is_number, self.sample()))

    def distinct(self) -> list[str]:
        """In the order in which they first occur."""
        return self.texts.take(pd.unique(self.codes)).unique().to_pylist()

    def sample(self) -> list[str]:
        """The first cells that hold something."""
        return self._sample

    def mostly(self, test: Callable[[str], bool]) -> bool:
        sample = self.sample()
        sample = sample[:: 1 + len(sample) // _TESTED_CELLS]
        # Usually the cells agree, and the first half decides it.
        majority = len(sample) // 2 + 1
        passed = sum(map(test, sample[:majority]))
        if passed in (0, majority):
            return passed > 0
        return passed + sum(map(test, sample[majority:])) >= majority

    def examples(self) -> str:
        return ", ".join(text[:24] for text in self.sample()[:3])

    def _by_row(self, by_text: Array) -> Array:
        if len(by_text) == 1:
            return np.repeat(by_text, len(self))
        return by_text.take(self.codes)

    @cached_property
    def _used_texts(self) -> Array:
        is_used = np.zeros(len(self.texts), bool)
        is_used[self.codes] = True
        return np.flatnonzero(is_used)

    @cached_property
    def _sample(self) -> list[str]:
        first = np.flatnonzero(self.filled)[:_SAMPLE_CELLS]
        return [text[: limits.TELLING_CHARACTERS] for text in self.texts.take(self.codes[first]).to_pylist()]

    @cached_property
    def _text_numbers(self) -> Array:
        return parse_numbers(self.texts)

    @cached_property
    def _text_is_filled(self) -> Array:
        filled = to_numpy(pc.binary_length(self.texts)) > _LONGEST_MISSING
        filled |= to_numpy(pc.ascii_is_decimal(self.texts))
        if not filled.all():
            filled[~filled] = [text.lower() not in _MISSING for text in self.texts.filter(~filled).to_pylist()]
        return filled


def is_all_empty(cells: pa.Array) -> bool:
    return not cells.view(pa.binary()).total_values_length


def _without_padding(texts: pa.Array) -> pa.Array:
    if is_all_empty(texts):
        return texts
    lowest_byte = np.frombuffer(texts.buffers()[-1], np.int8).min()  # negative beyond ASCII
    if lowest_byte > ord(" "):
        return texts
    if lowest_byte >= 0:
        return pc.ascii_trim(texts, " \t\r\n")
    return pc.replace_substring(pc.utf8_trim(texts, PADDING), "\xa0", " ")
