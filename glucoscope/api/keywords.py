"""Keywords as people write them, turned into the library's own types."""

import os
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from enum import Enum
from pathlib import Path
from typing import TypeAlias, TypeVar

import pandas as pd

from glucoscope.cohort.cohort import Dates
from glucoscope.cohort.sheets import Sheet
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.review.day_part import DAYTIME, NIGHT, WHOLE_DAY

Value = TypeVar("Value")
Option = TypeVar("Option", bound=Enum)

When = str | date | datetime
TableOrPath: TypeAlias = str | os.PathLike[str] | pd.DataFrame

PARTS = {"all": WHOLE_DAY, "day": DAYTIME, "night": NIGHT}


def one_of(choices: Mapping[str, Value], given: str, keyword: str) -> Value:
    for name, value in choices.items():
        if name.casefold() == str(given).casefold():
            return value
    raise GlucoscopeError(f"{keyword} takes one of: {', '.join(choices)}.")


def member_of(options: type[Option], given: str, keyword: str) -> Option:
    return one_of({option.value: option for option in options}, given, keyword)


def listed(words: Sequence[str]) -> tuple[str, ...]:
    """One word may be given alone."""
    return (words,) if isinstance(words, str) else tuple(words)


def sheet(given: TableOrPath) -> Sheet:
    if isinstance(given, pd.DataFrame):
        return given
    try:
        return Path(given).expanduser().read_bytes()
    except OSError as error:
        raise GlucoscopeError(f"{given} cannot be opened: {error.strerror}.") from None


def moment(given: When | None, keyword: str) -> pd.Timestamp | None:
    """Only ISO 8601 is taken as text, so that 03/04 is never guessed at."""
    if given is None:
        return None
    try:
        time = datetime.fromisoformat(str(given))
    except ValueError:
        examples = "2024-03-18 or 2024-03-18T07:30"
        raise GlucoscopeError(f"{keyword} takes a date or time on the person's clock, such as {examples}.") from None
    return pd.Timestamp(time.replace(tzinfo=None))


def dates(start: When | None, end: When | None) -> Dates:
    first = _day(start, "start")
    last = _day(end, "end")
    if first is not None and last is not None and last < first:
        raise GlucoscopeError("The end is before the start.")
    return Dates(first, last)


def report_period(person: Person, days: int, start: When | None, end: When | None) -> Period:
    if days < 1:
        raise GlucoscopeError("days takes 1 or more.")
    period = dates(start, end).period_of(person)
    if period.end <= period.start:
        raise GlucoscopeError(f"Those dates lie outside the data, which cover {person.original.span}.")
    return period.last_days(days) if start is None else period


def _day(given: When | None, keyword: str) -> pd.Timestamp | None:
    time = moment(given, keyword)
    return None if time is None else time.normalize()
