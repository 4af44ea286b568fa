"""The table of `meals --rises`."""

import pandas as pd

from glucoscope.api.selection import Selection
from glucoscope.cohort.cohort import Dates
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.person import Person
from glucoscope.review.meals.unlogged import unlogged_rises
from glucoscope.review.scope import Scope


def rises_of(people: Selection, dates: Dates) -> pd.DataFrame:
    tables = list(people.answered(people.cohort.answers("Rises", _table, dates)))
    if not tables:
        raise GlucoscopeError("Nobody has a sensor's readings in these dates.")
    return pd.concat(tables, ignore_index=True)


def _table(person: Person, dates: Dates) -> pd.DataFrame:
    rises = unlogged_rises(Scope(person, dates.period_of(person)))
    columns = {
        "person": person.name,
        "time": rises.time,
        "start": rises.from_mgdl.round(1),
        "peak": rises.peak_mgdl.round(1),
        "minutes_to_peak": (rises.peak_min - rises.elapsed_min).round(1),
    }
    return pd.DataFrame(columns)
