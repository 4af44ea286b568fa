"""A bolus that one source gives as an immediate and an extended part, and another only as their total."""

from collections import defaultdict

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, epoch_minutes
from glucoscope.core.kinds import AUTOMATIC, EXTENDED, Kind
from glucoscope.core.merging.matching import SAME_ENTRY_MIN, SAME_UNITS


def repeated_totals(entries: pd.DataFrame, source: Array, twin: Array) -> dict[int, int]:
    """For the row of each such total, the row of its extended part. The parts say more, so they are what is kept.

    `source` numbers each entry's source, and `twin` is the row that an entry is already known to repeat, or -1.
    """
    is_dose = (entries.kind.isin([Kind.BOLUS, Kind.INSULIN]) & (entries.detail != AUTOMATIC)).to_numpy()
    is_extended = (entries.detail == EXTENDED).to_numpy()
    if not is_extended.any():
        return {}
    minutes = epoch_minutes(entries.time.to_numpy())
    units = entries.value.to_numpy()
    sources_of = defaultdict(set)
    for row in np.flatnonzero(is_dose):
        kept_row = row if twin[row] < 0 else twin[row]
        sources_of[kept_row].add(source[row])

    doses = np.flatnonzero(is_dose & (twin < 0))
    doses = doses[np.argsort(minutes[doses], kind="stable")]
    doses_min = minutes[doses]
    totals: dict[int, int] = {}
    for extended in doses[is_extended[doses]]:
        first = np.searchsorted(doses_min, minutes[extended] - SAME_ENTRY_MIN)
        stop = np.searchsorted(doses_min, minutes[extended] + SAME_ENTRY_MIN, "right")
        near = [row for row in doses[first:stop] if row not in totals]
        same_source = [row for row in near if sources_of[row] & sources_of[extended]]
        other_sources = [row for row in near if row not in same_source]
        immediate_parts = [row for row in same_source if not is_extended[row]]
        possible_totals = units[extended] + units[immediate_parts]
        for row in other_sources:
            if (np.abs(possible_totals - units[row]) <= SAME_UNITS).any():
                totals[row] = extended
                break
    return totals
