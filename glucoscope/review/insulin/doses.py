"""Doses and carbs, sorted by what they are and added up over time."""

from dataclasses import dataclass, fields
from enum import StrEnum
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from cachetools import cached

from glucoscope.core.arrays import Array, running_total
from glucoscope.core.kinds import AUTOMATIC, DOSE_KINDS, EXTENDED, Kind
from glucoscope.core.record import Record
from glucoscope.review.spans import expand

PORTION_MIN = 5


class Intake(StrEnum):
    CARBS = "carbs"
    BOLUS = "bolus"  # the person's own
    AUTOMATIC = "automatic"  # boluses that a pump gave by itself
    UNTYPED = "untyped"  # doses whose type the file does not give
    LONG_ACTING = "long_acting"
    BASAL = "basal"  # a rate, which has no entries


ENTERED = (Intake.CARBS, Intake.BOLUS, Intake.AUTOMATIC, Intake.UNTYPED, Intake.LONG_ACTING)
INSULINS = (Intake.BASAL, Intake.LONG_ACTING, Intake.AUTOMATIC, Intake.BOLUS, Intake.UNTYPED)
OWN_MEALTIME = (Intake.BOLUS, Intake.UNTYPED)


@dataclass(frozen=True)
class Entries:
    """In time order. Arrays, because these are filtered again and again, which is slow on a wide table."""

    intake: Array
    detail: Array
    time: Array
    elapsed_min: Array
    amount: Array
    length_min: Array  # of an extended bolus or extended carbs; 0 for everything that was taken at once

    @classmethod
    def of(cls, rows: pd.DataFrame) -> "Entries":
        kind = rows.kind.to_numpy(str)
        detail = rows.detail.to_numpy(str)
        intakes = {
            Intake.CARBS: kind == Kind.CARBS,
            Intake.LONG_ACTING: kind == Kind.LONG_ACTING,
            Intake.AUTOMATIC: detail == AUTOMATIC,
            Intake.BOLUS: kind == Kind.BOLUS,
        }
        entries = cls(
            intake=np.select(list(intakes.values()), list(intakes), Intake.UNTYPED),
            detail=detail,
            time=rows.time.to_numpy(),
            elapsed_min=rows.elapsed_min.to_numpy(),
            amount=rows.value.to_numpy(),
            length_min=np.where((kind == Kind.BOLUS) | (detail == EXTENDED), rows.duration_min.fillna(0), 0),
        )
        return entries.take(entries.amount > 0)

    def __len__(self) -> int:
        return len(self.amount)

    def take(self, which: Array) -> "Entries":
        return Entries(*(getattr(self, field.name)[which] for field in fields(self)))

    @cached_property
    def portions(self) -> tuple[Array, Array]:
        """Times and amounts in order, with each extended bolus cut into even portions over its duration."""
        counts = np.maximum(np.ceil(self.length_min / PORTION_MIN), 1).astype(int)
        entry, portion = expand(np.zeros_like(counts), counts)
        given_min = self.elapsed_min[entry] + portion * (self.length_min / counts)[entry]
        order = np.argsort(given_min, kind="stable")
        return given_min[order], (self.amount / counts)[entry][order]

    def amount_between(self, from_min: Array, until_min: Array) -> Array:
        given_min, amounts = self.portions
        total = running_total(amounts)
        return (total[np.searchsorted(given_min, until_min)] - total[np.searchsorted(given_min, from_min)]).round(6)

    def count_between(self, from_min: Array, until_min: Array) -> Array:
        """An extended bolus counts wherever any of it was given."""
        last_portion_min = np.sort(self.elapsed_min + np.maximum(self.length_min - PORTION_MIN, 0))
        return np.searchsorted(self.elapsed_min, until_min) - np.searchsorted(last_portion_min, from_min)


def entries_of(record: Record, *intakes: Intake) -> Entries:
    """Over the whole record."""
    entries = _all_entries(record)
    return entries.take(np.isin(entries.intake, intakes))


@cached(WeakKeyDictionary(), key=lambda record: record)
def _all_entries(record: Record) -> Entries:
    return Entries.of(record.events(*DOSE_KINDS, Kind.CARBS))
