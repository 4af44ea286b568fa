"""Fingersticks by day and by meal slot."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from glucoscope.core.arrays import minute_of_day
from glucoscope.core.kinds import DOSE_KINDS, Kind
from glucoscope.core.limits import NIGHT_ENDS_MIN, Target
from glucoscope.core.period import Period
from glucoscope.core.readings import FingerstickLog
from glucoscope.core.record import Record
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.ranges import band_of


class Slot(StrEnum):
    NIGHT = "night"
    BREAKFAST = "breakfast"
    LUNCH = "lunch"
    DINNER = "dinner"
    BEDTIME = "bedtime"


SLOT_HOURS = {
    Slot.NIGHT: (0, NIGHT_ENDS_MIN / 60),
    Slot.BREAKFAST: (NIGHT_ENDS_MIN / 60, 10.5),
    Slot.LUNCH: (10.5, 15.5),
    Slot.DINNER: (15.5, 20.5),
    Slot.BEDTIME: (20.5, 24),
}
MEAL_SLOTS = (Slot.BREAKFAST, Slot.LUNCH, Slot.DINNER)

_USUAL_SHARE = 0.25  # of the busiest slot's readings


@dataclass(frozen=True)
class SlotFigures:
    slot: Slot
    readings: int
    median_mgdl: float  # infinite where the middle test was a Lo or a Hi
    low: int
    high: int


@dataclass(frozen=True)
class Logbook:
    tests: pd.DataFrame  # time, day, slot, mgdl and band
    entries: pd.DataFrame  # the record's doses and carbs, with their day and slot
    slots: tuple[SlotFigures, ...]

    @property
    def usual_slots(self) -> list[SlotFigures]:
        """Those with readings enough to compare, from the lowest median to the highest."""
        busiest = max(slot.readings for slot in self.slots)
        usual = [slot for slot in self.slots if slot.readings >= _USUAL_SHARE * busiest]
        return sorted(usual, key=lambda slot: slot.median_mgdl)


def slotted_tests(record: Record, log: FingerstickLog, target: Target) -> pd.DataFrame:
    rows = _slotted(record.rows.iloc[log.row])
    return rows[["time", "day", "slot"]].assign(mgdl=log.mgdl, band=band_of(log.mgdl, target))


def logbook(record: Record, period: Period, log: FingerstickLog, target: Target) -> Logbook:
    """Doses and carbs on the days of a sensor belong to its trace, not here."""
    tests = slotted_tests(record, log, target)
    entries = _slotted(record.events(*DOSE_KINDS, Kind.CARBS, period=period))
    entries = entries[~entries.day.isin(np.unique(record.sensor.within(period).day))]
    slots = [_figures(slot, tests[tests.slot == slot], target) for slot in Slot if (tests.slot == slot).any()]
    return Logbook(tests, entries, tuple(slots))


def _slotted(rows: pd.DataFrame) -> pd.DataFrame:
    """A row belongs to the meal that the log names, or else to the slot whose hours it falls in."""
    hour = minute_of_day(rows.time.to_numpy()) / 60
    detail = rows.detail.astype(str)
    named = [detail.str.endswith(meal).to_numpy(bool) for meal in MEAL_SLOTS]
    by_clock = [hour < end for _, end in SLOT_HOURS.values()]
    slot = np.select([*named, *by_clock], [*MEAL_SLOTS, *SLOT_HOURS], "")
    return rows.assign(day=rows.time.dt.normalize(), slot=slot)


def _figures(slot: Slot, tests: pd.DataFrame, target: Target) -> SlotFigures:
    mgdl = tests.mgdl.to_numpy()
    with np.errstate(invalid="ignore"):  # halfway between a Lo and a Hi there is no value
        median = float(np.median(mgdl))
    low = int(Side.LOW.out_of_range(mgdl, target).sum())
    high = int(Side.HIGH.out_of_range(mgdl, target).sum())
    return SlotFigures(slot, len(mgdl), median, low, high)
