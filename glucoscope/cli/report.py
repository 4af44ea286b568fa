"""glucoscope report"""

from pathlib import Path
from typing import Any

import click

from glucoscope.cli.console import printable, warn
from glucoscope.cli.options import DATE, UNIT, between_dates, chooses_people
from glucoscope.cli.sources import Source

_KNOWN_ENDINGS = {".csv", ".doc", ".docx", ".html", ".odt", ".pdf", ".png", ".rtf", ".txt", ".xlsx", ".zip"}

days_option = click.option(
    "--days", type=click.IntRange(1), default=14, show_default=True, help="How many, without --start."
)
paper_option = click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default=None,
    help="Of a PDF.  [default: the usual one in the locale's country]",
)
language_option = click.option(
    "--language", default="en", show_default=True, metavar="CODE", help="Of the report, such as de, es, fr or fr-CA."
)
carbs_option = click.option(
    "--carbs-in",
    type=click.Choice(["g", "KE", "BE"], case_sensitive=False),
    default="g",
    show_default=True,
    help="In the report. A KE is 10 g, and a BE is 12 g.",
)


def require_ending(output: Path | None, *endings: str, hint: str) -> None:
    """Refuses a name such as visit.docx, which promises another kind of file."""
    if output and output.suffix.lower() in _KNOWN_ENDINGS.difference(endings):
        raise click.UsageError(hint)


@click.command()
@chooses_people
@between_dates
@click.option("-o", "--output", type=Path, metavar="FILE", help="A .pdf or an .html. Needed unless there is --text.")
@days_option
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
@language_option
@carbs_option
@paper_option
def report(source: Source, output: Path | None, paper: str | None, **keywords: Any) -> None:
    """Write the visit report, as a PDF, as one HTML file that works offline, or as a note."""
    if output is None and not keywords["text"]:
        raise click.UsageError("Give -o FILE.pdf or -o FILE.html for the report, or --text for a note.")
    source.refuse_to_overwrite(output)
    if keywords["text"]:
        require_ending(output, ".txt", hint="A note is plain text. Give -o FILE.txt.")
    else:
        require_ending(output, ".pdf", ".html", hint="Give -o FILE.pdf or -o FILE.html.")

    from glucoscope.api.keywords import report_period

    source.require_every_file()  # a report that lacks one would mislead
    if output is None:
        print(printable(source.one.report(**keywords)), end="")
        return
    if output.suffix.lower() == ".pdf":
        output.write_bytes(source.one.pdf(paper=paper, **keywords))
    else:
        output.write_text(source.one.report(**keywords), encoding="utf-8")
    period = report_period(source.one.only_person, keywords["days"], keywords["start"], keywords["end"])
    warn(f"The report on {period} is in {output}.")
