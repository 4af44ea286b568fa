"""A record as it stood at one reading. These are copies: no array, view or category in them holds a later row."""

from dataclasses import replace

import numpy as np
import pandas as pd

from glucoscope.backtest.task import LogTask, Task
from glucoscope.core.readings import Readings
from glucoscope.core.record import Record

_WHEN = ["time", "fold", "elapsed_min", "clock"]


def record_up_to(record: Record, readings: Readings, last: int) -> Record:
    """Every row of any kind up to the time of that reading, without later readings that share its time."""
    is_kept = record.rows.elapsed_min.to_numpy() <= readings.elapsed_min[last]
    is_kept[readings.row[last + 1 :]] = False
    rows = record.rows[is_kept].reset_index(drop=True).copy()
    for name in rows.select_dtypes("category"):
        rows[name] = rows[name].cat.remove_unused_categories()
    return Record(record.name, rows, record.preferred_stream, formats=record.formats)


def task_up_to(task: Task, place: int) -> Task:
    """The task's origins up to the one at this place, with all that follows cut away."""
    origin = int(task.origins[place])
    record = record_up_to(task.record, task.readings, origin)
    if isinstance(task, LogTask):
        record = replace(record, rows=pd.concat([record.rows, _stand_in(task, origin, record)], ignore_index=True))
    return replace(task, record=record, origins=task.origins[: place + 1].copy())


def _stand_in(task: LogTask, origin: int, cut: Record) -> pd.DataFrame:
    """The time of a log's next reading is given, so the origin's own reading is repeated at that time."""
    following = task.record.rows.take(task.readings.row[[origin + 1]])
    return cut.rows.take(cut.meter.row[-1:]).assign(**{name: np.array(following[name]) for name in _WHEN})
