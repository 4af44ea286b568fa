"""The dates of a roster or a windows file, spelled in any way that an export's may be."""

import math
from collections.abc import Iterable
from datetime import date, timedelta

from glucoscope.cohort.reasons import BadSheet
from glucoscope.core.errors import Unavailable
from glucoscope.readers.tables.dates import has_clock, parse_day, split_stamp

_EPOCH = date(1970, 1, 1)


def dates_of(texts: Iterable[str]) -> dict[str, date]:
    """For each text that is a date or its midnight. All have one order of day and month, which they must show."""
    days = {text: parse_day(split_stamp(text)[0]) for text in texts if not has_clock(text)}
    day_first = {text: day.day_first for text, day in days.items() if not math.isnan(day.day_first)}
    month_first = {text: day.month_first for text, day in days.items() if not math.isnan(day.month_first)}
    readable = day_first | month_first
    fitting = [order for order in (day_first, month_first) if len(order) == len(readable)]
    if not fitting or fitting[0] != fitting[-1]:
        open_text = next(text for text in readable if day_first.get(text) != month_first.get(text))
        raise Unavailable(BadSheet.OPEN_DATE_ORDER, text=open_text)
    return {text: _EPOCH + timedelta(days=number) for text, number in fitting[0].items()}
