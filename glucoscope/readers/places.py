"""Where in its file a row came from."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any


class Place(StrEnum):
    """What a row's number counts. The values are the `place` column of a record's rows."""

    LINE = ""  # of text or XML
    RECORD = "record"  # of a JSON list, which may be all on one line
    ROW = "row"  # of a sheet or a DataFrame

    @property
    def noun(self) -> str:
        return self.value or "line"

    def of(self, *numbers: int) -> str:
        """Such as "record 12", or "lines 3, 9"."""
        noun = self.noun if len(numbers) == 1 else f"{self.noun}s"
        return f"{noun} {', '.join(map(str, numbers))}"

    def of_first(self, numbers: Sequence[int], most: int) -> str:
        shown = self.of(*numbers[:most])
        if len(numbers) > most:
            return f"{shown} and {len(numbers) - most:,} more"
        return shown


def place_of(row: Any) -> str:
    """One row's place in its file, such as "line 12". `row` has the `place` and `line` of a record's rows."""
    return Place(row.place).of(int(row.line))


def cite(row: Any) -> str:
    """The same with the file, and the sheet or archive member if there is one."""
    return f"{row.file}, {place_of(row)}"
