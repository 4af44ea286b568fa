"""The visit report's command."""

from pathlib import Path
from typing import Any

import click

from glucoscope.cli.commands.options import DATE, between_dates, chooses_people

_CHOICES = ("days", "target", "show_in", "start", "end", "parts", "name", "questions", "compare_with", "text")


@click.command()
@chooses_people
@between_dates
@click.option("-o", "--output", type=Path, metavar="FILE.html", help="Needed unless there is --text.")
@click.option("--days", type=click.IntRange(1), default=14, show_default=True, help="How many, without --start.")
@click.option("--target", type=click.Choice(["standard", "older", "pregnancy"]), help="[default: the person's own]")
@click.option(
    "--show-in",
    type=click.Choice(["mg/dL", "mmol/L"], case_sensitive=False),
    help="[default: the file's unit]",
)
@click.option(
    "--with",
    "parts",
    type=click.Choice(["insulin", "days", "lows", "settings", "comparison"]),
    multiple=True,
    help="A further part. Give it once for each.",
)
@click.option(
    "--compare-with",
    type=DATE,
    nargs=2,
    metavar="FIRST LAST",
    help="Add the comparison, with these dates in place of the period before.",
)
@click.option("--name", default="", help="The name on the report.")
@click.option("--question", "questions", multiple=True, help="A question to take along. Give it once for each.")
@click.option("--text", is_flag=True, help="A note for the health record, on standard output unless there is -o.")
def report(output: Path | None, **options: Any) -> None:
    """Write the visit report, as one HTML file that works offline or as a note."""
    choices = {name: options.pop(name) for name in _CHOICES}
    if output is None and not choices["text"]:
        raise click.UsageError("Give -o FILE.html for the report, or --text for a note.")

    from glucoscope.cli import report, sources

    report.run(sources.Source(**options), output, choices)


COMMANDS = (report,)
