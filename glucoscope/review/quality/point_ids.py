"""Names for a record's readings and entries that stay the same when other files are added, as row numbers do not."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.record import Record
from glucoscope.review.quality.reasons import NoInspection

_TIME_FORMAT = "%Y-%m-%dT%H:%M:%S"


def point_ids(record: Record, rows: Array | list[int]) -> list[str]:
    """Such as 2024-03-18T12:30:00_sensor_0_0: the time, the kind, the fold, and which of several that share them."""
    time = record.rows.time.to_numpy()
    simultaneous = np.flatnonzero(np.isin(time, time[rows]))
    table = record.rows[["time", "kind", "fold", "counted"]].take(simultaneous).set_axis(simultaneous)
    table = table.sort_values("counted", ascending=False, kind="stable")
    table = table.assign(rank=table.groupby(["time", "kind", "fold"], observed=True).cumcount()).loc[rows]
    parts = zip(np.datetime_as_string(time[rows], "s"), table.kind, table.fold, table["rank"], strict=True)
    return [f"{when}_{kind}_{fold}_{rank}" for when, kind, fold, rank in parts]


def row_of(record: Record, point_id: str) -> int:
    time = pd.to_datetime(point_id.partition("_")[0], format=_TIME_FORMAT, errors="coerce")
    rows = np.flatnonzero(record.rows.time == time)
    ids = point_ids(record, rows)
    if point_id not in ids:
        raise Unavailable(NoInspection.NO_SUCH_POINT)
    return int(rows[ids.index(point_id)])
