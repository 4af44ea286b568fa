"""Telling a table that may hold glucose from a table about something else."""

import numpy as np

from glucoscope.core.arrays import MINUTE
from glucoscope.core.language.message import Message
from glucoscope.core.limits import GAP_MIN
from glucoscope.readers.general import names
from glucoscope.readers.general.layout import Doubt, Layout
from glucoscope.readers.refusals import UnrelatedTableError
from glucoscope.readers.roles import DATA_ROLES, READING_ROLES, Role
from glucoscope.readers.tables.numbers import is_number, parse_number
from glucoscope.readers.tables.stamps import parse_stamps
from glucoscope.readers.tables.table import find_names

# For g/L, mmol/L and mg/dL: the range of a person's median, and of nearly all their readings.
_GRAMS_A_LITRE = ((0.6, 3), (0.2, 6))
_MMOL = ((3, 25), (1, 35))
_MGDL = ((50, 450), (20, 650))
_LEAST_SHARE_IN_RANGE = 0.8
_FEWEST_FOR_A_TRACE = 12


def doubt_missing_glucose(layout: Layout) -> None:
    """Ask where a column of an unknown name could well be glucose. Refuse a table with nothing to read."""
    if layout.having(*READING_ROLES) or any(doubt.role is Role.GLUCOSE for doubt in layout.doubts):
        return
    numeric = [index for index in layout.free() if layout.cells(index).mostly(is_number)]
    candidates = [index for index in numeric if _could_be_glucose(layout, index)]
    has_data = layout.has_data or any(doubt.role in DATA_ROLES for doubt in layout.doubts)
    if candidates:
        text = Message("No column has glucose or a glucose unit in its name. Which column holds the glucose readings?")
        offered = candidates if has_data else [*candidates, *(index for index in numeric if index not in candidates)]
        layout.doubts.append(Doubt(text, Role.GLUCOSE, tuple(offered), may_be_unrelated=True))
    elif not has_data and (doses := [index for index in numeric if names.mentions_insulin(layout.title(index))]):
        text = Message("No column was recognised as glucose or doses. Which column holds doses of insulin, in units?")
        layout.doubts.append(Doubt(text, Role.INSULIN, tuple(doses), may_be_unrelated=True))
    elif not has_data:
        raise UnrelatedTableError


def refuse_if_about_money(layout: Layout) -> None:
    """Before the times are looked for, so that nobody is told to add a time of day to a bank statement."""
    titles = layout.table.header
    has_sign = any(names.mentions_glucose(title) or names.is_about_treatment(title) for title in titles)
    has_sign |= bool(find_names(titles, f"{names.FOOD}|{names.MEAL}"))
    if not any(map(names.is_about_money, titles)) or has_sign or layout.having(*DATA_ROLES):
        return
    if not any(layout.cells(index).matches("mg.?dl|mmol").any() for index in layout.free()):
        raise UnrelatedTableError


def _could_be_glucose(layout: Layout, index: int) -> bool:
    title = layout.title(index)
    if names.is_about_treatment(title) or layout.counts_rows(index):
        return False
    has_data = layout.has_data
    if names.mentions_glucose(title) and not has_data:
        return True
    if names.names_something_else(title) or not _has_values_of_glucose(layout, index, in_grams_too=not has_data):
        return False
    lists_nutrients = find_names(layout.table.header, f"{names.NUTRIENT}|{names.MACRONUTRIENT}")
    is_amount_of_something = names.is_named(title, names.QUANTITY) and (has_data or len(layout.free()) > 1)
    if lists_nutrients or is_amount_of_something:
        return is_as_dense_as_a_sensor(layout, index)
    return True


def _has_values_of_glucose(layout: Layout, index: int, in_grams_too: bool) -> bool:
    values = np.array([parse_number(text) for text in layout.cells(index).sample()])
    values = values[~np.isnan(values) & (values != 0)]  # some programs write 0 for no reading
    if not len(values):
        return False
    scales = (_MMOL, _MGDL, _GRAMS_A_LITRE) if in_grams_too else (_MMOL, _MGDL)
    return any(
        usual[0] <= np.median(values) <= usual[1]
        and np.mean((values >= possible[0]) & (values <= possible[1])) >= _LEAST_SHARE_IN_RANGE
        for usual, possible in scales
    )


def is_as_dense_as_a_sensor(layout: Layout, index: int) -> bool:
    """The dishes of one meal are minutes apart too, but hours lie between the meals."""
    dates = layout.table.peek(layout.first(Role.TIME))
    clocks = layout.cells(layout.having(Role.CLOCK)[0]) if layout.having(Role.CLOCK) else None
    time = parse_stamps(dates, clocks).day_first[layout.cells(index).filled]
    steps_min = np.diff(np.unique(time[~np.isnat(time)])) / MINUTE
    return len(steps_min) >= _FEWEST_FOR_A_TRACE and bool(np.quantile(steps_min, 0.95) <= GAP_MIN)
