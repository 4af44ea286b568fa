"""Glucoscope's own table: person, time, kind, value, unit, and the columns that a round trip needs."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import GLUCOSE_KINDS, UNIT_OF_KIND, Kind, Mark
from glucoscope.core.language.message import Message
from glucoscope.core.limits import SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.core.rows import NUMBERED_PUMP
from glucoscope.core.units import Unit, mmol_to_mgdl
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.export import unescape_formula
from glucoscope.readers.format import Format
from glucoscope.readers.formats.pump_rows import setting_in_mgdl
from glucoscope.readers.tables.table import Table, has_names

_TEXT_COLUMNS = ("person", "detail", "note", "stream")
_NUMBER_COLUMNS = ("duration_min", "from_min", "isig")
_MAY_BE_EMPTY = (Kind.TEMPORARY_TARGET, Kind.BASAL_SCHEDULE)  # the target has ended; the schedule is not known
_MAY_BE_ZERO = (Kind.BASAL_PERCENT, Kind.BASAL_SCHEDULE)
_MAY_BE_NEGATIVE = (Kind.CLOCK_CHANGE, Kind.FORECAST)
_LARGEST_NUMBER = 10**7


def is_header(cells: list[str]) -> bool:
    return has_names(cells, "time", "kind", "value")


def read(table: Table, draft: Draft) -> None:
    texts = {name: table[name].rewrite(unescape_formula) for name in _TEXT_COLUMNS}
    numbers = {name: table[name.replace("_", "")].numbers for name in _NUMBER_COLUMNS}
    texts["device"] = table["pumpnumber"].rewrite(lambda number: number and NUMBERED_PUMP + number)
    rows = draft.collect(table, table["time"], None, fold=table["fold"].numbers == 1, **texts, **numbers)
    kinds = table["kind"].rewrite(_kind_name).category
    rows.skip(~kinds.isin(list(Kind)), Message("Unknown kind of row"), fault=True)
    for kind in Kind:
        if kind in kinds.categories:
            read_kind = _read_glucose if kind in GLUCOSE_KINDS else _read_event
            read_kind(rows, table, kind, np.asarray(kinds == kind))


def _kind_name(text: str) -> str:
    return text.lower().replace(" ", "_").replace("-", "_")


def _read_glucose(rows: Collector, table: Table, kind: Kind, where: Array) -> None:
    value = table["value"]
    unit = table["unit"]
    low = table["mark"].matches(f"^{Mark.LOW}$")
    high = table["mark"].matches(f"^{Mark.HIGH}$")
    rows.skip(where & unit.filled & ~unit.map(Unit.named_in, bool), Message("Unknown glucose unit"), fault=True)
    rows.skip(where & ~value.filled & ~low & ~high, Message("The value is missing"), fault=True)
    # A marked reading holds its own device's limit.
    is_limit = (low | high) & unit.filled & (value.numbers > 0)
    is_mmol = is_limit & unit.matches("mmol")
    limit_mgdl = value.numbers
    limit_mgdl[is_mmol] = mmol_to_mgdl(limit_mgdl[is_mmol])
    limits = (np.where(is_limit, limit_mgdl, SENSOR_FLOOR), np.where(is_limit, limit_mgdl, SENSOR_CEILING))
    source_value = np.where(table["sourceunit"].matches("mmol"), table["sourcevalue"].numbers, np.nan)
    rows.glucose(kind, value, where, unit, low=low, high=high, limits=limits, source_value=source_value)


def _read_event(rows: Collector, table: Table, kind: Kind, where: Array) -> None:
    value = table["value"]
    unit = table["unit"]
    if not UNIT_OF_KIND[kind]:
        rows.event(kind, where)
        return
    if kind in _MAY_BE_EMPTY:
        rows.event(kind, where & ~value.filled)
    else:
        rows.skip(where & ~value.filled, Message("The value is missing"), fault=True)
    if kind is Kind.CARBS:
        rows.skip(
            where & unit.filled & ~unit.matches("^(g|gr|gram.*)$"), Message("Carbs that are not in grams"), fault=True
        )
    numbers = value.numbers
    if UNIT_OF_KIND[kind].startswith(Unit.MGDL.value):
        is_mmol = unit.matches("mmol")
        numbers = np.where(is_mmol, setting_in_mgdl(numbers, is_mmol), numbers)
    elif kind not in (*_MAY_BE_ZERO, *_MAY_BE_NEGATIVE):
        rows.amount(kind, value, where)
        return
    lowest = -_LARGEST_NUMBER if kind in _MAY_BE_NEGATIVE else 0
    is_usable = (numbers >= lowest) & (numbers < _LARGEST_NUMBER)
    rows.skip(where & value.filled & ~is_usable, Message("The value is not a usable number"), fault=True)
    rows.event(kind, where & is_usable, value=numbers)


FORMAT = Format("Plain table", read, is_header)
