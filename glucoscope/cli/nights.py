"""glucoscope nights"""

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import runs_on_cohorts
from glucoscope.cli.sources import Source


@click.command()
@runs_on_cohorts
def nights(source: Source) -> None:
    """Print each night's chance at bedtime of a low before morning, and whether there was one."""
    CsvWriter().write(source.everyone.nights())
    source.require_every_file()
