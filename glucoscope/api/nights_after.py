"""The table of the nights after a tag."""

from typing import Any

import pandas as pd

from glucoscope.api.selection import Selection
from glucoscope.cohort.cohort import Dates
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.person import Person
from glucoscope.review.glucose.nights_after import NightReview


def nights_after_table(people: Selection, tag: str, dates: Dates) -> pd.DataFrame:
    if not tag.strip():
        raise GlucoscopeError("The tag cannot be empty.")
    rows = list(people.answered(people.cohort.answers("Nights after", _row, tag, dates)))
    if not rows:
        raise GlucoscopeError("Nobody has a sensor's readings of a night.")
    return pd.DataFrame(rows)


def _row(person: Person, tag: str, dates: Dates) -> dict[str, Any]:
    return NightReview(person, dates.period_of(person)).row(tag)
