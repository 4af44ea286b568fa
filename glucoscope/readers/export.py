"""Writing tables in which no text can become a spreadsheet formula."""

import io
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from glucoscope.core.kinds import DAY_TOTAL_KINDS, PART_DAY, UNIT_OF_KIND
from glucoscope.core.pump.day_totals import is_part_day
from glucoscope.core.pump.pump_log import last_min_by_file, pump_numbers
from glucoscope.core.record import Record
from glucoscope.core.rows import is_one_of

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SHEET_ROWS = 1_000_000
_TIME_COLUMN_WIDTH = 20


def plain_table(record: Record) -> pd.DataFrame:
    """Every row of every stream. Read again, it gives the same record."""
    rows = record.rows
    table = pd.DataFrame(
        {
            "person": record.name,
            "time": rows.time,
            "kind": rows.kind,
            "value": rows.value,
            "unit": rows.kind.map(UNIT_OF_KIND),
            "source_value": rows.source_value,
            "source_unit": rows.source_unit,
            "fold": rows.fold.astype("Int8").where(rows.fold > 0),
        },
    )
    table = table.join(rows[["detail", "mark", "duration_min", "isig", "note", "from_min", "stream"]])
    return table.assign(detail=_with_part_days_marked(rows), pump_number=pump_numbers(rows))


def _with_part_days_marked(rows: pd.DataFrame) -> pd.Series:
    """The table does not show where each file ended, so a total that covers only part of its day must say so."""
    totals = rows[is_one_of(rows.kind, *DAY_TOTAL_KINDS)]
    if totals.empty:
        return rows.detail
    detail = rows.detail.cat.set_categories(rows.detail.cat.categories.union([PART_DAY]))
    return detail.mask(rows.index.isin(totals.index[is_part_day(totals, last_min_by_file(rows))]), PART_DAY)


def to_csv(table: pd.DataFrame, header: bool = True) -> str:
    safe = table.rename(columns=escape_formula)
    for name, column in safe.items():
        if pd.api.types.is_datetime64_dtype(column):
            safe[name] = np.where(column.isna(), "", np.datetime_as_string(column.to_numpy(), "s"))
        elif not pd.api.types.is_numeric_dtype(column):
            safe[name] = column.astype("category").map(escape_formula, na_action="ignore")
    return safe.to_csv(index=False, header=header, lineterminator="\n", float_format="%.10g")


def to_workbook(table: pd.DataFrame) -> bytes:
    # An empty table still gets one sheet, with its header.
    starts = range(0, max(len(table), 1), _SHEET_ROWS)
    parts = [table.iloc[start : start + _SHEET_ROWS] for start in starts]
    return sheets_to_workbook({f"Glucoscope {number}": part for number, part in enumerate(parts, 1)})


def sheets_to_workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def cell(value: object) -> object:
        if isinstance(value, str):
            return escape_formula(ILLEGAL_CHARACTERS_RE.sub(" ", value)) or None
        return None if pd.isna(value) else value

    book = openpyxl.Workbook(write_only=True)
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        sheet.column_dimensions["B"].width = _TIME_COLUMN_WIDTH
        sheet.append([cell(title) for title in table.columns])
        for row in table.astype(object).itertuples(index=False):
            sheet.append([cell(value) for value in row])
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def escape_formula(text: object) -> object:
    if isinstance(text, str) and _FORMULA.match(text):
        return f"'{text}"
    return text


def unescape_formula(text: str) -> str:
    if text.startswith("'") and _FORMULA.match(text):
        return text[1:]
    return text
