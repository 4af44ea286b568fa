"""The visit report's command."""

from pathlib import Path
from typing import Any

import click

from glucoscope.cli.commands.options import chooses_people


@click.command()
@chooses_people
@click.option("-o", "--output", type=Path, required=True, metavar="FILE.html")
@click.option("--days", type=click.IntRange(1), default=14, show_default=True, help="The last so many days of data.")
@click.option("--target", type=click.Choice(["standard", "older", "pregnancy"]), help="[default: the person's own]")
@click.option(
    "--show-in",
    type=click.Choice(["mg/dL", "mmol/L"], case_sensitive=False),
    help="[default: the file's unit]",
)
def report(output: Path, days: int, target: str | None, show_in: str | None, **source: Any) -> None:
    """Write the one-page visit report, as one HTML file that works offline."""
    from glucoscope.cli import report, sources

    report.run(sources.Source(**source), output, days, target or "", show_in or "")


COMMANDS = (report,)
