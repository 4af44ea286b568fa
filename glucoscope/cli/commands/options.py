"""The options that commands share. Their values go to a Source."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

DATE = click.DateTime(["%Y-%m-%d"])


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


reads_files = together(
    click.argument("paths", nargs=-1, type=Path, metavar="[PATH]..."),
    click.option(
        "--day-first",
        "date_order",
        flag_value="day-first",
        help="Read 03/04 as 3 April, where a file does not say.",
    ),
    click.option(
        "--month-first",
        "date_order",
        flag_value="month-first",
        help="Read 03/04 as 4 March, where a file does not say.",
    ),
    click.option("--timezone", metavar="ZONE", help="Where the person lives, for files in UTC: Europe/London, say."),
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
        "--person",
        "names",
        multiple=True,
        metavar="NAME",
        help="Someone from the library, in place of a PATH.",
    ),
    click.option("--stream", default="", metavar="NAME", help="The sensor to use where two overlap."),
    click.option(
        "--ignore-exclusions",
        is_flag=True,
        help="Use the readings that were excluded on the Outliers page too.",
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
