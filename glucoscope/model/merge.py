"""Overlapping exports of one person become one table without doubling."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from glucoscope.model.arrays import MINUTE, Array, nearest
from glucoscope.model.kinds import GLUCOSE_KINDS
from glucoscope.model.rows import join_rows

# The same reading exported in the other unit differs by up to half of 0.1 mmol/L.
_SAME_GLUCOSE_MGDL = 1.0
_SAME_CLOCK_CHANGE_MIN = 12 * 60


def merge_rows(exports: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Each export adds what the earlier ones lack. Repeats inside one export are that export's business."""
    merged = join_rows([])
    for rows in exports:
        merged = join_rows([merged, rows[~already_in(merged, rows)]])
    return merged


def already_in(known: pd.DataFrame, rows: pd.DataFrame) -> Array:
    if not len(known) or not len(rows):
        return np.zeros(len(rows), bool)
    # Times are compared by the minute, because a spreadsheet drops the seconds.
    margin = pd.Timedelta(minutes=_SAME_CLOCK_CHANGE_MIN)
    known = known[known.time.between(rows.time.min() - margin, rows.time.max() + margin)]
    found = np.isin(_keys(rows), _keys(known))
    for kind in GLUCOSE_KINDS:
        found |= _near(known, rows, kind, 0.99, _SAME_GLUCOSE_MGDL)
    return found | _near(known, rows, "clock_change", _SAME_CLOCK_CHANGE_MIN, 5)


def _keys(rows: pd.DataFrame) -> Array:
    """Two equal doses in one minute get different keys, so both survive."""
    note = rows.note.where(rows.kind == "note")
    content = pd.DataFrame(
        {"at": rows.time.dt.floor("min"), "kind": rows.kind, "value": rows.value.round(3), "note": note}
    )
    key = pd.util.hash_pandas_object(content, index=False)
    return key.to_numpy() + key.groupby(key.to_numpy()).cumcount().to_numpy().astype(np.uint64)


def _near(known: pd.DataFrame, rows: pd.DataFrame, kind: str, minutes: float, amount: float) -> Array:
    theirs = known.loc[known.kind == kind, ["time", "value"]].sort_values("time")
    wanted = (rows.kind == kind).to_numpy()
    epoch = np.datetime64(0, "s")
    match = nearest((theirs.time.to_numpy() - epoch) / MINUTE, (rows.time.to_numpy()[wanted] - epoch) / MINUTE, minutes)
    found = np.zeros(len(rows), bool)
    found[wanted] = np.abs(np.r_[theirs.value, np.nan][match] - rows.value.to_numpy()[wanted]) <= amount
    return found
