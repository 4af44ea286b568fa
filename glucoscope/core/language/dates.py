"""Dates as the reader writes them."""

from datetime import date, datetime
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING

from glucoscope.core.language.locales import current_locale, locale_name, parsed

if TYPE_CHECKING:
    from babel.dates import DateTimePattern


class DateStyle(StrEnum):
    """CLDR's skeletons. A message can name one: "Since {day:date}"."""

    DAY_MONTH = "MMMd"  # 18 Mar
    DAY = "MMMEd"  # Mon 18 Mar
    DATE = "yMMMd"  # 18 Mar 2024
    DAY_DATE = "yMMMEd"  # Mon, 18 Mar 2024
    LONG_DATE = "yMMMMd"  # 18 March 2024
    FULL_DATE = "yMMMMEEEEd"  # Monday, 18 March 2024
    MONTH = "yMMM"  # Mar 2024
    LONG_MONTH = "yMMMM"  # March 2024


_WRITTEN_OUT = {DateStyle.LONG_DATE: "long", DateStyle.FULL_DATE: "full"}


def format_date(day: date, style: DateStyle = DateStyle.DATE) -> str:
    return date_pattern(style).apply(day, current_locale())


def day_label(day: date) -> str:
    return format_date(day, DateStyle.DAY)


def moment_label(moment: datetime) -> str:
    return f"{day_label(moment)} {moment:%H:%M}"


def date_pattern(style: DateStyle) -> "DateTimePattern":
    return _pattern_of(locale_name.get(), style)


def weekday_name(weekday: int, width: str = "abbreviated") -> str:
    """Monday is 0. The other widths are "narrow", "short" and "wide"."""
    return current_locale().days["format"][width][weekday]


def month_name(month: int, width: str = "abbreviated") -> str:
    return current_locale().months["format"][width][month]


def half_of_day(hour: int) -> str:
    return current_locale().day_periods["format"]["abbreviated"]["am" if hour < 12 else "pm"]


def first_weekday() -> int:
    """Monday is 0."""
    return current_locale().first_week_day


@lru_cache
def _pattern_of(name: str, style: DateStyle) -> "DateTimePattern":
    from babel.dates import match_skeleton

    locale = parsed(name)
    if style in _WRITTEN_OUT:
        return locale.date_formats[_WRITTEN_OUT[style]]
    return locale.datetime_skeletons[match_skeleton(style.value, locale.datetime_skeletons)]
