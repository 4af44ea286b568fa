"""Writing tables in which no text can become a spreadsheet formula."""

import io
import re

import numpy as np
import pandas as pd

from glucoscope.model.kinds import UNIT_OF_KIND
from glucoscope.model.record import Record

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SHEET_ROWS = 1_000_000


def plain_table(record: Record) -> pd.DataFrame:
    rows = record.rows
    columns = {"person": record.name, "time": rows.time, "kind": rows.kind, "value": rows.value}
    table = pd.DataFrame(columns | {"unit": rows.kind.map(UNIT_OF_KIND)})
    table[["source_value", "source_unit"]] = rows[["source_value", "source_unit"]]
    table["fold"] = rows.fold.astype("Int8").where(rows.fold > 0)
    return table.join(rows[["detail", "mark", "duration_min", "isig", "note"]])


def to_csv(table: pd.DataFrame, header: bool = True) -> str:
    safe = table.rename(columns=escape_formula)
    for name, column in safe.items():
        if pd.api.types.is_datetime64_dtype(column):
            safe[name] = np.where(column.isna(), "", np.datetime_as_string(column.to_numpy(), "s"))
        elif not pd.api.types.is_numeric_dtype(column):
            safe[name] = column.astype("category").map(escape_formula, na_action="ignore")
    return safe.to_csv(index=False, header=header, lineterminator="\n", float_format="%.10g")


def to_workbook(table: pd.DataFrame) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def cell(value: object) -> object:
        if isinstance(value, str):
            return escape_formula(ILLEGAL_CHARACTERS_RE.sub(" ", value)) or None
        return None if pd.isna(value) else value

    book = openpyxl.Workbook(write_only=True)
    for start in range(0, max(len(table), 1), _SHEET_ROWS):
        sheet = book.create_sheet(f"Glucoscope {start // _SHEET_ROWS + 1}")
        sheet.column_dimensions["B"].width = 20
        sheet.append(list(table.columns))
        for row in table.iloc[start : start + _SHEET_ROWS].astype(object).itertuples(index=False):
            sheet.append([cell(value) for value in row])
    book.save(target := io.BytesIO())
    return target.getvalue()


def escape_formula(text: object) -> object:
    return f"'{text}" if isinstance(text, str) and _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
