"""Finding a format's tables among a sheet's rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import numpy as np

from glucoscope.model.errors import UnreadableError
from glucoscope.readers import limits
from glucoscope.readers.dates import dates_in
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.formats import FORMATS, any_table, trial_table
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.table import NumberedRow, Table, build_table, clean_cells, squeeze, too_large_table

_HEAD_ROWS = 80
_MOST_STACKED = 2_000


class Sheet(Protocol):
    source: str

    def rows(self, quoted: bool = True, left_out: LeftOut | None = None) -> Iterator[NumberedRow]: ...


@dataclass(frozen=True)
class Found:
    format: Format
    header: list[str]
    first_line: int  # of the header, or of the data where there is none
    above: list[str]  # the cells of the title rows


def recognise(sheet: Sheet, as_trials: bool) -> Found:
    """Decide from the first rows alone, so that a large file of another kind is refused at once."""
    head = [(line, clean_cells(cells)) for line, cells in islice(sheet.rows(), _HEAD_ROWS)]
    head = [(line, cells) for line, cells in head if cells]
    if not head:
        raise UnreadableError("The file is empty.")
    rows = [cells for _, cells in head]
    if max(map(len, rows)) > limits.COLUMNS:
        raise too_large_table()

    def found(format: Format, index: int, headed: bool = True) -> Found:
        above = [cell for cells in rows[:index] for cell in cells]
        return Found(format, rows[index] if headed else [], head[index][0], above)

    for format in FORMATS:
        if format.is_row and sum(matches := [*map(format.is_row, rows)]) > 0.6 * len(rows):
            return found(format, matches.index(True), headed=False)
        for index, cells in enumerate(rows[: len(rows) - format.titled]):
            if format.is_header and format.is_header(cells):
                return found(format, index + format.titled)
    if not as_trials and (place := any_table.locate(rows)):
        return found(any_table.FORMAT, *place)
    if (place_of_header := trial_table.locate(rows, as_trials)) is not None:
        return found(trial_table.FORMAT, place_of_header)
    raise UnreadableError("No table with a date, a time and a glucose column was found in the first rows.")


def read_sheet(sheet: Sheet, found: Found, draft: Draft) -> None:
    rows = (row for row in sheet.rows(found.format.quoted, draft.left_out) if row[0] >= found.first_line)
    draft.title_dates += [day for cell in found.above for day in dates_in(cell)]
    for table in _stacked_tables(build_table(sheet.source, rows), found):
        if len(table):
            found.format.read(table, draft)
            draft.close()


def _stacked_tables(whole: Table, found: Found) -> Iterator[Table]:
    if not found.header:
        yield whole
        return
    wordy = np.arange(1, len(whole))
    for index, column in enumerate(whole.columns[:4]):
        taken = column.take(wordy)
        wordy = wordy[~taken.matches(r"\d") | (taken.text == found.header[min(index, len(found.header) - 1)])]
    repeated = [*map(squeeze, found.header)]
    is_header = found.format.is_header
    starts = [0]
    for index in wordy[:_MOST_STACKED]:
        cells = whole.row(index)
        if [*map(squeeze, cells)] == repeated or (is_header and not found.format.titled and is_header(cells)):
            starts.append(index)
    for start, stop in zip(starts, [*starts[1:], len(whole)], strict=True):
        yield whole.take(slice(start + 1, stop), whole.row(start))
