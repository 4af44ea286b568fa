"""glucoscope distractions"""

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import chooses_people
from glucoscope.cli.sources import Source


@click.command()
@chooses_people
@click.option(
    "-k", type=click.FloatRange(0, min_open=True), default=2.0, show_default=True, help="How many SDs wide the band is."
)
@click.option(
    "--spread", type=click.Choice(["group", "everyone", "test"]), default="group", show_default=True, help="Whose SD."
)
@click.option("--robust", is_flag=True, help="Use the median and MAD of log times.")
def distractions(source: Source, k: float, spread: str, robust: bool) -> None:
    """Print each trial of a response-time study, and whether it is a distraction point."""
    CsvWriter().write(source.everyone.distractions(k, spread, robust))
    source.require_every_file()
