"""Reading one date or one clock time, however it is spelled."""

import math
import re
from datetime import date
from typing import NamedTuple

# The starts of each month's name, in the languages that exports come in.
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
_UNMARKED = re.compile(r"(\d{4})年?(\d\d|\d(?=月))月?(\d\d|\d(?=日))日?", re.ASCII)
_SHORT_YEAR_FIRST = re.compile(r"(\d\d)[-/](\d\d)[-/](\d\d)", re.ASCII)
_DAY = r"(?P<day>[0-9][0-9]?)(?:st|nd|rd|th|\.)?"
_MONTH = r"(?P<month>[^\W\d]{3,})\.?"
_YEAR = r"(?P<year>[0-9]{2,4})"
_DAY_NAME_YEAR = re.compile(rf"{_DAY}[ /-]?{_MONTH}[ ,/-]*{_YEAR}")
_NAME_DAY_YEAR = re.compile(rf"{_MONTH}[ /-]{_DAY}[ ,/-]+{_YEAR}")
_BEFORE_CLOCK = re.compile(
    r"(?<=[\d日])(?:[Tt_]|\.?,?(?: at| -)?\s{1,3})(?=\d\d?[:.h]\d\d|\d{6})"
    r"|(?<=\d[-/]\d\d)-(?=\d\d:\d\d)"  # 2024-08-19-08:02
    r"|(?:(?<=[A-Za-z]{3}\d\d)|(?<=[A-Za-z]{3}\d{4})):"  # SAS's 04MAR17:12:00
)

# Written so that both Python and Arrow can run it.
CLOCK_PATTERN = (
    r"(?i)^(?P<hour>[0-9][0-9]?)[:.h]?(?P<minute>[0-9]{2})(?:[:.]?(?P<second>[0-9]{2})(?:[.,][0-9]+)?)?"
    r"\s*(?:(?P<half>[ap])\.? ?m\.?)?"
    r"\s*(?P<utc>z|utc|gmt)?"
    r"\s*(?:(?P<sign>[+-])(?P<offset_hours>[0-9][0-9]??):?(?P<offset_minutes>[0-9]{2})?)?$"
)
_CLOCK = re.compile(CLOCK_PATTERN)

YEARS = range(1970, 2100)
_EPOCH = date(1970, 1, 1)
_LONGEST_TEXT = 60


class ParsedDate(NamedTuple):
    """Days since 1970 under each date order, or NaN. A spelling that leaves nothing open gives the same twice."""

    day_first: float
    month_first: float


def is_date(text: str) -> bool:
    day = parse_day(split_stamp(text)[0])
    return not (math.isnan(day.day_first) and math.isnan(day.month_first))


def has_clock(text: str) -> bool:
    """Whether a date comes with a time of day other than midnight."""
    clock = _CLOCK.match(split_stamp(text)[1])
    return clock is not None and any(int(clock[part] or 0) for part in ("hour", "minute", "second"))


def is_clock(text: str) -> bool:
    clock = _CLOCK.match(text) if re.search(r"\d[:h]\d\d|\d\.\d\d\.\d\d", text) else None
    return clock is not None and int(clock["hour"]) <= 24 and int(clock["minute"]) < 60


def dates_in(text: str) -> list[ParsedDate]:
    return [parse_day(match[0]) for match in _NUMERIC.finditer(text)]


def split_stamp(text: str) -> tuple[str, str]:
    """The date and the clock time, which is empty where there is none."""
    joint = _BEFORE_CLOCK.search(text, 0, _LONGEST_TEXT)
    if not joint:
        return text[:_LONGEST_TEXT], ""
    return text[: joint.start()], text[joint.end() :]


def parse_day(text: str) -> ParsedDate:
    text = _WEEKDAY.sub("", text)
    if match := _NUMERIC.fullmatch(text):
        return _numeric_day(*match.groups())
    if match := _UNMARKED.fullmatch(text):
        year, month, day = match.groups()
        return _certain(_days(year, month, day))
    if match := _DAY_NAME_YEAR.fullmatch(text) or _NAME_DAY_YEAR.fullmatch(text):
        return _certain(_days(match["year"], _month_number(match["month"]), match["day"]))
    return _certain(math.nan)


def parse_short_year_first(text: str) -> float:
    """A date such as 24-03-18, taken as year, month, day."""
    match = _SHORT_YEAR_FIRST.fullmatch(text)
    return _days(*match.groups()) if match else math.nan


def _numeric_day(first: str, mark: str, second: str, third: str) -> ParsedDate:
    if len(first) == 4:
        return _certain(_days(year=first, month=second, day=third))
    day_first = _days(year=third, month=second, day=first)
    # Dots mean day-first wherever they are used, unless the date cannot be read that way.
    if mark == "." and not math.isnan(day_first):
        return _certain(day_first)
    return ParsedDate(day_first, _days(year=third, month=first, day=second))


def _certain(days: float) -> ParsedDate:
    return ParsedDate(days, days)


def _month_number(name: str) -> int:
    for number, start in enumerate(_MONTHS, 1):
        if re.match(start, name.lower()):
            return number
    return 0


def _days(year: str, month: str | int, day: str) -> float:
    full_year = int(year)
    if len(year) == 2:
        full_year += 1900 if full_year >= YEARS.start % 100 else 2000
    if full_year not in YEARS:
        return math.nan
    try:
        return (date(full_year, int(month), int(day)) - _EPOCH).days
    except ValueError:
        return math.nan
