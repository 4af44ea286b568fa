"""Numbers with the reader's separators. Python does the rounding, so the digits are the same in every language."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from glucoscope.core.language.locales import locale_name, parsed

_TYPED = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)", re.ASCII)
_GROUP_LENGTH = 3


@dataclass(frozen=True)
class Symbols:
    decimal: str
    group: str
    percent: str  # with the space before it, where there is one


def symbols() -> Symbols:
    return _symbols_of(locale_name.get())


def format_number(value: float, spec: str = "g") -> str:
    """`spec` is Python's, such as ",.1f" or ".0%". With "+", a minus is as wide as the plus."""
    text = format(value, spec).translate(_replacements(locale_name.get()))
    return text.replace("-", "−") if spec.startswith("+") else text


def format_percent(value: float, spec: str = ".0f") -> str:
    """Of a value that is in percent already."""
    return format_number(value, spec) + symbols().percent


def typed_number(text: str) -> float:
    """Takes a decimal point or comma, but not what this reader could also mean as thousands. Else NaN."""
    text = text.strip()
    if not _TYPED.fullmatch(text):
        return math.nan
    whole, has_group_symbol, rest = text.partition(symbols().group)
    if has_group_symbol and len(rest) == _GROUP_LENGTH and whole.strip("+-0"):
        return math.nan
    return float(text.replace(",", "."))


@lru_cache
def _symbols_of(name: str) -> Symbols:
    locale = parsed(name)
    latin = locale.number_symbols["latn"]
    return Symbols(latin["decimal"], latin["group"], locale.percent_formats[None].suffix[0] or "%")


@lru_cache
def _replacements(name: str) -> dict[int, str]:
    own = _symbols_of(name)
    return str.maketrans({".": own.decimal, ",": own.group, "%": own.percent})
