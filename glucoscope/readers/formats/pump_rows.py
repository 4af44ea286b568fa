"""What the pump formats share: extended boluses, nested JSON and settings."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.kinds import EXTENDED, SETTING_KINDS, Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import MGDL_PER_MMOL
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.dates import dates_in
from glucoscope.readers.tables.table import Table

MS_PER_MIN = 60_000
UNUSABLE_RATE = Message("A temporary basal rate that is not a usable number")
HIGHEST_MMOL = 35  # no target in mmol/L is above it, and none in mg/dL is below it

# A cannula is often filled twice, and some apps write a sensor's start again and again.
SAME_CHANGE_S: dict[str, int] = {Kind.SITE_CHANGE: 3600, Kind.RESERVOIR_CHANGE: 3600, Kind.SENSOR_CHANGE: 3 * 3600}

_DOSE_DECIMALS = 4
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class SettingPart:
    """One part of the day of one setting, found in the table's row at `index`."""

    index: int
    kind: Kind
    from_min: float
    value: float


def below_header(sheet: Table, is_header: Callable[[list[str]], bool], draft: Draft) -> Table | None:
    """The table on a sheet that was given whole, without any title rows or empty columns to its left."""
    for index in range(min(len(sheet), _MOST_TITLE_ROWS)):
        cells = sheet.row(index)
        margin = next((column for column, cell in enumerate(cells) if cell), 0)
        if is_header(cells[margin:]):
            draft.mark_read(sheet.lines[:index])
            return replace(sheet, columns=sheet.columns[margin:]).below(index)
        draft.title_dates += [day for cell in cells for day in dates_in(cell)]
    return None


def first_number(*choices: Array) -> Array:
    """In each row, the first of the choices that is a number."""
    chosen = choices[0]
    for choice in choices[1:]:
        chosen = np.where(np.isnan(chosen), choice, chosen)
    return chosen


def as_number(value: Any) -> float:
    """From JSON, where a number may be text, missing, or anything else."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def nested(text: str) -> Any:
    """The JSON in a cell, or None. Older workbooks write it with Python's quotes."""
    if '"' not in text:
        text = text.replace("'", '"')
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def objects_in(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, dict)]


def setting_in_mgdl(value: Any, is_mmol: Any) -> Any:
    return np.round(np.where(is_mmol, value * MGDL_PER_MMOL, value), 1)


def read_split_bolus(
    rows: Collector,
    where: Array,
    immediate: Array,
    extended: Array,
    duration_min: Any = np.nan,
) -> None:
    """Up to two rows: what was given at once, and what was spread over the duration."""
    immediate = np.round(immediate, _DOSE_DECIMALS)
    extended = np.round(extended, _DOSE_DECIMALS)
    rows.event(Kind.BOLUS, where & (immediate > 0), value=immediate)
    rows.event(Kind.BOLUS, where & (extended > 0), value=extended, detail=EXTENDED, duration_min=duration_min)


def read_settings(
    table: Table,
    parts: Sequence[SettingPart],
    collect: Callable[[Table], Collector],
    detail: str = "",
) -> None:
    """`collect` starts on a table that repeats each row once for each of its parts."""
    parts = [part for part in parts if 0 <= part.from_min < DAY_MIN and 0 <= part.value < np.inf]
    if not parts:
        return
    rows = collect(table.take(np.array([part.index for part in parts])))
    kinds = np.array([part.kind for part in parts])
    from_min = np.array([part.from_min for part in parts])
    values = np.array([part.value for part in parts])
    for kind in SETTING_KINDS:
        rows.event(kind, kinds == kind, value=values, from_min=from_min, detail=detail)


def labelled(size: int, where_by_label: dict[str, Array]) -> Column:
    """For each row the first label that fits it, or nothing."""
    labels = Column.of(["", *where_by_label])
    codes = np.select(list(where_by_label.values()), labels.codes[1:], np.zeros(size, labels.codes.dtype))
    return Column("", codes, labels.texts)
