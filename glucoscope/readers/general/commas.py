"""Decimal commas that were written without quotes, and so made two cells of one number."""

from dataclasses import replace

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers.finishing.glucose_units import UNITS_PART_AT
from glucoscope.readers.general.layout import Layout
from glucoscope.readers.roles import AMOUNT_ROLES, READING_ROLES
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table


def with_whole_numbers(layout: Layout) -> Table:
    """A number in the last column is put together again. Elsewhere the later cells have moved, so it is refused."""
    table = layout.table
    last = len(table.header) - 1
    if last < 0 or table.width == len(table.header):
        return table
    spills_over = np.any([~table.peek(index).empty for index in range(last + 1, table.width)], axis=0)
    is_too_long = spills_over.copy()
    if table.cell_counts is not None:
        is_too_long |= table.cell_counts > table.header_cell_count
    # Some programs end every row with a surplus comma, which says nothing about the doses before it.
    is_unusual = spills_over if is_too_long.all() else is_too_long

    splits = {}
    for index in layout.having(*READING_ROLES):
        is_small = table.peek(index).numbers < UNITS_PART_AT
        splits[index] = is_too_long & is_small & _looks_split(table, index)
    if table.cell_counts is not None:
        splits |= {index: is_unusual & _looks_split(table, index) for index in layout.having(*AMOUNT_ROLES)}

    for index, is_split in splits.items():
        if index != last and is_split.any():
            raise UnreadableError(
                Message(
                    "A row has more cells than the header ({place}). A decimal comma without quotes seems to have "
                    "split a number. Export the file with decimal points or semicolons.",
                    place=table.place.of(table.lines[is_split][0]),
                )
            )
    if last in splits and splits[last].any():
        return _joined(table, last, splits[last])
    return table


def _looks_split(table: Table, index: int) -> Array:
    return table.peek(index).matches(r"^\d+$") & table.peek(index + 1).matches(r"^\d+$")


def _joined(table: Table, index: int, is_split: Array) -> Table:
    whole_parts = table[index].text
    decimals = table[index + 1].text
    columns = list(table.columns)
    columns[index] = Column.of(np.where(is_split, whole_parts + "." + decimals, whole_parts))
    return replace(table, columns=columns)
