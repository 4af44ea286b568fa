"""A dose counts once: entries of one kind and amount from different sources are matched one to one."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, epoch_minutes
from glucoscope.core.kinds import AUTOMATIC, DOSE_KINDS, Kind
from glucoscope.core.merging.kept_rows import KeptRows

SAME_ENTRY_MIN = 10
# A pump repeats one small dose every five minutes, and logs each by its own clock.
SAME_AUTOMATIC_DOSE_MIN = 2
SAME_MINUTE = 0.99  # a spreadsheet drops the seconds
SAME_GLUCOSE_MGDL = 1.0  # a reading exported in the other unit differs by up to half of 0.1 mmol/L
SAME_UNITS = 0.011  # 0.025 U is also written as 0.03


@dataclass(frozen=True)
class _Tolerance:
    minutes: float
    amount: float = 0


# Entries of any other kind match only when they are equal to the minute.
_TOLERANCES = {
    **dict.fromkeys(DOSE_KINDS, _Tolerance(SAME_ENTRY_MIN, SAME_UNITS)),
    Kind.AUTO_BASAL: _Tolerance(SAME_AUTOMATIC_DOSE_MIN, SAME_UNITS),
    Kind.CARBS: _Tolerance(SAME_ENTRY_MIN, 0.5),
    Kind.MEAL: _Tolerance(SAME_ENTRY_MIN),
    Kind.EXERCISE: _Tolerance(SAME_ENTRY_MIN),
    Kind.METER: _Tolerance(SAME_ENTRY_MIN, SAME_GLUCOSE_MGDL),
    Kind.SCAN: _Tolerance(SAME_MINUTE, SAME_GLUCOSE_MGDL),
    Kind.SITE_CHANGE: _Tolerance(60),
    Kind.RESERVOIR_CHANGE: _Tolerance(60),
    Kind.SENSOR_CHANGE: _Tolerance(180),  # one source notes the insertion, and another the end of the warm-up
}
_WIDEST_MIN = max(tolerance.minutes for tolerance in _TOLERANCES.values())
_ENTERED_BY_HAND = (*DOSE_KINDS, Kind.CARBS, Kind.METER)
_TOLD_BY_THEIR_DETAILS = (
    *(Kind.BASAL_RATE, Kind.BASAL_PERCENT, Kind.BASAL_RESUME),
    *(Kind.TEMPORARY_TARGET, Kind.ALARM, Kind.FORECAST),
)


class _Entry(NamedTuple):
    row: int
    minute: float
    kind: Kind
    amount: float
    is_automatic: bool

    def repeats(self, other: "_Entry") -> bool:
        if abs(self.amount - other.amount) > _TOLERANCES[self.kind].amount:
            return False
        if (self.is_automatic or other.is_automatic) and abs(self.minute - other.minute) > SAME_AUTOMATIC_DOSE_MIN:
            return False
        kinds = {self.kind, other.kind}
        is_one_dose_of_unknown_type = Kind.INSULIN in kinds and kinds.issubset(DOSE_KINDS)
        return len(kinds) == 1 or is_one_dose_of_unknown_type


class EntryMatcher:
    """For a table of entries, in which a source is an array of row numbers."""

    def __init__(self, entries: pd.DataFrame) -> None:
        self._minutes = epoch_minutes(entries.time.to_numpy())
        self._kinds = entries.kind.to_numpy(object)
        self._amounts = np.nan_to_num(entries.value.to_numpy())
        self._is_automatic = (entries.detail == AUTOMATIC).to_numpy()
        self._has_tolerance = entries.kind.isin(list(_TOLERANCES)).to_numpy()
        self._is_entered_by_hand = entries.kind.isin(_ENTERED_BY_HAND).to_numpy() & ~self._is_automatic
        self._contents = _content_hashes(entries)
        self._kept_rows = KeptRows(self._minutes)

    def add(self, source: Array) -> Array:
        """For each of one source's entries, the row of an earlier source that it repeats, or -1."""
        twin = np.full(len(source), -1)
        known = self._kept_rows.around(source, _WIDEST_MIN)
        if len(known):
            # A device's own entries are many, and mostly equal to the minute, so those are paired all at once.
            _, in_source, in_known = np.intersect1d(self._keys(source), self._keys(known), return_indices=True)
            twin[in_source] = known[in_known]
            twin[self._is_entered_by_hand[source]] = -1
            twin[twin < 0] = self._near_twins(source[twin < 0], known[~np.isin(known, twin)])
        self._kept_rows.add(source[twin < 0])
        return twin

    def _keys(self, rows: Array) -> Array:
        """Two equal entries in one minute get different keys, so that each needs a twin of its own."""
        contents = self._contents[rows]
        order = np.argsort(contents, kind="stable")
        equals_before = np.empty(len(rows), np.uint64)
        equals_before[order] = np.arange(len(rows)) - np.searchsorted(contents[order], contents[order])
        return contents + equals_before

    def _near_twins(self, offered: Array, known: Array) -> Array:
        """Going forward in time and taking the earliest that fits pairs as many as can be paired."""
        candidates = self._in_order(known)
        candidates_min = [entry.minute for entry in candidates]
        twins: dict[int, int] = {}
        taken = set()
        for entry in self._in_order(offered):
            reach_min = _TOLERANCES[entry.kind].minutes
            first = bisect_left(candidates_min, entry.minute - reach_min)
            stop = bisect_right(candidates_min, entry.minute + reach_min)
            for other in candidates[first:stop]:
                if other.row not in taken and entry.repeats(other):
                    twins[entry.row] = other.row
                    taken.add(other.row)
                    break
        return np.array([twins.get(row, -1) for row in offered.tolist()], int)

    def _in_order(self, rows: Array) -> list[_Entry]:
        rows = rows[self._has_tolerance[rows]]
        rows = rows[np.argsort(self._minutes[rows], kind="stable")]
        columns = (rows, self._minutes[rows], self._kinds[rows], self._amounts[rows], self._is_automatic[rows])
        return list(map(_Entry, *(column.tolist() for column in columns)))


def _content_hashes(entries: pd.DataFrame) -> Array:
    has_details = entries.kind.isin(_TOLD_BY_THEIR_DETAILS).to_numpy()
    content = {
        "minute": entries.time.to_numpy().astype("datetime64[m]").astype(np.int64),
        "kind": entries.kind.array.codes,
        "value": entries.value.to_numpy().round(3),
        "from_min": entries.from_min.to_numpy(),
        "note": np.where(entries.kind.isin([Kind.NOTE, Kind.MEAL]), entries.note.array.codes, -1),
        "detail": np.where(has_details, entries.detail.array.codes, -1),
        "duration_min": np.where(has_details, entries.duration_min.to_numpy().round(1), np.nan),
    }
    return pd.util.hash_pandas_object(pd.DataFrame(content), index=False).to_numpy()
