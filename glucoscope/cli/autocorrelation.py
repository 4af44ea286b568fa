"""glucoscope autocorrelation"""

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import chooses_people
from glucoscope.cli.sources import Source

_DECIMALS = 6


@click.command()
@chooses_people
@click.option("--series", type=click.Choice(["levels", "logs", "changes"]), default="levels", show_default=True)
def autocorrelation(source: Source, series: str) -> None:
    """Print lag_min, r and pairs for one person."""
    CsvWriter().write(source.one.autocorrelation(series).round({"r": _DECIMALS}))
    source.require_every_file()
