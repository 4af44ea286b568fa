"""What a format has to provide. Each lives in one file under formats/."""

from collections.abc import Callable
from dataclasses import dataclass

from glucoscope.readers.draft import Draft
from glucoscope.readers.tables.table import Table


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Table, Draft], None]
    # Is this row the header, or are these the keys of a JSON record? It is asked again for stacked tables.
    is_header: Callable[[list[str]], bool] | None = None
    # For a file with no header: is this a data row? Most of the first rows must be.
    is_row: Callable[[list[str]], bool] | None = None
    # Are these the names of its sheets? Then `read` is given each sheet whole, and finds the headers itself.
    is_workbook: Callable[[list[str]], bool] | None = None
    # The recognised row is a title, and the header is the row below it.
    titled: bool = False
    quoted: bool = True
    json_fields: tuple[str, ...] = ()
    # An export in several files: what differs between their paths.
    part_names: str = ""
