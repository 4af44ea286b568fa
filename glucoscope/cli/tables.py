"""The commands that print one CSV table."""

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.sources import Source
from glucoscope.readers.export import plain_table

_CORRELATION_DECIMALS = 6


def convert(source: Source) -> None:
    output = CsvWriter()
    for person in source.everyone.loaded:
        output.write(plain_table(person.record))
    source.finish()


def autocorrelation(source: Source, series: str) -> None:
    CsvWriter().write(source.one.autocorrelation(series).round({"r": _CORRELATION_DECIMALS}))
    source.finish()


def flags(source: Source) -> None:
    CsvWriter().write(source.everyone.flags())
    source.finish()


def distractions(source: Source, k: float, spread: str, robust: bool) -> None:
    CsvWriter().write(source.everyone.distractions(k, spread, robust))
    source.finish()
