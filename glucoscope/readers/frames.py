"""Reading a DataFrame, by the same rules as a file that holds the same table."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents
from glucoscope.readers.grouping import Grouping, Location
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.places import Place
from glucoscope.readers.tables.cells import NumberedRow, TableBuilder, as_texts
from glucoscope.readers.tables.table import Table
from glucoscope.readers.zones import zone_named

_HEADER_LINE = 0  # so that a row's number is its position, counted from 1


def read_frame(frame: pd.DataFrame, answers: Answers, name: str = "table") -> FileContents:
    """Raises UnreadableError or OpenQuestionError. An index that has a name, or holds times, counts as a column."""
    if frame.empty:
        raise UnreadableError(Message("The table is empty."))
    if isinstance(frame.index, pd.DatetimeIndex) and frame.index.name is None:
        frame = frame.rename_axis("time")
    levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
    if levels:
        frame = frame.reset_index(levels)
    if zone := _zone_of(frame):
        answers = replace(answers, timezone=zone)
    grouping = Grouping(name, answers)
    grouping.read_sheet(_FrameSheet(name, frame), Location(name, "", answers))
    return grouping.contents()


def _zone_of(frame: pd.DataFrame) -> str:
    """The place whose clock its times are on. London's winter has the offset of UTC, and is local all the same."""
    zones = [str(dtype.tz) for dtype in frame.dtypes if isinstance(dtype, pd.DatetimeTZDtype)]
    return next((zone for zone in zones if zone_named(zone) and "/" in zone and not zone.startswith("Etc")), "")


@dataclass
class _FrameSheet:
    source: str
    frame: pd.DataFrame

    def first_rows(self, count: int) -> list[NumberedRow]:
        head = _FrameSheet(self.source, self.frame.head(count - 1)).table(True, LeftOut())
        return [(int(line), head.row(index)) for index, line in enumerate(head.lines)]

    def table(self, quoted: bool, left_out: LeftOut) -> Table:
        builder = TableBuilder()
        builder.add_rows([(_HEADER_LINE, [str(name) for name in self.frame.columns])])
        columns = [_texts(column) for _, column in self.frame.items()]
        builder.add_columns(columns, np.arange(1, len(self.frame) + 1))
        return builder.table(self.source, place=Place.ROW).without_empty_rows()


def _texts(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        return pa.array(column.dt.strftime("%Y-%m-%dT%H:%M:%S%z").fillna("").tolist(), pa.string())
    if pd.api.types.is_datetime64_dtype(column):
        return pa.array(column.dt.round("s").to_numpy("datetime64[s]")).cast(pa.string()).fill_null("")
    cells: list[Any] = column.astype(object).where(column.notna(), None).tolist()
    return as_texts(cells)
