"""The one way in which numbers are read from text."""

import math
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from glucoscope.core.arrays import Array

_PLAIN = r"[+-]?(\d{1,19}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?"
_NUMBER = re.compile(_PLAIN, re.ASCII)
_GROUPED = re.compile(r"\d{1,3}([,. '’\xa0\u202f])\d{3}(\1\d{3})*(?!\1)([.,]\d+)?", re.ASCII)
_UNIT_AFTER = re.compile(r"\s*(mg/dl|mmol/l|i?u ?/ ?h|units?|iu|ie|u|grams?|g|ms)$", re.IGNORECASE)
_LONGEST_NUMBER = 40
_FEW_TEXTS = 20


def is_number(text: str) -> bool:
    return not math.isnan(parse_number(text))


def parse_number(text: str) -> float:
    """A lone comma or point is the decimal mark: no glucose value or dose needs a thousands mark."""
    if not 0 < len(text) <= _LONGEST_NUMBER:
        return np.nan
    if text[-1].isalpha():
        text = _UNIT_AFTER.sub("", text)
    if _NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    return parse_grouped(text)


def parse_grouped(text: str) -> float:
    """A number written with thousands marks, as in 2,443.5 or 2.443."""
    match = _GROUPED.fullmatch(text) if len(text) <= _LONGEST_NUMBER else None
    if not match:
        return np.nan
    thousands_mark = match[1]
    return float(text.replace(thousands_mark, "").replace(",", "."))


def parse_numbers(texts: pa.Array) -> Array:
    """`parse_number` for many texts. Arrow converts the plain ones, which are nearly all."""
    if len(texts) <= _FEW_TEXTS:
        return np.array([parse_number(text) for text in texts.to_pylist()], float)
    numbers = np.full(len(texts), np.nan)
    lengths = to_numpy(pc.binary_length(texts))
    is_whole = to_numpy(pc.ascii_is_decimal(texts)) & (lengths < 20)
    numbers[is_whole] = to_numpy(texts.filter(is_whole).cast(pa.float64()))

    rest = np.flatnonzero(~is_whole & (lengths > 0) & (lengths <= _LONGEST_NUMBER))
    if not len(rest):
        return numbers
    others = texts.take(rest)
    is_plain = to_numpy(pc.match_substring_regex(others, f"^{_PLAIN}$"))
    with_points = pc.replace_substring(others.filter(is_plain), ",", ".")
    numbers[rest[is_plain]] = to_numpy(with_points.cast(pa.float64()))

    is_unusual = ~is_plain & to_numpy(pc.match_substring_regex(others, r"^[+-]?[.,]?\d[^:]*$"))
    numbers[rest[is_unusual]] = [parse_number(text) for text in others.filter(is_unusual).to_pylist()]
    return numbers


def to_numpy(values: pa.Array) -> Array:
    return values.to_numpy(zero_copy_only=False)
