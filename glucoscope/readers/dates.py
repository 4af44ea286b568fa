"""The one way in which dates and times are read."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np

from glucoscope.model.arrays import Array
from glucoscope.readers.column import Column, parse_number

_MONTHS = [
    "jan|ene|gen|jän",
    "f[eé][bv]",
    "m[aä]r|mrz|mrt|maa",
    "a[pbv]r",
    "ma[iyjg]|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|ago|ao[uû]",
    "se[pt]",
    "o[ckut]t",
    "nov",
    "d[eéi][czs]",
]
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", re.IGNORECASE)
_NUMERIC = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})[-/.] ?(\d{1,4})\.?", re.ASCII)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)", re.ASCII)
_DAY_NAME_YEAR = re.compile(r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ /-]?(?P<month>[^\W\d]{3,})\.?[ ,/-]*(?P<year>\d{2,4})")
_NAME_DAY_YEAR = re.compile(r"(?P<month>[^\W\d]{3,})\.?[ /-](?P<day>\d\d?)(?:st|nd|rd|th)?[ ,/-]+(?P<year>\d{2,4})")
_BEFORE_CLOCK = re.compile(r"(?<=\d)(?:[Tt]|\.?,?(?: at| -)?\s{1,3})(?=\d\d?[:.h]\d\d|\d{6})")
_CLOCK = re.compile(
    r"(\d\d?)[:.h]?(\d\d)(?:[:.]?(\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:([ap])\.? ?m\.?)?\s*(z|utc|gmt)?\s*(?:([+-])(\d\d):?(\d\d)?)?",
    re.IGNORECASE,
)
_YEARS = range(1970, 2100)
_SPREADSHEET_EPOCH_DAYS = 25569
_DAY_S = 86400
_LONGEST_TEXT = 60


@dataclass(frozen=True)
class Stamps:
    """Each row's time under both date orders (NaT if impossible), which only the whole file can choose between."""

    day_first: Array
    month_first: Array
    offset_min: Array  # from UTC; NaN where the time names no zone


def parse_stamps(dates: Column, clocks: Column | None = None) -> Stamps:
    day_first, month_first, second, offset = _parse_cells(dates)
    if clocks is not None:
        second, offset = np.array([_clock_cell(text) for text in clocks.texts]).reshape(-1, 2)[clocks.codes].T
    return Stamps(_as_time(day_first * _DAY_S + second), _as_time(month_first * _DAY_S + second), offset.astype("f4"))


def is_date(text: str) -> bool:
    return not np.isnan(parse_day(_split(text)[0])).all()


def has_clock(text: str) -> bool:
    return _parse_clock(_split(text)[1])[0] > 0


def is_clock(text: str) -> bool:
    return bool(re.search(r"\d[:h]\d\d|\d\.\d\d\.\d\d", text)) and not np.isnan(_parse_clock(text)[0])


def dates_in(text: str) -> list[tuple[float, float]]:
    return [parse_day(found[0]) for found in _NUMERIC.finditer(text)]


def parse_day(text: str) -> tuple[float, float]:
    """Days since 1970 if read day-first, and if read month-first. A spelling that is not open gives the same twice."""
    text = _WEEKDAY.sub("", text)
    if found := _NUMERIC.fullmatch(text):
        first, mark, second, third = found.groups()
        if len(first) == 4:
            return (_days(first, int(second), third),) * 2
        day_first, month_first = _days(third, int(second), first), _days(third, int(first), second)
        # Dots mean day-first wherever they are used, unless the date cannot be read that way.
        return (day_first, day_first) if mark == "." and not np.isnan(day_first) else (day_first, month_first)
    if found := _COMPACT.fullmatch(text):
        return (_days(found[1], int(found[2]), found[3]),) * 2
    if found := _DAY_NAME_YEAR.fullmatch(text) or _NAME_DAY_YEAR.fullmatch(text):
        month = next((n for n, name in enumerate(_MONTHS, 1) if re.match(name, found["month"].lower())), 0)
        return (_days(found["year"], month, found["day"]),) * 2
    return np.nan, np.nan


