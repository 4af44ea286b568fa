"""glucoscope endpoints"""

from pathlib import Path

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import WINDOWS_HELP, chooses_a_cohort, sufficiency
from glucoscope.cli.sources import Source


@click.command()
@chooses_a_cohort
@click.option("--windows", type=Path, metavar="FILE", help=f"{WINDOWS_HELP}  [default: each whole record]")
@sufficiency
def endpoints(source: Source, windows: Path | None, least_days: int, least_wear: float) -> None:
    """Print every metric for each person, visit and part of the day."""
    source.require_every_file()  # a trial that lacks one would mislead
    CsvWriter().write(source.everyone.endpoints(windows, least_days, least_wear))
