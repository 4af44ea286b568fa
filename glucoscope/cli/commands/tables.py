"""The commands that print one table."""

from datetime import datetime
from typing import Any

import click

from glucoscope.cli.commands.options import between_dates, chooses_people, runs_on_cohorts


@click.command()
@chooses_people
def convert(**source: Any) -> None:
    """Print the plain table: person, time, kind, value, unit."""
    from glucoscope.cli import sources, tables

    tables.convert(sources.Source(**source))


@click.command()
@runs_on_cohorts
@between_dates
@click.option(
    "--part",
    type=click.Choice(["all", "day", "night"]),
    default="all",
    show_default=True,
    help="Of each day.",
)
@click.option("--json", "as_json", is_flag=True, help="A JSON list, with one object a person.")
def summary(start: datetime | None, end: datetime | None, part: str, as_json: bool, **source: Any) -> None:
    """Print each person's clinical metrics, by default of their whole record."""
    from glucoscope.cli import sources, summary

    summary.run(sources.Source(**source), start, end, part, as_json)


@click.command()
@chooses_people
@click.option("--series", type=click.Choice(["levels", "logs", "changes"]), default="levels", show_default=True)
def autocorrelation(series: str, **source: Any) -> None:
    """Print lag_min, r and pairs for one person."""
    from glucoscope.cli import sources, tables

    tables.autocorrelation(sources.Source(**source), series)


@click.command()
@runs_on_cohorts
@click.option("--unsteady", type=float, metavar="PERCENT", help="The most readings to flag as unsteady.  [default: 1]")
def flags(unsteady: float | None, **source: Any) -> None:
    """Print each flagged reading with its reason."""
    from glucoscope.cli import sources, tables

    tables.flags(sources.Source(**source), unsteady)


@click.command()
@chooses_people
@click.option(
    "-k",
    type=click.FloatRange(0, min_open=True),
    default=2.0,
    show_default=True,
    help="How many SDs wide the band is.",
)
@click.option(
    "--spread",
    type=click.Choice(["group", "everyone", "test"]),
    default="group",
    show_default=True,
    help="Whose SD.",
)
@click.option("--robust", is_flag=True, help="Use the median and MAD of log times.")
def distractions(k: float, spread: str, robust: bool, **source: Any) -> None:
    """Print each trial of a response-time study, and whether it is a distraction point."""
    from glucoscope.cli import sources, tables

    tables.distractions(sources.Source(**source), k, spread, robust)


COMMANDS = (convert, summary, autocorrelation, flags, distractions)
