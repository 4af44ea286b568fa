"""glucoscope triage"""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import (
    DATE,
    chooses_a_cohort,
)
from glucoscope.cli.report import carbs_option, language_option, paper_option, require_ending
from glucoscope.cli.sources import Source
from glucoscope.core.limits import ENOUGH_DAYS


@click.command()
@chooses_a_cohort
@click.option("--as-of", type=DATE, metavar="DATE", help="The last day.  [default: the last on which anyone has data]")
@click.option("--days", type=click.IntRange(1), default=ENOUGH_DAYS, show_default=True)
@click.option("--latest", is_flag=True, help="Judge each person on their own latest days, and give the data's age.")
@click.option("--archived", is_flag=True, help="List those who are in the archive, in place of the others.")
@click.option("--roster", type=Path, metavar="FILE", help="A table with a column person, whose other columns to add.")
@click.option(
    "--reports", type=Path, metavar="FILE", help="Also write everyone's visit report: one .pdf, or a .zip of HTML."
)
@language_option
@carbs_option
@paper_option
def triage(
    source: Source,
    as_of: datetime | None,
    days: int,
    latest: bool,
    archived: bool,
    roster: Path | None,
    reports: Path | None,
    **of_reports: Any,
) -> None:
    """Print everyone with their group and its figures, the most urgent first."""
    source.refuse_to_overwrite(reports, roster)
    require_ending(reports, ".pdf", ".zip", hint="Give --reports FILE.pdf or FILE.zip.")
    CsvWriter().write(source.everyone.triage(as_of, days, roster, latest=latest, archived=archived))
    if reports:
        is_pdf = reports.suffix.lower() == ".pdf"
        content = source.everyone.reports(as_of, days, pdf=is_pdf, latest=latest, archived=archived, **of_reports)
        reports.write_bytes(content)
    source.require_every_file()
