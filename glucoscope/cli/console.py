"""Results go to standard output; progress and warnings go to standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TextIO, TypeVar

if TYPE_CHECKING:
    from pandas import DataFrame

Item = TypeVar("Item")

_CHUNK_ROWS = 100_000


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def printable(text: str) -> str:
    """A file's text must not reach the terminal as control codes."""
    return "".join(character if character.isprintable() or character == "\n" else "?" for character in text)


def with_progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    if total < 2 or not sys.stderr.isatty():
        return iter(items)
    from rich.console import Console
    from rich.progress import track

    return iter(track(items, label, total, console=Console(stderr=True), transient=True))


class CsvWriter:
    """Tables one after another under one header, in UTF-8 and with the same line ends on every platform."""

    def __init__(self, target: TextIO | None = None) -> None:
        self._target = (target or sys.stdout).buffer
        self._needs_header = True

    def write(self, table: "DataFrame") -> None:
        from glucoscope.readers.export import to_csv

        for start in range(0, max(len(table), 1), _CHUNK_ROWS):
            text = to_csv(table.iloc[start : start + _CHUNK_ROWS], self._needs_header)
            self._target.write(text.encode(errors="replace"))
            self._needs_header = False
        self._target.flush()


def print_table(table: "DataFrame") -> None:
    """Aligned for a terminal; CSV for a file or a pipe."""
    if sys.stdout.isatty():
        print(printable(table.to_string(index=False, na_rep="–")))
    else:
        CsvWriter().write(table)
