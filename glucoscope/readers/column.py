"""A column of text cells, and the one way in which numbers are read from it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?", re.ASCII)
_GROUPED = re.compile(r"\d{1,3}([,. '’\xa0\u202f])\d{3}(\1\d{3})*(?!\1)([.,]\d+)?", re.ASCII)
_UNIT_AFTER = re.compile(r"\s*(mg/dl|mmol/l|units?|iu|ie|u|grams?|g|ms)$", re.IGNORECASE)
_SAMPLE = 400
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "--", "#n/a"}


@dataclass(frozen=True)
class Column:
    """Cells are codes into a list of texts, so that each text is stored and parsed about once."""

    title: str
    codes: Array
    texts: Array

    @classmethod
    def blank(cls, size: int) -> "Column":
        return cls("", np.broadcast_to(np.uint8(0), size), np.array([""], object))

    def take(self, which: Array | slice) -> "Column":
        codes = self.codes[which]
        if len(codes) * 4 > len(self.texts):
            return Column(self.title, codes, self.texts)
        used, codes = np.unique(codes, return_inverse=True)
        return Column(self.title, codes, self.texts[used])

    def map(self, function: Callable[[str], Any], dtype: Any = object) -> Array:
        return np.fromiter(map(function, self.texts.tolist()), dtype, len(self.texts))[self.codes]

    def rewrite(self, function: Callable[[str], str]) -> "Column":
        return Column(self.title, self.codes, np.fromiter(map(function, self.texts), object, len(self.texts)))

    def extract(self, pattern: str) -> "Column":
        search = re.compile(pattern, re.IGNORECASE | re.DOTALL).search
        return self.rewrite(lambda text: found[1] if (found := search(text)) else "")

    def matches(self, pattern: str) -> Array:
        return self.map(re.compile(pattern, re.IGNORECASE).search, bool)

    def or_else(self, other: "Column") -> "Column":
        codes = np.where(self.filled, self.codes, other.codes.astype(int) + len(self.texts))
        return Column(self.title, codes, np.r_[self.texts, other.texts])

    @property
    def text(self) -> Array:
        return self.texts[self.codes]

    @property
    def category(self) -> pd.Categorical:
        codes, names = pd.factorize(self.texts)
        return pd.Categorical.from_codes(codes[self.codes], pd.Index(names, dtype=str))

    @property
    def filled(self) -> Array:
        return self.map(lambda text: len(text) > 4 or text.lower() not in _MISSING, bool)

    @property
    def numbers(self) -> Array:
        return self.map(parse_number, float)

    def sample(self) -> list[str]:
        """The first cells that hold something."""
        first = self.texts[self.codes[np.flatnonzero(self.texts.astype(bool)[self.codes])[:_SAMPLE]]]
        return [text for text in first if text.lower() not in _MISSING]

    def mostly(self, test: Callable[[str], bool]) -> bool:
        sample = self.sample()
        return sum(map(test, sample)) * 2 > len(sample)

    def examples(self) -> str:
        return ", ".join(text[:24] for text in self.sample()[:3])


def is_number(text: str) -> bool:
    return not np.isnan(parse_number(text))


def parse_number(text: str) -> float:
    """A lone comma or point is the decimal mark: no glucose value or dose needs a thousands mark."""
    if text.isascii() and text.isdigit() and len(text) < 20:
        return float(text)
    text = _UNIT_AFTER.sub("", text[:40])
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else parse_grouped(text)


def parse_grouped(text: str) -> float:
    """A number written with thousands marks, as in 2,443.5 or 2.443."""
    found = _GROUPED.fullmatch(text[:40])
    return float(text.replace(found[1], "").replace(",", ".")) if found else np.nan
