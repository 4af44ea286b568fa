"""Doses and meals that are too large to be believed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.kinds import Kind
from glucoscope.core.record import Record
from glucoscope.core.rows import is_one_of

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


def implausible_entries(record: Record) -> pd.DataFrame:
    """The record's rows that are large for anyone and far beyond this person's usual, in time order."""
    entries = record.events(*_SIZES)
    is_implausible = np.zeros(len(entries), bool)
    amounts = entries.value.to_numpy()
    for kind, sizes in _SIZES.items():
        is_of_kind = is_one_of(entries.kind, kind) & np.isfinite(amounts)
        if is_of_kind.any():
            usual = np.percentile(amounts[is_of_kind], USUAL_PERCENTILE, method="lower")
            is_huge = amounts > max(sizes.huge, _TIMES_USUAL_IF_HUGE * usual)
            is_far_beyond_usual = amounts > max(sizes.large, TIMES_USUAL * usual)
            is_implausible |= is_of_kind & (is_huge | is_far_beyond_usual)
    return entries[is_implausible]
