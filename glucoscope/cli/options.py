"""The options that commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from glucoscope.cli.sources import Source
from glucoscope.core.limits import ENOUGH_DAYS, ENOUGH_WEAR

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

DATE = click.DateTime(["%Y-%m-%d"])
UNIT = click.Choice(["mg/dL", "mmol/L"], case_sensitive=False)
WINDOWS_HELP = "A table of person, visit, start and end, with any arm and covariates."


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _passing_a_source(command: Command) -> Command:
    """The options that say whom to read, and how, reach the command as its first argument."""

    @wraps(command)
    def run(**options: Any) -> None:
        given = {field.name: options.pop(field.name) for field in fields(Source) if field.name in options}
        command(Source(**given), **options)

    return run


reads_files = together(
    _passing_a_source,
    click.argument("paths", nargs=-1, type=Path, metavar="[PATH]..."),
    click.option(
        "--day-first", "date_order", flag_value="day-first", help="Read 03/04 as 3 April, where a file does not say."
    ),
    click.option(
        "--month-first",
        "date_order",
        flag_value="month-first",
        help="Read 03/04 as 4 March, where a file does not say.",
    ),
    click.option(
        "--timezone",
        metavar="ZONE",
        help="Where the person lives, for files in UTC: a country, a large city, or a zone such as Europe/London.",
    ),
    click.option("--unit", help="mg/dL or mmol/L (s or ms for response times), where a file does not say."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=NAME",
        help="Which column has a role, such as time, glucose or response, where a table does not say.",
    ),
    click.option(
        "--row-type",
        "row_types",
        multiple=True,
        metavar="VALUE=MEANING",
        help="What a value of a table's type column means, such as BG=meter.",
    ),
)
chooses_people = together(
    reads_files,
    click.option(
        "--person", "names", multiple=True, metavar="NAME", help="Someone from the library, in place of a PATH."
    ),
    click.option("--stream", default="", metavar="NAME", help="The sensor to use where two overlap."),
    click.option(
        "--ignore-exclusions", is_flag=True, help="Use the readings that were excluded on the Outliers page too."
    ),
)
runs_on_cohorts = together(
    chooses_people,
    click.option("--jobs", type=click.IntRange(1), help="How many processes to use.  [default: all cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, which is then sent the data."),
)
between_dates = together(
    click.option("--start", type=DATE, metavar="DATE", help="The first day, as YYYY-MM-DD."),
    click.option("--end", type=DATE, metavar="DATE", help="The last day, as YYYY-MM-DD."),
)
whole_library = click.option(
    "--library", "whole_library", is_flag=True, help="Everyone in the library, in place of a PATH."
)
chooses_a_cohort = together(runs_on_cohorts, whole_library)
sufficiency = together(
    click.option(
        "--least-days",
        type=click.IntRange(1),
        default=ENOUGH_DAYS,
        show_default=True,
        help="The shortest window that suffices.",
    ),
    click.option(
        "--least-wear",
        type=click.FloatRange(0, 100),
        default=ENOUGH_WEAR,
        show_default=True,
        help="The least percentage of wear that suffices.",
    ),
)
