"""Lengths of time, as files write them."""

import re

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.readers.tables.numbers import parse_number

_HOURS_AND_MINUTES = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d))?(?: ?([ap])m)?", re.IGNORECASE)
_AMOUNT_OF_TIME = re.compile(r"(\d+(?:[.,]\d+)?) ?([^\W\d_]*)")
_MINUTES_BY_UNIT = {
    "m|mins?|minut.*|мин.*": 1,
    "h|hrs?|hours?|std|stunden?|heures?|horas?": 60,
    "s|secs?|se[ck][ou]nd.*|segundos?": 1 / 60,
}


def minutes_in(text: str) -> float:
    """A length or a time of day, as 1:30:00. A spreadsheet may have made it 1:30 AM."""
    match = _HOURS_AND_MINUTES.search(text)
    if not match:
        return np.nan
    hours = int(match[1])
    if match[4]:
        hours %= 12
        if match[4].lower() == "p":
            hours += 12
    return 60 * hours + int(match[2]) + int(match[3] or 0) / 60


def minutes_per(unit: str) -> float:
    """NaN for a word that is no unit of time."""
    return next((size for names, size in _MINUTES_BY_UNIT.items() if re.fullmatch(names, unit.lower())), np.nan)


def length_min(text: str, bare_unit_min: float = np.nan) -> float:
    """From "0:45:00", "45 min" or "1h 30m". A number with no unit counts in `bare_unit_min`."""
    if ":" in text:
        return minutes_in(text)
    parts = _AMOUNT_OF_TIME.findall(text)
    lengths = [parse_number(number) * (minutes_per(unit) if unit else bare_unit_min) for number, unit in parts]
    return sum(lengths) if lengths else np.nan


def plausible_length(minutes: Array) -> Array:
    """Exercise of no believable length is still exercise."""
    return np.where((minutes > 0) & (minutes <= DAY_MIN), np.round(minutes, 2), np.nan)
