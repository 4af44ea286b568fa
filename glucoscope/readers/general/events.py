"""Taking a general table's meals, exercise and notes."""

from functools import cached_property, partial, reduce

import numpy as np

from glucoscope.core.arrays import MINUTE, Array
from glucoscope.core.kinds import Kind
from glucoscope.readers.draft import Collector
from glucoscope.readers.durations import length_min, minutes_per, plausible_length
from glucoscope.readers.general import names
from glucoscope.readers.general.layout import Layout
from glucoscope.readers.roles import Meaning, Role
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.numbers import is_number
from glucoscope.readers.tables.stamps import parse_stamps
from glucoscope.readers.tables.table import words_of

_SAYS_NO = r"^(0+([.,]0+)?|no?|false|nein|non|nee|nej|rest( day)?|nothing|skipped|fasting|nichts|rien|nada)$"
_LONGEST_BARE_MIN = 600  # a larger number with no unit may be seconds


class Events:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.table = layout.table

    @cached_property
    def words(self) -> Column:
        """Each row's food or, where its type is a meal, carbs or exercise, its first remark."""
        words = self._first_filled(Role.FOOD)
        if not self._is_described.any():
            return words
        value = self.table.peek(self.layout.first(Role.VALUE)).rewrite(lambda text: "" if is_number(text) else text)
        remarks = self._first_filled(Role.NOTE).or_else(value)
        return words.or_else(remarks.only(self._is_described))

    def take_meals(self, rows: Collector, index: int) -> None:
        """Food whose carbs are not given. The rest is the note of its carbs."""
        food = self.table[index]
        is_typed = self._rows_meaning(Meaning.MEAL, Meaning.EXERCISE, Meaning.NOTE)
        is_meal = food.filled & ~food.matches(_SAYS_NO) & ~self._has_carbs & ~is_typed
        rows.event(Kind.MEAL, is_meal, note=food, origin=index)

    def take_exercise(self, rows: Collector, index: int) -> None:
        """From a column that names the exercise, or gives its minutes."""
        column = self.table[index]
        is_done = column.filled & ~column.matches(_SAYS_NO)
        own_min = _lengths_min(column, bare_unit_min=np.nan)
        duration_min = np.where(np.isnan(own_min), self._durations_min(rows), own_min)
        words = column.only(np.isnan(column.numbers))
        rows.event(Kind.EXERCISE, is_done, note=words, duration_min=duration_min, origin=index)

    def take_notes(self, rows: Collector, index: int) -> None:
        notes = self.table[index]
        is_new = np.ones(len(notes), bool)
        described = self._is_described
        is_new[described] = notes.take(described).text != self.words.take(described).text
        rows.notes(notes, is_new, origin=index)

    def take_typed(self, rows: Collector, index: int) -> None:
        """By the column of types."""
        is_meal = self._rows_meaning(Meaning.MEAL) & ~self._has_carbs
        rows.event(Kind.MEAL, is_meal, note=self.words, origin=index)
        is_exercise = self._rows_meaning(Meaning.EXERCISE)
        if is_exercise.any():
            words = self.words.or_else(self.table[index])
            rows.event(Kind.EXERCISE, is_exercise, note=words, duration_min=self._durations_min(rows), origin=index)
        is_bare_note = self._rows_meaning(Meaning.NOTE) & ~self._first_filled(Role.NOTE).filled
        if is_bare_note.any():
            words = self._first_filled(Role.FOOD, Role.VALUE).or_else(self.table[index])
            rows.notes(words, is_bare_note, origin=index)

    @cached_property
    def _is_described(self) -> Array:
        return self._rows_meaning(Meaning.MEAL, Meaning.CARBS, Meaning.EXERCISE)

    @cached_property
    def _has_carbs(self) -> Array:
        has_carbs = self._rows_meaning(Meaning.CARBS)
        if has_carbs.any():
            has_carbs &= self.table.peek(self.layout.first(Role.VALUE, Role.GLUCOSE)).numbers > 0
        for index in self.layout.having(Role.CARBS):
            has_carbs |= self.table[index].numbers > 0
        return has_carbs

    def _rows_meaning(self, *meanings: Meaning) -> Array:
        texts = {text for text, meaning in self.layout.row_types.items() if meaning in meanings}
        if not texts:
            return np.zeros(len(self.table), bool)
        return self.table[self.layout.type_column].map(texts.__contains__, bool)

    def _first_filled(self, *roles: Role) -> Column:
        columns = [self.table[index] for index in self.layout.having(*roles)]
        return reduce(Column.or_else, [*columns, Column.blank(len(self.table))])

    def _durations_min(self, rows: Collector) -> Array:
        """From a column of durations, or else a value in a unit of time, or else the time of the end."""
        stated = _lengths_min(self.table[self.layout.first(Role.DURATION)], bare_unit_min=1)
        unit_min = self.table.peek(self.layout.first(Role.UNIT)).map(minutes_per, float)
        valued = plausible_length(self.table.peek(self.layout.first(Role.VALUE)).numbers * unit_min)
        end = parse_stamps(self.table.peek(names.END))
        start = parse_stamps(self.table.peek(names.START)) if self.table.peek(names.START).filled.any() else rows.stamps
        # The date order is not known yet, but the wrong one gives no plausible length across midnight.
        by_day = plausible_length((end.day_first - start.day_first) / MINUTE)
        by_month = plausible_length((end.month_first - start.month_first) / MINUTE)
        return reduce(lambda first, other: np.where(np.isnan(first), other, first), [stated, valued, by_day, by_month])


def _lengths_min(column: Column, bare_unit_min: float) -> Array:
    """A unit in the heading outranks `bare_unit_min`."""
    named = [size for size in map(minutes_per, words_of(column.title)) if not np.isnan(size)]
    lengths = column.map(partial(length_min, bare_unit_min=named[-1] if named else bare_unit_min), float)
    if not named and (column.numbers > _LONGEST_BARE_MIN).any():
        lengths[~np.isnan(column.numbers)] = np.nan
    return plausible_length(lengths)
