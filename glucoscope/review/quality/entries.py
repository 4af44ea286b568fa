"""Doses and meals that are too large to be believed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.record import Record

USUAL_PERCENTILE = 95
TIMES_USUAL = 3

_TIMES_USUAL_IF_HUGE = 1.5  # some people do take very large doses every day


@dataclass(frozen=True)
class _Sizes:
    large: float
    huge: float


_SIZES = {
    Kind.BOLUS: _Sizes(large=20, huge=80),
    Kind.INSULIN: _Sizes(large=40, huge=150),
    Kind.LONG_ACTING: _Sizes(large=60, huge=200),
    Kind.CARBS: _Sizes(large=200, huge=400),
}


@dataclass(frozen=True)
class DoubtedEntry:
    kind: Kind
    time: pd.Timestamp
    amount: float


def doubted_entries(record: Record) -> list[DoubtedEntry]:
    """The largest first."""
    places = implausible_rows(record)
    if not len(places):
        return []
    rows = record.rows.take(places)
    entries = map(DoubtedEntry, map(Kind, rows.kind), rows.time, rows.value)
    return sorted(entries, key=lambda entry: -entry.amount)


def implausible_rows(record: Record) -> Array:
    """The places of the rows that are large for anyone and far beyond this person's usual, in time order."""
    values = record.rows.value.to_numpy()
    implausible = [np.empty(0, int)]
    for kind, sizes in _SIZES.items():
        rows = record.event_rows(kind)
        rows = rows[np.isfinite(values[rows])]
        if len(rows):
            amounts = values[rows]
            usual = np.percentile(amounts, USUAL_PERCENTILE, method="lower")
            is_huge = amounts > max(sizes.huge, _TIMES_USUAL_IF_HUGE * usual)
            is_far_beyond_usual = amounts > max(sizes.large, TIMES_USUAL * usual)
            implausible.append(rows[is_huge | is_far_beyond_usual])
    return np.sort(np.concatenate(implausible))
