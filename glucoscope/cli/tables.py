"""The commands that print one CSV table."""

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.sources import Source
from glucoscope.readers.export import plain_table
from glucoscope.review.quality.artefacts.unsteady import USUAL_UNSTEADY_PERCENT

_CORRELATION_DECIMALS = 6


def convert(source: Source) -> None:
    output = CsvWriter()
    for person in source.everyone.loaded:
        output.write(plain_table(person.record))
    source.finish()


def autocorrelation(source: Source, series: str) -> None:
    CsvWriter().write(source.one.autocorrelation(series).round({"r": _CORRELATION_DECIMALS}))
    source.finish()


def flags(source: Source, unsteady: float | None) -> None:
    CsvWriter().write(source.everyone.flags(USUAL_UNSTEADY_PERCENT if unsteady is None else unsteady))
    source.finish()


def distractions(source: Source, k: float, spread: str, robust: bool) -> None:
    CsvWriter().write(source.everyone.distractions(k, spread, robust))
    source.finish()
