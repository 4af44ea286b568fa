"""Results go to standard output; progress and warnings go to standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import TextIO, TypeVar

import pandas as pd
from rich.console import Console
from rich.progress import track

from glucoscope.readers.export import to_csv

T = TypeVar("T")

_CHUNK_ROWS = 100_000


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def printable(text: str) -> str:
    """A file's text must not reach the terminal as control codes."""
    return "".join(character if character.isprintable() or character == "\n" else "?" for character in text)


def with_progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    console = Console(stderr=True)
    yield from track(items, label, total, console=console, transient=True, disable=total < 2 or not console.is_terminal)


class CsvWriter:
    """Tables one after another under one header, in UTF-8 whatever the platform."""

    def __init__(self, target: TextIO | None = None) -> None:
        self._target, self._header = (target or sys.stdout).buffer, True

    def write(self, table: pd.DataFrame) -> None:
        for start in range(0, max(len(table), 1), _CHUNK_ROWS):
            self._target.write(to_csv(table.iloc[start : start + _CHUNK_ROWS], self._header).encode())
            self._header = False
        self._target.flush()


def print_table(table: pd.DataFrame) -> None:
    """Aligned for a terminal; CSV for a file or a pipe."""
    if sys.stdout.isatty():
        print(printable(table.to_string(index=False, na_rep="–")))
    else:
        CsvWriter().write(table)
