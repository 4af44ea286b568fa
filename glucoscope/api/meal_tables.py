"""The tables of the `meals` command."""

import pandas as pd

from glucoscope.api.selection import Selection
from glucoscope.cohort.cohort import Dates
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.kinds import Kind
from glucoscope.core.period import DAY
from glucoscope.core.person import Person
from glucoscope.presentation.messages.review.meals import stand_in
from glucoscope.review.meals.foods import Naming, food_table
from glucoscope.review.meals.review import MealReview


def meals_of(people: Selection, dates: Dates, foods_by: Naming | None = None) -> pd.DataFrame:
    """A row for each meal or, with `foods_by`, for each food."""
    tables = []
    for name, table, from_doses in people.answered(people.cohort.answers("Meals", _table, dates, foods_by)):
        if from_doses:
            people.messages.warn(f"{name}: {stand_in()}")
        tables.append(table.assign(person=name)[["person", *table.columns]])
    if not tables:
        raise GlucoscopeError("Nobody has meals or mealtime doses in these dates.")
    return pd.concat(tables, ignore_index=True)


def _table(person: Person, dates: Dates, foods_by: Naming | None) -> tuple[str, pd.DataFrame, bool]:
    review = MealReview(person, _with_whole_diary(person, dates).period_of(person))
    table = review.all.rows if foods_by is None else food_table(review.foods(foods_by))
    return person.name, table, review.all.from_doses


def _with_whole_diary(person: Person, dates: Dates) -> Dates:
    """A diary may begin before the readings and end after them, and none of its meals is passed over."""
    span = person.original.span
    eaten = person.record.events(Kind.CARBS, Kind.MEAL).time.dt.normalize()
    days = [span.start, span.end - DAY, *eaten.unique()]
    return Dates(dates.first or min(days), dates.last or max(days))
