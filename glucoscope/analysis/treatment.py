"""Insulin and carbohydrate a day."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.analysis.basal import basal_of
from glucoscope.model.arrays import DAY_MIN, MINUTE
from glucoscope.model.period import Period
from glucoscope.model.record import Record

LABELS = {"bolus": "Bolus insulin", "long_acting": "Long-acting insulin", "insulin": "Insulin, type not given"}


@dataclass(frozen=True)
class DailyAmount:
    label: str
    amount: float
    unit: str
    days: int  # with an entry: a day with none is not recorded, which is not zero

    @property
    def shown(self) -> str:
        return f"{self.amount:.{int(self.unit == 'U')}f}"


def daily_amounts(record: Record, period: Period) -> list[DailyAmount]:
    doses = [_per_day(label, record.events(kind, period=period), "U") for kind, label in LABELS.items()]
    automatic = (
        _per_day("Automatic basal insulin", record.events("auto_basal", period=period), "U")
        or _per_day("Automatic insulin", record.events("auto_total", period=period), "U")
        or _pump_basal(record, period)
    )
    carbs = _per_day("Carbs", record.events("carbs", period=period), "g")
    return [amount for amount in (*doses, automatic, carbs) if amount]


def _per_day(label: str, events: pd.DataFrame, unit: str) -> DailyAmount | None:
    days = len(np.unique(events.time.to_numpy().astype("datetime64[D]")))
    return DailyAmount(label, events.value.sum() / days, unit, days) if days else None


def _pump_basal(record: Record, period: Period) -> DailyAmount | None:
    """From the rates, where they are known for nearly all of the time that they span. Temporary rates alone are not."""
    rates = record.events("basal_rate", period=period)
    if len(rates) < 2:
        return None
    first, last = rates.iloc[0], rates.iloc[-1]
    edges = np.array([first.elapsed_min, last.elapsed_min + min(120, (period.end - last.time) / MINUTE)])
    basal = basal_of(record)
    known_min, units = np.diff(basal.known_min_by(edges))[0], np.diff(basal.units_by(edges))[0]
    if known_min < max(DAY_MIN / 2, 0.9 * np.diff(edges)[0]):
        return None
    return DailyAmount("Basal insulin", units / known_min * DAY_MIN, "U", max(1, round(known_min / DAY_MIN)))
