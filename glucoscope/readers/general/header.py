"""Finding where a general table starts among a sheet's first rows."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from glucoscope.readers.general import names
from glucoscope.readers.tables.dates import has_clock, is_clock, is_date
from glucoscope.readers.tables.numbers import is_number
from glucoscope.readers.tables.table import find_names

MOST_ROWS_SHARE = 0.6


class Start(NamedTuple):
    row: int
    is_header: bool


def locate(rows: list[list[str]]) -> Start | None:
    """The first header that names a time and something to read. Failing that, the words above the most dated rows."""
    for index, cells in enumerate(rows[:-1]):
        if is_words(cells) and _is_telling(cells) and _begin_with_data(rows[index + 1 :]):
            return Start(index, True)
    is_data = list(map(_is_data, rows))
    data_below = count_below_headers(rows, is_data)
    # Times that are counted, or no rows at all.
    telling = [index for index in data_below if _is_telling(rows[index]) and _names_readings(rows[index])]
    candidates = telling or [index for index, count in data_below.items() if count]
    if candidates:
        return Start(max(candidates, key=data_below.__getitem__), True)
    return headerless_start(is_data) or _diary_start(rows)


def starts_a_section(cells: list[str], next_row: list[str]) -> bool:
    """Whether a row in the middle of a sheet is the header of another table."""
    return is_words(cells) and bool(find_names(cells, names.TIME)) and is_dated(next_row)


def count_below_headers(rows: list[list[str]], is_data: list[bool]) -> dict[int, int]:
    """For each row of words, how many rows of data follow before the next."""
    headers = [index for index, cells in enumerate(rows) if not is_data[index] and is_words(cells)]
    stops = [*headers[1:], len(rows)]
    return {index: sum(is_data[index:stop]) for index, stop in zip(headers, stops, strict=False)}


def headerless_start(is_data: list[bool]) -> Start | None:
    if sum(is_data) > MOST_ROWS_SHARE * len(is_data):
        return Start(is_data.index(True), False)
    return None


def is_words(cells: list[str]) -> bool:
    return sum(map(bool, cells)) >= 2 and not holds_a(cells, is_number) and not is_dated(cells)


def is_dated(cells: list[str]) -> bool:
    return holds_a(cells, is_date)


def holds_a(cells: list[str], test: Callable[[str], bool]) -> bool:
    return any(map(test, filter(None, cells)))


def _is_data(cells: list[str]) -> bool:
    return is_dated(cells) and holds_a(cells, is_number)


def _begin_with_data(rows: list[list[str]]) -> bool:
    """At once, or at least before another header."""
    before_a_header = takewhile(lambda cells: not is_words(cells), rows)
    return is_dated(rows[0]) or holds_a(rows[0], is_clock) or any(map(_is_data, before_a_header))


def _diary_start(rows: list[list[str]]) -> Start | None:
    """A diary need hold no number."""
    is_entry = [is_dated(cells) and (holds_a(cells, has_clock) or holds_a(cells, is_clock)) for cells in rows]
    entries_below = count_below_headers(rows, is_entry)
    if not any(entries_below.values()):
        return None
    return Start(max(entries_below, key=entries_below.__getitem__), True)


def _is_telling(cells: list[str]) -> bool:
    has_time = find_names(cells, f"{names.TIME}|{names.DAY_NUMBER}")
    has_amounts = any(map(names.amount_role, cells)) or find_names(cells, f"{names.DOSES_IN_WORDS}|{names.FOOD}")
    return bool(has_time and (_names_readings(cells) or has_amounts))


def _names_readings(cells: list[str]) -> bool:
    if any(names.names_glucose(cell) or names.has_glucose_unit(cell) for cell in cells):
        return True
    return bool(find_names(cells, names.VAGUE_VALUE))
