"""Names for a record's readings and entries that stay the same when other files are added, as row numbers do not."""

from collections import Counter

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.record import Record
from glucoscope.review.quality.reasons import NoInspection

_TIME_FORMAT = "%Y-%m-%dT%H:%M:%S"


def point_ids(record: Record, rows: Array | list[int]) -> list[str]:
    """Such as 2024-03-18T12:30:00_sensor_0_0: the time, the kind, the fold, and which of several that share them."""
    times = np.datetime_as_string(record.rows.time.to_numpy()[rows], "s").tolist()
    kinds = record.rows.kind.array
    fold = record.rows.fold.to_numpy()
    parts = zip(times, kinds[rows].tolist(), fold[rows].tolist(), _ranks(record, rows), strict=True)
    return [f"{when}_{kind}_{fold}_{rank}" for when, kind, fold, rank in parts]


def row_of(record: Record, point_id: str) -> int:
    time = pd.to_datetime(point_id.partition("_")[0], format=_TIME_FORMAT, errors="coerce")
    rows = np.flatnonzero(record.rows.time == time)
    ids = point_ids(record, rows)
    if point_id not in ids:
        raise Unavailable(NoInspection.NO_SUCH_POINT)
    return int(rows[ids.index(point_id)])


def _ranks(record: Record, rows: Array | list[int]) -> list[int]:
    """Each row's place among those of its time, kind and fold, where the counted ones come first."""
    table = record.rows
    time = table.time.to_numpy()
    simultaneous = np.flatnonzero(np.isin(time, time[rows]))
    simultaneous = simultaneous[np.argsort(~table.counted.to_numpy()[simultaneous], kind="stable")]
    columns = (time.view(np.int64), table.kind.array.codes, table.fold.to_numpy())
    seen: Counter[tuple[int, ...]] = Counter()
    ranks = {}
    for row, *alike in zip(simultaneous.tolist(), *(column[simultaneous].tolist() for column in columns), strict=True):
        ranks[row] = seen[tuple(alike)]
        seen[tuple(alike)] += 1
    return [ranks[row] for row in rows]
