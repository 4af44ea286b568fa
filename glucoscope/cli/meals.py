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
@click.option("--rises", is_flag=True, help="List steep rises with no meal noted instead.")
def meals(source: Source, start: datetime | None, end: datetime | None, foods: str | None, rises: bool) -> None:
    """Print each meal with what glucose did after it."""
    if foods and rises:
        raise click.UsageError("Give --foods or --rises, not both.")
    people = source.everyone
    if rises:
        CsvWriter().write(people.rises(start, end))
    else:
        CsvWriter().write(people.foods(start, end, foods) if foods else people.meals(start, end))
    source.require_every_file()
