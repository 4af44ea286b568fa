"""glucoscope change"""

from datetime import datetime

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import DATE, runs_on_cohorts
from glucoscope.cli.sources import Source
from glucoscope.core.limits import ENOUGH_DAYS


@click.command()
@runs_on_cohorts
@click.option("--on", type=DATE, required=True, metavar="DATE", help="The day of the change, as YYYY-MM-DD.")
@click.option("--days", type=click.IntRange(1), default=ENOUGH_DAYS, show_default=True, help="On each side of it.")
@click.option("--hours", default="", metavar="06:00-11:00", help="The hours concerned.  [default: the whole day]")
def change(source: Source, on: datetime, days: int, hours: str) -> None:
    """Print each figure before and after a change, with its 95% interval and a verdict."""
    CsvWriter().write(source.everyone.change(on, days, hours))
    source.require_every_file()
