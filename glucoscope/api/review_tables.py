"""Episodes, figures by day and the typical day, as tables of everyone."""

from collections.abc import Callable

import pandas as pd

from glucoscope.api.selection import Selection
from glucoscope.cohort.cohort import Dates
from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.person import Person
from glucoscope.review.glucose.daily import BAND_COLUMNS, Step
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.profile import PERCENTILES
from glucoscope.review.review import Review

_EPISODE_COLUMNS = ["side", "start", "end", "length_min", "extreme_mgdl", "level", "extended"]


def table_of(people: Selection, own_table: Callable[[Person, Dates], pd.DataFrame], dates: Dates) -> pd.DataFrame:
    tables = list(people.answered(people.cohort.answers("Tables", own_table, dates)))
    if not tables:
        raise GlucoscopeError("Nobody has enough readings in these dates.")
    return pd.concat(tables, ignore_index=True)


def episodes(person: Person, dates: Dates) -> pd.DataFrame:
    review = Review(person, dates.period_of(person))
    sides = list(Side) if review.has_sensor else [Side.LOW]
    table = pd.concat([review.episodes(side).table for side in sides]).sort_values("start_min")
    return _named(person, table[_EPISODE_COLUMNS].rename(columns={"extreme_mgdl": "extreme"}))


def days(person: Person, dates: Dates) -> pd.DataFrame:
    review = Review(person, dates.period_of(person))
    table = review.by_step(Step.DAY)
    shares = table[BAND_COLUMNS].rename(columns=lambda name: name.removeprefix("band_"))
    wear = (100 * table.weight / DAY_MIN).clip(upper=100) if review.has_sensor else float("nan")
    return _named(person, table[["mean", "sd"]].join(shares).assign(wear=wear).reset_index(names="date"))


def percentiles(person: Person, dates: Dates) -> pd.DataFrame:
    profile = Review(person, dates.period_of(person)).typical_day()
    columns = {f"p{percent}": profile.percentile(percent) for percent in PERCENTILES}
    # The first and the last point only close the plot's curve at midnight.
    return _named(person, pd.DataFrame({"minute": profile.minute.astype(int), **columns})[1:-1])


def _named(person: Person, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(person=person.name)[["person", *table.columns]]
