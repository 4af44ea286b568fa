"""Which column of a general table names the person."""

import numpy as np

from glucoscope.readers.general import names
from glucoscope.readers.general.layout import Layout
from glucoscope.readers.roles import Role
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import find_names

# The R package cgmanalysis writes the id in the first row, and the sensor's first and last times below it.
_HEADING_ROWS = 3
_MOST_IN_A_HOUSEHOLD = 4


def assign_person(layout: Layout) -> None:
    if layout.having(Role.PERSON):
        return
    sure = [index for index in layout.free(names.PERSON) if layout.cells(index).filled.any()]
    likely = [index for index in layout.free(names.PERSON_OR_ROW) if _names_people(layout.cells(index))]
    if _is_a_diary(layout):  # where "Name" is the food's
        likely = [index for index in likely if not _names_dishes(layout.cells(index))]
    layout.assign(Role.PERSON, *(sure or likely)[:1])


def person_of_each_row(column: Column) -> Column:
    """A name that is written only once holds for the rows below it."""
    filled = column.filled
    named_rows = np.flatnonzero(filled)
    if filled.all() or not filled.any():
        return column
    if len(named_rows) <= _HEADING_ROWS and column.take(named_rows[1:]).matches(r"\d:\d").all():
        return Column.constant(column.cell(named_rows[0]), len(column))
    if len(column.take(named_rows).distinct()) == len(named_rows):
        return column.take(np.maximum.accumulate(np.where(filled, np.arange(len(column)), 0)))
    return column


def _is_a_diary(layout: Layout) -> bool:
    titles = layout.table.header
    is_about_food = find_names(titles, f"{names.MEAL}|{names.MACRONUTRIENT}") and not find_names(titles, names.FOOD)
    return bool(is_about_food) and not any(map(names.mentions_glucose, titles))


def _names_dishes(column: Column) -> bool:
    """Many names that come back again and again. A household is few, and a study lists its people in turn."""
    names_by_row = column.category
    runs = 1 + int(np.count_nonzero(np.diff(names_by_row.codes)))
    return names.is_named(column.title, "name") and _MOST_IN_A_HOUSEHOLD < len(names_by_row.categories) < runs


def _names_people(column: Column) -> bool:
    """One that differs on nearly every row numbers the rows, and one that says "glucose" gives their type."""
    if not column.filled.any() or len(column) == 1:
        return False
    count = len(column.category.categories)
    if count > 1 and 2 * count > len(column):
        return False
    return not any(map(names.names_glucose, set(column.sample())))
