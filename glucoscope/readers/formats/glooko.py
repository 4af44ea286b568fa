"""Glooko's zip of tables. Headers are translated, so each table is told by its shape."""

import re

from glucoscope.model.units import Unit
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.table import Table

# Stand-ins for Low and High: 0.1 and 111.1 mmol/L, which are 2 and 2001 mg/dL.
LOW_CODE = {Unit.MMOL: 0.1, Unit.MGDL: 2}
HIGH_CODE = {Unit.MMOL: 111.1, Unit.MGDL: 2000}


def is_title(cells: list[str]) -> bool:
    return (
        len(cells) == 2
        and ":" in cells[0][:20]
        and bool(re.match(r"[^:\d]+: ?[\d./-]{8,10} - [\d./-]{8,10}$", cells[1]))
    )


def read(table: Table, draft: Draft) -> None:
    header = [*table.header, "", "", ""]
    rows = draft.collect(table, table[0])
    if (unit := Unit.named_in(header[1])) and len(table.header) <= 3:
        values = table[1].numbers
        rows.glucose("sensor", table[1], low=(values > 0) & (values <= LOW_CODE[unit]), high=values >= HIGH_CODE[unit])
    elif unit:
        rows.skip(table[2].filled, "Glucose typed in by hand, mostly for the bolus calculator")
        rows.glucose("meter", table[1])
    elif Unit.named_in(header[2]):
        rows.amount("bolus", table[5])
        rows.amount("carbs", table[3])
    elif "%" in header[3]:
        rows.amount("basal_rate", table[4], duration_min=table[2].numbers)
    else:
        rows.skip(~rows.used, "Daily totals, alarms or another Glooko table that is not read")


FORMAT = Format("Glooko", read, is_title, titled=True, part_names=r"((insulin|manual) data/)?[a-z_]+_data_\d+")
