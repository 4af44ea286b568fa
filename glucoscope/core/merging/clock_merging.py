"""Several exports share one clock: instants are put on it, and a change that several show moves it once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import epoch_minutes
from glucoscope.core.clock_changes import with_clock_changes
from glucoscope.core.kinds import PROFILE, Kind
from glucoscope.core.offsets import WALL_CLOCK, on_neighbours_clock
from glucoscope.core.pump.profiles import with_settings_followed
from glucoscope.core.rows import is_one_of, join_rows, without_extra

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


def on_one_clock(exports: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """A site's readings, doses and profiles come in separate files, and none alone says where its person was."""
    exports = list(exports)
    zoned = {number: rows for number, rows in enumerate(exports) if not np.isnan(rows.offset_min.to_numpy()).all()}
    if not _need_one_clock(list(zoned.values())):
        return exports
    rows = join_rows(rows.assign(export=number, fold=np.int8(0)) for number, rows in zoned.items())
    is_derived = is_one_of(rows.kind, Kind.CLOCK_CHANGE) & rows.offset_min.notna().to_numpy()
    rows = with_clock_changes(with_settings_followed(on_neighbours_clock(rows[~is_derived])))
    positions = rows.groupby("export").indices
    for number in zoned:
        exports[number] = without_extra(rows.take(positions.get(number, [])))
    return exports


def _need_one_clock(exports: list[pd.DataFrame]) -> bool:
    if all(is_one_of(rows.zone, WALL_CLOCK).all() for rows in exports):
        return False
    if any(is_one_of(rows.kind, PROFILE).any() for rows in exports):
        return True
    offsets_min = np.concatenate([rows.offset_min.to_numpy() for rows in exports])
    are_several_files = len(exports) > 1 or exports[0].file.nunique() > 1
    return are_several_files and np.nanmin(offsets_min) < np.nanmax(offsets_min)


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
