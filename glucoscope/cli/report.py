"""glucoscope report"""

from pathlib import Path
from typing import Any

import click

from glucoscope.cli.console import printable, warn
from glucoscope.cli.options import DATE, UNIT, between_dates, chooses_people
from glucoscope.cli.sources import Source


@click.command()
@chooses_people
@between_dates
@click.option("-o", "--output", type=Path, metavar="FILE.html", help="Needed unless there is --text.")
@click.option("--days", type=click.IntRange(1), default=14, show_default=True, help="How many, without --start.")
@click.option(
    "--target",
    type=click.Choice(["standard", "older", "pregnancy", "gestational", "no-diabetes"]),
    help="[default: the person's own]",
)
@click.option("--show-in", type=UNIT, help="[default: the file's unit]")
@click.option(
    "--with",
    "parts",
    type=click.Choice(["meals", "insulin", "days", "lows", "settings", "comparison"]),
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
def report(source: Source, output: Path | None, **keywords: Any) -> None:
    """Write the visit report, as one HTML file that works offline or as a note."""
    if output is None and not keywords["text"]:
        raise click.UsageError("Give -o FILE.html for the report, or --text for a note.")

    from glucoscope.api.keywords import report_period

    source.refuse_to_overwrite(output)
    source.require_every_file()  # a report that lacks one would mislead
    written = source.one.report(**keywords)
    if output is None:
        print(printable(written), end="")
        return
    output.write_text(written, encoding="utf-8")
    period = report_period(source.one.only_person, keywords["days"], keywords["start"], keywords["end"])
    warn(f"The report on {period} is in {output}.")
