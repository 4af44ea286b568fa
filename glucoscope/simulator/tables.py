"""Simulated values as rows of the plain table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, minute_of_day
from glucoscope.core.kinds import UNIT_OF_KIND, Kind
from glucoscope.core.units import Unit


def glucose_rows(kind: Kind, time: Array, mgdl: Array, unit: Unit) -> pd.DataFrame:
    shown = np.round(unit.convert(mgdl), unit.decimals)
    return event_rows(kind, time, shown).assign(unit=unit.value)


def event_rows(kind: Kind, time: Array, value: Any = np.nan, **columns: Any) -> pd.DataFrame:
    return pd.DataFrame({"time": time, "kind": kind.value, "value": value, "unit": UNIT_OF_KIND[kind], **columns})


def amount_rows(kind: Kind, time: Array, amounts: Array, **columns: Any) -> pd.DataFrame:
    return event_rows(kind, time, amounts, **columns)[amounts > 0]


def daily_rows(kind: Kind, time: Array, amount_by_minute: Mapping[int, float], **columns: Any) -> pd.DataFrame:
    """The same amounts at the same times of every day."""
    minute = minute_of_day(time)
    amounts = np.select([minute == due for due in amount_by_minute], list(amount_by_minute.values()))
    return amount_rows(kind, time, amounts, **columns)


def plain_table(name: str, parts: list[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(parts).sort_values("time", kind="stable", ignore_index=True)
    table.insert(0, "person", name)
    return table