def _days(year: str, month: int, day: str) -> float:
    full_year = int(year) if len(year) != 2 else int(year) + (1900 if int(year) >= 70 else 2000)
    try:
        return (date(full_year, month, int(day)) - date(1970, 1, 1)).days if full_year in _YEARS else np.nan
    except ValueError:
        return np.nan


def _split(text: str) -> tuple[str, str]:
    if len(text) == 19 and text[13] == ":" and text[10] in "T ":  # the commonest spelling, without a search
        return text[:10], text[11:]
    found = _BEFORE_CLOCK.search(text, 0, _LONGEST_TEXT)
    return (text[: found.start()], text[found.end() :]) if found else (text[:_LONGEST_TEXT], "00:00")


def _parse_clock(text: str) -> tuple[float, float]:
    """The second of the day and the offset from UTC in minutes."""
    found = _CLOCK.fullmatch(text[:_LONGEST_TEXT])
    if not found:
        return np.nan, np.nan
    hours, minutes, seconds, half, utc, sign, offset_h, offset_min = found.groups("")
    hour, minute, second = int(hours), int(minutes), int(seconds or 0)
    if minute > 59 or second > 59 or hour > (12 if half else 23 if minute or second else 24) or int(offset_h or 0) > 14:
        return np.nan, np.nan
    if half:
        hour = hour % 12 + 12 * (half.lower() == "p")
    offset = int(f"{sign}1") * (60 * int(offset_h) + int(offset_min or 0)) if sign else 0 if utc else np.nan
    return 3600 * hour + 60 * minute + second, offset


def _clock_cell(text: str) -> tuple[float, float]:
    if (text[:2] in ("0.", "0,") and len(text) != 4) or text == "0":  # a spreadsheet's fraction of a day
        return np.round(parse_number(text) * _DAY_S), np.nan
    return _parse_clock(_split(text)[1] if _BEFORE_CLOCK.search(text, 0, _LONGEST_TEXT) else text)


def _parse_cells(column: Column) -> Array:
    """Days and clock times repeat, so each is parsed once however many rows there are."""
    sample = column.sample()[:50]
    if sum(parse_number(text) > 20_000 and not is_date(text) for text in sample) * 2 > len(sample):
        return _parse_counts(column.numbers)
    days: dict[str, int] = {}
    clocks: dict[str, int] = {}
    halves = map(_split, column.texts)
    pairs = ((days.setdefault(day, len(days)), clocks.setdefault(clock, len(clocks))) for day, clock in halves)
    codes = np.fromiter(pairs, (np.int32, 2), len(column.texts))[column.codes]
    by_day = np.fromiter(map(parse_day, days), (float, 2), len(days))
    by_clock = np.fromiter(map(_parse_clock, clocks), (float, 2), len(clocks))
    return np.vstack([by_day[codes[:, 0]].T, by_clock[codes[:, 1]].T])


def _parse_counts(counts: Array) -> Array:
    """Spreadsheet day numbers on the local clock, or Unix seconds or milliseconds in UTC."""
    is_unix = counts > 1e8
    unix = np.where(counts > 1e11, counts // 1000, np.floor(counts))
    seconds = np.where(is_unix, unix, np.round((counts - _SPREADSHEET_EPOCH_DAYS) * _DAY_S))
    seconds[~((seconds > 0) & (seconds < len(_YEARS) * 365 * _DAY_S))] = np.nan
    days, second = np.divmod(seconds, _DAY_S)
    return np.vstack([days, days, second, np.where(is_unix, 0, np.nan)])


def _as_time(seconds: Array) -> Array:
    time = np.nan_to_num(seconds).astype(np.int64).astype("datetime64[s]")
    time[np.isnan(seconds)] = np.datetime64("NaT")
    return time
