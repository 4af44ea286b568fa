"""Which columns of a general table hold insulin and carbohydrate."""

import math

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import UNIT_OF_KIND, Kind
from glucoscope.core.language.message import Message
from glucoscope.readers.general import names
from glucoscope.readers.general.amount_units import names_a_unit, scale_of
from glucoscope.readers.general.layout import Doubt, Layout
from glucoscope.readers.insulins import doses_in
from glucoscope.readers.roles import DOSE_ROLES, Role
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.numbers import is_number
from glucoscope.readers.tables.table import squeeze

_SUM_TOLERANCE = 0.06  # parts are often rounded to a twentieth of a unit

_UNIT_LABELS = {"U": Message("U"), "U/h": Message("U/h"), "g": Message("g")}


def assign_amounts(layout: Layout) -> None:
    """Every dose column counts, unless it repeats the others."""
    proposed: dict[Role, list[int]] = {role: [] for role in (*DOSE_ROLES, Role.BASAL_RATE, Role.CARBS)}
    for index in layout.free():
        role = names.amount_role(layout.title(index))
        if not role or not _holds_amounts(layout.cells(index)):
            continue
        if doubt := _doubt_about(layout, index, role):
            layout.doubts.append(doubt)
        elif not _is_a_flag(layout, index, role):
            proposed[role].append(index)

    boluses = _without_parts_of_a_total(layout, proposed[Role.BOLUS])
    layout.assign(Role.BOLUS, *boluses)
    layout.assign(Role.LONG_ACTING, *_without_parts_of_a_total(layout, proposed[Role.LONG_ACTING]))
    _assign_untyped_insulin(layout, _without_parts_of_a_total(layout, proposed[Role.INSULIN]))
    _assign_one(layout, Role.CARBS, proposed[Role.CARBS], Message("Which column holds the carbs in grams?"))
    _assign_one(layout, Role.BASAL_RATE, proposed[Role.BASAL_RATE], Message("Which column holds the basal rate?"))

    for index in layout.free(names.DOSES_IN_WORDS):
        title = layout.title(index)
        if not names.is_intravenous(title) and any(doses_in(text, title) for text in layout.cells(index).sample()):
            layout.assign(Role.DOSES_IN_WORDS, index)


def _doubt_about(layout: Layout, index: int, role: Role) -> Doubt | None:
    title = layout.title(index)
    numbers = layout.cells(index).numbers
    if not (numbers > 0).any():
        return None
    if math.isnan(scale_of(title, Kind(role.value))):
        unit = UNIT_OF_KIND[Kind(role.value)]
        unit = _UNIT_LABELS.get(unit, unit)
        text = Message(
            "The unit of “{column}” is not understood. Are its numbers in {unit}, or should it be ignored?",
            column=title,
            unit=unit,
        )
    elif role in DOSE_ROLES and _has_only_ones(layout, index) and not _is_a_flag(layout, index, role):
        text = Message(
            "The only number in “{column}” is 1. Are these doses of 1 U, or only marks that should be ignored?",
            column=title,
        )
    else:
        return None
    return Doubt(text, role, (index,), can_be_left_open=True)


def _has_only_ones(layout: Layout, index: int) -> bool:
    numbers = layout.cells(index).numbers
    return not names_a_unit(layout.title(index)) and set(np.unique(numbers[numbers > 0]).tolist()) == {1}


def _is_a_flag(layout: Layout, index: int, role: Role) -> bool:
    """A 1 that says that there was a meal or a dose, and not how much."""
    if role is Role.BASAL_RATE or not _has_only_ones(layout, index):
        return False
    titles = layout.table.header
    has_amounts_beside = any(names.amount_role(title) is role and names_a_unit(title) for title in titles)
    return role is Role.CARBS or has_amounts_beside or names.may_name_a_flag(layout.title(index))


def _holds_amounts(column: Column) -> bool:
    """Doses are few, so a remark or a unit in one cell must not disqualify them."""
    return column.holds_numbers and not column.mostly(lambda text: not is_number(text))


def _without_parts_of_a_total(layout: Layout, columns: list[int]) -> list[int]:
    if len(columns) < 2:
        return columns
    for index in columns:
        others = [other for other in columns if other != index]
        if _is_sum_of(layout, index, others):
            return [index]
    totals = [index for index in columns if "total" in squeeze(layout.title(index))]
    if totals and not layout.having(*DOSE_ROLES):
        text = Message("One dose column is called a total, but it is not the sum of the others. Which holds the doses?")
        layout.doubts.append(Doubt(text, names.amount_role(layout.title(totals[0])), tuple(columns)))
    return [] if totals else columns


def _assign_untyped_insulin(layout: Layout, columns: list[int]) -> None:
    """Beside itemised doses, a column called just "insulin" may be their total."""
    boluses = layout.having(Role.BOLUS)
    typed = layout.having(Role.BOLUS, Role.LONG_ACTING)
    for index in columns:
        if typed and (_is_sum_of(layout, index, typed) or _is_sum_of(layout, index, boluses)):
            continue
        shares_rows = ((_amounts(layout, [index]) > 0) & (_amounts(layout, boluses) > 0)).any()
        if shares_rows:
            text = Message("Does “{column}” hold further doses, or should it be ignored?", column=layout.title(index))
            layout.doubts.append(Doubt(text, Role.INSULIN, (index,)))
        else:
            layout.assign(Role.INSULIN, index)


def _assign_one(layout: Layout, role: Role, columns: list[int], question: Message) -> None:
    """Several columns count only where each has rows, or a time, of its own."""
    if layout.having(role):
        return
    columns = [index for index in columns if not squeeze(layout.title(index)).startswith("net")] or columns
    columns = _without_copies(layout, columns)
    clocks = {layout.partner(index, layout.having(Role.CLOCK)) for index in columns}
    in_each_row = sum((_amounts(layout, [index]) > 0).astype(int) for index in columns)
    if len(clocks) == len(columns) or np.max(in_each_row, initial=0) <= 1:
        layout.assign(role, *columns)
    else:
        layout.doubts.append(Doubt(question, role, tuple(columns), can_be_left_open=True))


def _without_copies(layout: Layout, columns: list[int]) -> list[int]:
    kept: list[int] = []
    for index in columns:
        if not any(_is_sum_of(layout, index, [other]) for other in kept):
            kept.append(index)
    return kept


def _is_sum_of(layout: Layout, total: int, parts: list[int]) -> bool:
    # Two columns that agree in a row or two, as a meal and a correction dose can, are not shown to be one.
    amounts = _amounts(layout, [total])
    is_named_total = "total" in squeeze(layout.title(total)) or names.amount_role(layout.title(total)) is Role.INSULIN
    is_telling = len(parts) > 1 or is_named_total or (amounts > 0).sum() > 2
    return bool(is_telling and np.allclose(amounts, _amounts(layout, parts), atol=_SUM_TOLERANCE))


def _amounts(layout: Layout, columns: list[int]) -> Array:
    """Each row's sum over some columns."""
    return sum((np.nan_to_num(layout.cells(index).numbers) for index in columns), np.zeros(len(layout.table)))
