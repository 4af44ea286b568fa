"""Any table with times, and glucose, insulin or carbohydrate. The work is in `readers.general`."""

from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.general import rows, settled
from glucoscope.readers.table import Table


def read(table: Table, draft: Draft) -> None:
    if draft.answers.settled:
        settled.read(table, draft)
    else:
        rows.read(table, draft)


FORMAT = Format("Table", read)
