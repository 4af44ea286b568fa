"""Doses that are written as text, such as "Long-acting Insulin (Basal): 14 U" or "Novolin R, 6 IU"."""

import re
from typing import NamedTuple

from glucoscope.readers import limits
from glucoscope.readers.insulins import is_insulin

_AMOUNT = re.compile(r"(?<![\w.])(\d{1,3}(?:[.,]\d+)?) ?(?:i?u|i\.?e|e|units?)\b", re.IGNORECASE)


class WrittenDose(NamedTuple):
    name: str
    units: str


def doses_in(text: str, title: str) -> list[WrittenDose]:
    """Other medicines come in units too, so the dose's own name or the column's title must say insulin."""
    pieces = _AMOUNT.split(text)
    if len(pieces) // 2 > limits.DOSES_IN_A_CELL:
        return []
    names = pieces[0::2]
    amounts = pieces[1::2]
    names_come_after = not names[0].strip()
    if names_come_after:
        names = names[1:]
    doses = [WrittenDose(name, units) for name, units in zip(names, amounts, strict=False)]
    return [dose for dose in doses if is_insulin(dose.name) or is_insulin(title)]
