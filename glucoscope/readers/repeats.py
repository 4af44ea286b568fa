"""Finding rows that one export holds more than once."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import GLUCOSE_KINDS
from glucoscope.core.rows import is_one_of
from glucoscope.readers.draft import NO_ORIGIN


def repeats_on_transmitter(rows: pd.DataFrame) -> Array:
    """Rows that share both their time and a transmitter's count with an earlier one."""
    return _duplicates(rows, ~np.isnan(rows.device_s.to_numpy()), ["kind", "time", "device_s"])


def exact_repeats(rows: pd.DataFrame) -> Array:
    """Rows of a general table that say just what an earlier one said, in the same column."""
    has_origin = rows.origin.to_numpy() != NO_ORIGIN
    return _duplicates(rows, has_origin, ["kind", "time", "fold", "origin", "value", "detail", "note", "device"])


def near_repeats(rows: pd.DataFrame, within_s: dict[str, int]) -> Array:
    """Rows that equal an earlier one of their kind, within that kind's tolerance."""
    repeated = np.zeros(len(rows), bool)
    if not within_s:
        return repeated
    utc_s = rows.time.to_numpy().astype(np.int64) - 60 * np.nan_to_num(rows.offset_min.to_numpy(float))
    for kind, tolerance_s in within_s.items():
        of_kind = np.flatnonzero(is_one_of(rows.kind, kind))
        contents = [column[of_kind] for column in _contents(rows, kind)] if len(of_kind) else []
        order = np.lexsort((utc_s[of_kind], *contents))
        is_repeat = np.diff(utc_s[of_kind[order]]) <= tolerance_s
        for column in contents:
            is_repeat &= np.diff(column[order]) == 0
        repeated[of_kind[order[1:]]] = is_repeat
    return repeated


def _contents(rows: pd.DataFrame, kind: str) -> list[Array]:
    """What two rows of a kind must share to be equal, as numbers."""
    if kind in GLUCOSE_KINDS:
        return [np.nan_to_num(rows.value.to_numpy()).round()]
    numbers = [np.nan_to_num(rows[name].to_numpy(), nan=-1) for name in ("value", "from_min", "duration_min")]
    return [*numbers, rows.note.cat.codes.to_numpy(), rows.detail.cat.codes.to_numpy()]


def _duplicates(rows: pd.DataFrame, among: Array, key: list[str]) -> Array:
    """The key holds the time, so only the few rows that share theirs need be compared."""
    repeated = np.zeros(len(rows), bool)
    candidates = np.flatnonzero(among)
    time = rows.time.to_numpy().view(np.int64)[candidates]
    order = np.argsort(time, kind="stable")
    ties = np.flatnonzero(np.diff(time[order]) == 0)
    if len(ties):
        candidates = np.unique(candidates[order[np.concatenate([ties, ties + 1])]])
        repeated[candidates] = rows[key].iloc[candidates].duplicated()
    return repeated
