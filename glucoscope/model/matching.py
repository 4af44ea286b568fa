"""A dose counts once: entries of one kind and amount from different sources are matched one to one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array, epoch_minutes
from glucoscope.model.kinds import AUTOMATIC, DOSE_KINDS, Kind
from glucoscope.model.ledger import Ledger

SAME_ENTRY_MIN = 10
# A pump repeats one small dose every five minutes, and logs each by its own clock.
SAME_AUTOMATIC_DOSE_MIN = 2
SAME_MINUTE = 0.99  # a spreadsheet drops the seconds
SAME_GLUCOSE_MGDL = 1.0  # a reading exported in the other unit differs by up to half of 0.1 mmol/L
_SAME_UNITS = 0.011  # 0.025 U is also written as 0.03


@dataclass(frozen=True)
class _Tolerance:
    minutes: float
    amount: float = 0


# Entries of any other kind match only when they are equal to the minute.
_TOLERANCES = {
    **dict.fromkeys(DOSE_KINDS, _Tolerance(SAME_ENTRY_MIN, _SAME_UNITS)),
    Kind.AUTO_BASAL: _Tolerance(SAME_AUTOMATIC_DOSE_MIN, _SAME_UNITS),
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
_TOLD_BY_THEIR_DETAILS = (
    *(Kind.BASAL_RATE, Kind.BASAL_PERCENT, Kind.BASAL_RESUME),
    *(Kind.TEMPORARY_TARGET, Kind.ALARM, Kind.FORECAST),
)


class EntryMatcher:
    """For rows of every kind but sensor readings and clock changes."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self._rows = rows
        self._minutes = epoch_minutes(rows.time.to_numpy())
        self._ledger = Ledger(self._minutes)

    def add(self, source: Array) -> Array:
        """For each of one source's entries, the row of an earlier source that it repeats, or -1."""
        twin = np.full(len(source), -1)
        known = self._ledger.around(source, _WIDEST_MIN)
        if len(known):
            # A device's own entries are many, and mostly equal to the minute, so those are paired all at once.
            position = pd.Index(self._keys(known)).get_indexer(self._keys(source))
            is_paired = (position >= 0) & ~self._is_entered_by_hand(source)
            twin[is_paired] = known[position[is_paired]]
            twin[twin < 0] = self._near_twins(source[twin < 0], known[~np.isin(known, twin)])
        self._ledger.add(source[twin < 0])
        return twin

    def _is_entered_by_hand(self, numbers: Array) -> Array:
        is_automatic = self._rows.detail.take(numbers) == AUTOMATIC
        return (self._rows.kind.take(numbers).isin([*DOSE_KINDS, Kind.CARBS, Kind.METER]) & ~is_automatic).to_numpy()

    def _keys(self, numbers: Array) -> Array:
        """Two equal doses in one minute get different keys, so that each needs a twin of its own."""
        rows = self._rows.take(numbers)
        has_details = rows.kind.isin(_TOLD_BY_THEIR_DETAILS).to_numpy()
        content = pd.DataFrame(
            {
                "minute": np.floor(self._minutes[numbers]),
                "kind": rows.kind.cat.codes.to_numpy(),
                "value": rows.value.to_numpy().round(3),
                "from_min": rows.from_min.to_numpy(),
                "note": np.where(rows.kind == Kind.NOTE, rows.note.cat.codes, -1),
                "detail": np.where(has_details, rows.detail.cat.codes, -1),
                "duration_min": np.where(has_details, rows.duration_min.round(1), np.nan),
            },
        )
        key = pd.util.hash_pandas_object(content, index=False)
        repeat = key.groupby(key.to_numpy()).cumcount()
        return key.to_numpy() + repeat.to_numpy().astype(np.uint64)

    def _near_twins(self, offered: Array, known: Array) -> Array:
        """Going forward in time and taking the earliest that fits pairs as many as can be paired."""
        twins: dict[int, int] = {}
        known_entries = self._entries(known)
        known_min = np.array([entry.minute for entry in known_entries])
        taken = set()
        for entry in self._entries(offered) if known_entries else []:
            reach_min = _TOLERANCES[entry.kind].minutes
            first = np.searchsorted(known_min, entry.minute - reach_min)
            stop = np.searchsorted(known_min, entry.minute + reach_min, "right")
            for other in known_entries[first:stop]:
                if other.row not in taken and entry.repeats(other):
                    twins[entry.row] = other.row
                    taken.add(other.row)
                    break
        return np.array([twins.get(row, -1) for row in offered.tolist()], int)

    def _entries(self, numbers: Array) -> list["_Entry"]:
        numbers = numbers[self._rows.kind.take(numbers).isin(list(_TOLERANCES)).to_numpy()]
        numbers = numbers[np.argsort(self._minutes[numbers], kind="stable")]
        rows = self._rows.take(numbers)
        columns = (numbers, self._minutes[numbers], rows.kind, rows.value.fillna(0), rows.detail == AUTOMATIC)
        return [_Entry(*fields) for fields in zip(*(column.tolist() for column in columns), strict=True)]


@dataclass(frozen=True)
class _Entry:
    row: int
    minute: float
    kind: Kind
    amount: float
    is_automatic: bool

    def repeats(self, other: "_Entry") -> bool:
        kinds = {self.kind, other.kind}
        is_one_dose_of_unknown_type = Kind.INSULIN in kinds and kinds.issubset(DOSE_KINDS)
        if len(kinds) > 1 and not is_one_dose_of_unknown_type:
            return False
        if (self.is_automatic or other.is_automatic) and abs(self.minute - other.minute) > SAME_AUTOMATIC_DOSE_MIN:
            return False
        return abs(self.amount - other.amount) <= _TOLERANCES[self.kind].amount
