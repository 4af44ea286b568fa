"""glucoscope meals"""

from datetime import datetime

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import between_dates, runs_on_cohorts
from glucoscope.cli.sources import Source


@click.command()
@runs_on_cohorts
@between_dates
@click.option("--foods", type=click.Choice(["word", "label"]), help="Rank foods instead, by word or by whole label.")
def meals(source: Source, start: datetime | None, end: datetime | None, foods: str | None) -> None:
    """Print each meal with what glucose did after it."""
    people = source.everyone
    CsvWriter().write(people.foods(start, end, foods) if foods else people.meals(start, end))
    source.require_every_file()
