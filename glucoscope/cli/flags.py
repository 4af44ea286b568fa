"""glucoscope flags"""

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import runs_on_cohorts
from glucoscope.cli.sources import Source


@click.command()
@runs_on_cohorts
@click.option("--unsteady", type=float, metavar="PERCENT", help="The most readings to flag as unsteady.  [default: 1]")
def flags(source: Source, unsteady: float | None) -> None:
    """Print each flagged reading with its reason."""
    people = source.everyone
    CsvWriter().write(people.flags() if unsteady is None else people.flags(unsteady))
    source.require_every_file()
