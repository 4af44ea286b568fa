"""xDrip+'s SiDiary export: always day-first and mg/dL, with nothing quoted."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.answers import DAY_FIRST
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.dates import is_date
from glucoscope.readers.tables.table import Table, has_names

DAY, TIME, SENSOR, METER, CARBS, INSULIN, REMARK = range(7)
ERROR_MARK = 38


def is_header(cells: list[str]) -> bool:
    return has_names(cells, "day", "time", "udtcgms")


def read(table: Table, draft: Draft) -> None:
    draft.usual_order = DAY_FIRST
    is_entry = table[DAY].map(is_date, bool) | table[TIME].matches(r"^\d\d?:\d\d")
    remarks = _remarks(table, is_entry)
    draft.mark_read(table.lines[~is_entry])
    entries = table.take(is_entry)
    rows = draft.collect(entries, entries[DAY], entries[TIME])
    rows.skip(entries[SENSOR].numbers == ERROR_MARK, Message("Sensor error code"))
    rows.glucose(Kind.SENSOR, entries[SENSOR], unit=Unit.MGDL)
    rows.glucose(Kind.METER, entries[METER], unit=Unit.MGDL)
    remarks = remarks.take(is_entry)
    rows.amount(Kind.CARBS, entries[CARBS], note=remarks)
    rows.amount(Kind.INSULIN, entries[INSULIN])  # long-acting doses land in the bolus column too
    rows.notes(remarks, ~(entries[CARBS].numbers > 0))


def _remarks(table: Table, is_entry: Array) -> Column:
    """A remark may hold semicolons, and goes on in the lines below it that start with no date."""
    remarks = [""] * len(table)
    entry_above = np.maximum.accumulate(np.where(is_entry, np.arange(len(table)), 0))
    for index in np.flatnonzero(~is_entry | table[REMARK].filled).tolist():
        cells = table.row(index)
        if is_entry[index]:
            remarks[index] = ";".join(cells[REMARK:]).replace("||", "\n")
        else:
            remarks[entry_above[index]] += "\n" + ";".join(cells)
    return Column.of(remarks)


FORMAT = Format("xDrip+ SiDiary", read, is_header, quoted=False)
