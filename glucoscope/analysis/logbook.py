"""Fingersticks by day and by meal slot."""

import numpy as np
import pandas as pd

from glucoscope.model.arrays import minute_of_day
from glucoscope.model.kinds import DOSE_KINDS
from glucoscope.model.limits import Target
from glucoscope.model.period import Period
from glucoscope.model.record import Record

SLOTS = ("Night", "Breakfast", "Lunch", "Dinner", "Bedtime")

_SLOT_ENDS_H = (5, 10.5, 15.5, 20.5)


def slotted(record: Record, period: Period) -> pd.DataFrame:
    """Fingersticks, doses and carbs with their `day` and `slot`: the meal that the log names, or else by the clock."""
    rows = record.events("meter", *DOSE_KINDS, "carbs", period=period)
    slot = np.array(SLOTS, object)[np.searchsorted(_SLOT_ENDS_H, minute_of_day(rows.time.to_numpy()) / 60, "right")]
    for meal in SLOTS[1:4]:
        slot[rows.detail.astype(str).str.endswith(meal.lower()).to_numpy(bool)] = meal
    return rows.assign(day=rows.time.dt.normalize(), slot=slot)


def by_slot(rows: pd.DataFrame, target: Target) -> pd.DataFrame:
    """For each slot with readings: how many, their median, and how many were low and high."""
    sticks = rows[rows.kind == "meter"]
    low, high = (
        (sticks.value < target.low) | (sticks.mark == "low"),
        (sticks.value > target.high) | (sticks.mark == "high"),
    )
    groups = sticks.assign(low=low, high=high).groupby("slot")
    table = groups.agg(readings=("value", "size"), median=("value", "median"), low=("low", "sum"), high=("high", "sum"))
    return table.reindex([slot for slot in SLOTS if slot in table.index])
