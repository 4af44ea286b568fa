"""xDrip+'s SiDiary export: always day-first and mg/dL, with nothing quoted."""

from dataclasses import replace

import numpy as np

from glucoscope.readers.column import Column
from glucoscope.readers.dates import is_date
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.local_time import DAY_FIRST
from glucoscope.readers.table import Table, has_names

REMARK = 6


def read(table: Table, draft: Draft) -> None:
    draft.usual_order = DAY_FIRST
    # A line that does not start with a date goes on with the remark above it.
    dated = table[0].map(is_date, bool) | table[1].matches(r"^\d\d?:\d\d")
    remarks = np.full(len(table), "", object)
    owner = 0
    for index in np.flatnonzero(~dated | table[REMARK].filled).tolist():
        cells = table.row(index)
        owner = index if dated[index] else owner if not dated[index - 1] else index - 1
        remarks[owner] += ";".join(cells[REMARK:]).replace("||", "\n") if dated[index] else "\n" + ";".join(cells)
    entries = table.take(dated)
    rows = draft.collect(entries, entries[0], entries[1])
    rows.glucose("sensor", replace(entries[2], title="mg/dL"))
    rows.glucose("meter", replace(entries[3], title="mg/dL"))
    rows.amount("carbs", entries[4])
    rows.amount("insulin", entries[5])  # long-acting doses land in the bolus column too
    rows.notes(Column("", np.flatnonzero(dated), remarks))


FORMAT = Format("xDrip+ SiDiary", read, lambda cells: has_names(cells, "day", "time", "udtcgms"), quoted=False)
