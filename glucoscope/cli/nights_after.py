"""glucoscope nights-after"""

from datetime import datetime

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import between_dates, runs_on_cohorts
from glucoscope.cli.sources import Source


@click.command("nights-after")
@runs_on_cohorts
@click.option("--tag", default="sport", show_default=True, help="Of the days before. Exercise counts as sport.")
@between_dates
def nights_after(source: Source, tag: str, start: datetime | None, end: datetime | None) -> None:
    """Print how often the night went low after days with a tag, and after the others."""
    CsvWriter().write(source.everyone.nights_after(tag, start, end))
    source.require_every_file()
