"""Keywords as people write them, turned into the library's own types."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import TypeVar

import pandas as pd

from glucoscope.cohort.cohort import Dates
from glucoscope.core.errors import GlucoscopeError
from glucoscope.review.day_part import DAYTIME, NIGHT, WHOLE_DAY

Value = TypeVar("Value")

When = str | date | datetime

PARTS = {"all": WHOLE_DAY, "day": DAYTIME, "night": NIGHT}


def one_of(choices: Mapping[str, Value], given: str, keyword: str) -> Value:
    for name, value in choices.items():
        if name.casefold() == str(given).casefold():
            return value
    raise GlucoscopeError(f"{keyword} takes one of: {', '.join(choices)}.")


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


def _day(given: When | None, keyword: str) -> pd.Timestamp | None:
    time = moment(given, keyword)
    return None if time is None else time.normalize()
