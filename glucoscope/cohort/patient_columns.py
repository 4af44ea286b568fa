"""The columns of a roster that hold a patient's details, and how their values may be spelled."""

import math
import re
from collections.abc import Iterable
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from glucoscope.core.patient import DiabetesType
from glucoscope.readers.tables.dates import parse_day, split_stamp
from glucoscope.readers.tables.table import squeeze

FIRST_BIRTH_YEAR = 1900

# By the field of Patient. Headings are matched without case, spaces or punctuation.
HEADINGS = {
    "name": r"((full|patient|display)s?)?name",
    "birth_date": r"dateofbirth|birth(date|day)|dob|born|geburtsdatum",
    "record_number": r"mrn|((medical|patient)?record|hospital|chart)(number|num|no|nr)|patientennummer",
    "diabetes_type": r"(diabetes|dm)typ(e)?|typeofdiabetes|diabetes",
    "clinician": r"(clinician|doctor|physician)(name)?|consultant|endocrinologist|arzt",
}

_DIABETES = r"(?:diabetes(?:mellitus)?|dm|d)?"
_TYPES = {
    DiabetesType.TYPE_1: rf"{_DIABETES}(type?|t)?(1|i|one){_DIABETES}",
    DiabetesType.TYPE_2: rf"{_DIABETES}(type?|t)?(2|ii|two){_DIABETES}",
    DiabetesType.GESTATIONAL: rf"(gestational|gestations){_DIABETES}|gdm",
    DiabetesType.OTHER: r"other(type(ofdiabetes)?)?",
}
_EPOCH = date(1970, 1, 1)
_LEAP_YEAR = "2000"
_YEAR = re.compile(r"[0-9]{4}")


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class BirthDates(NamedTuple):
    """What one text means under each order. A spelling that leaves nothing open gives the same twice."""

    day_first: date | None
    month_first: date | None

    def under(self, order: DateOrder | None) -> date | None:
        """With no order, only a date that can be read in one way."""
        if order:
            return self.day_first if order is DateOrder.DAY_FIRST else self.month_first
        possible = set(filter(None, self))
        return possible.pop() if len(possible) == 1 else None


def detail_headed(heading: str) -> str | None:
    return next((detail for detail, pattern in HEADINGS.items() if re.fullmatch(pattern, squeeze(heading))), None)


def diabetes_type_in(text: str) -> DiabetesType | None:
    return next((code for code, pattern in _TYPES.items() if re.fullmatch(pattern, squeeze(text))), None)


def birth_dates_in(text: str) -> BirthDates:
    """The year must have four digits. Exports' dates start in 1970, so the day and month are read without it."""
    written = split_stamp(text)[0]
    year = _YEAR.search(written)
    if year is None:
        return BirthDates(None, None)
    days = parse_day(written.replace(year[0], _LEAP_YEAR, 1))
    return BirthDates(*(_in_year(day, int(year[0])) for day in days))


def has_short_year(text: str) -> bool:
    return not _YEAR.search(text) and not all(map(math.isnan, parse_day(split_stamp(text)[0])))


def order_shown_by(texts: Iterable[str]) -> DateOrder | None:
    """The one order under which all of these dates can be read."""
    dates = [each for each in map(birth_dates_in, texts) if any(each)]
    fitting = [order for order in DateOrder if all(each.under(order) for each in dates)]
    return fitting[0] if len(fitting) == 1 else None


def can_be_born_on(day: date) -> bool:
    return day.year >= FIRST_BIRTH_YEAR and day <= date.today()


def _in_year(days: float, year: int) -> date | None:
    if math.isnan(days):
        return None
    try:
        return (_EPOCH + timedelta(days=days)).replace(year=year)
    except ValueError:
        return None
