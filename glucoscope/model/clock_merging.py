"""One change of the clock, seen in several exports, moves it once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.model.arrays import epoch_minutes
from glucoscope.model.kinds import Kind
from glucoscope.model.rows import is_one_of

_SET_APART_MIN = 12 * 60  # a person may set one device's clock hours after another's
_SAME_SHIFT_MIN = 5


@dataclass(frozen=True)
class _Change:
    """An export knows only that the clock changed between two of its rows, which in a sparse one are far apart."""

    row: int
    export: int
    shift_min: float
    earliest_min: float
    latest_min: float

    def may_be(self, other: "_Change") -> bool:
        apart_min = max(self.earliest_min, other.earliest_min) - min(self.latest_min, other.latest_min)
        return apart_min <= _SET_APART_MIN and abs(self.shift_min - other.shift_min) <= _SAME_SHIFT_MIN


def repeated_clock_changes(exports: Sequence[pd.DataFrame]) -> dict[int, int]:
    """By row of the joined exports: the row that places the same change more exactly."""
    kept: list[_Change] = []
    twins = {}
    taken: set[tuple[int, int]] = set()
    for change in sorted(_changes_in(exports), key=lambda change: change.latest_min - change.earliest_min):
        for other in kept:
            if other.export != change.export and (other.row, change.export) not in taken and change.may_be(other):
                twins[change.row] = other.row
                taken.add((other.row, change.export))
                break
        else:
            kept.append(change)
    return twins


def _changes_in(exports: Sequence[pd.DataFrame]) -> list[_Change]:
    changes = []
    first = 0
    for number, export in enumerate(exports):
        for position in np.flatnonzero(is_one_of(export.kind, Kind.CLOCK_CHANGE)).tolist():
            time = export.time.to_numpy()
            later = time[time > time[position]]
            latest = later.min() if len(later) else time[position]
            earliest_min, latest_min = epoch_minutes(np.array([time[position], latest]))
            changes.append(_Change(first + position, number, export.value.iloc[position], earliest_min, latest_min))
        first += len(export)
    return changes
