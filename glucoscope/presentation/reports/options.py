"""What a visit report holds beyond its first page."""

from dataclasses import dataclass
from enum import StrEnum

from glucoscope.core.period import Period
from glucoscope.review.meals.mealtimes import USUAL_HOURS, MealHours


class ReportPart(StrEnum):
    MEALS = "meals"
    INSULIN = "insulin"
    DAYS = "days"
    LOWS = "lows"
    SETTINGS = "settings"
    COMPARISON = "comparison"


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


# CLDR's `paperSize`, which Babel does not carry.
_LETTER_COUNTRIES = ("BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE")


def paper_of(country: str | None) -> Paper:
    return Paper.LETTER if country in _LETTER_COUNTRIES else Paper.A4


@dataclass(frozen=True)
class ReportOptions:
    parts: tuple[ReportPart, ...] = ()
    name: str = ""  # in place of the person's own label
    questions: tuple[str, ...] = ()
    compared_with: Period | None = None  # by default, the period before
    meal_hours: MealHours = USUAL_HOURS


FIRST_PAGE_ONLY = ReportOptions()
