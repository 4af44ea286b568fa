"""Where in its file a row came from."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from glucoscope.core.language.message import Message, counted


class Place(StrEnum):
    """What a row's number counts. The values are the `place` column of a record's rows."""

    LINE = ""  # of text or XML
    RECORD = "record"  # of a JSON list, which may be all on one line
    ROW = "row"  # of a sheet or a DataFrame

    @property
    def noun(self) -> str:
        return self.value or "line"

    def of(self, *numbers: int) -> Message:
        """Such as "record 12", or "lines 3, 9"."""
        if self is Place.RECORD:
            # Translators: a place in a JSON file. It stands alone or in brackets.
            return counted("record {numbers}", "records {numbers}", len(numbers), numbers=numbers)
        if self is Place.ROW:
            # Translators: a place in a spreadsheet. It stands alone or in brackets.
            return counted("row {numbers}", "rows {numbers}", len(numbers), numbers=numbers)
        # Translators: a place in a text file. It stands alone or in brackets.
        return counted("line {numbers}", "lines {numbers}", len(numbers), numbers=numbers)

    def of_first(self, numbers: Sequence[int], most: int) -> str:
        """For a terminal."""
        shown = self.of(*numbers[:most])
        if len(numbers) > most:
            return f"{shown} and {len(numbers) - most:,} more"
        return shown


def place_of(row: Any) -> Message:
    """One row's place in its file, such as "line 12". `row` has the `place` and `line` of a record's rows."""
    return Place(row.place).of(int(row.line))


def cite(row: Any) -> Message:
    """The same with the file, and the sheet or archive member if there is one."""
    return Message("{file}, {place}", file=row.file, place=place_of(row))
