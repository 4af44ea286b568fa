"""glucoscope summary"""

import json
from datetime import datetime

import click

from glucoscope.cli.console import printable
from glucoscope.cli.options import (
    between_dates,
    runs_on_cohorts,
)
from glucoscope.cli.sources import Source

_MAIN_KEYS = ["person", "days", "wear", "mean", "cv", "gmi", "below_54", "below_70", "in_70_180", "above_180", "gri"]
_MOST_SIDE_BY_SIDE = 5
_JSON_DECIMALS = 4
_MISSING = "–"
_UNITS = "Glucose is in mg/dL. Shares are percent of time, or of readings for fingersticks."


@click.command()
@runs_on_cohorts
@between_dates
@click.option(
    "--part", type=click.Choice(["all", "day", "night"]), default="all", show_default=True, help="Of each day."
)
@click.option("--json", "as_json", is_flag=True, help="A JSON list, with one object a person.")
def summary(source: Source, start: datetime | None, end: datetime | None, part: str, as_json: bool) -> None:
    """Print each person's clinical metrics, by default of their whole record."""
    rows = source.everyone.summary_rows(start, end, part)
    print(json.dumps([_rounded(row) for row in rows], indent=2) if as_json else _readable(rows, part))
    source.require_every_file()


def _rounded(row: dict[str, object]) -> dict[str, object]:
    return {key: round(value, _JSON_DECIMALS) if isinstance(value, float) else value for key, value in row.items()}


def _readable(rows: list[dict[str, object]], part: str) -> str:
    """A few people go side by side with every figure; a cohort gets a row each, with the main ones."""
    import pandas as pd

    from glucoscope.presentation.messages.cohort.trial import hours_of

    table = pd.DataFrame(rows, dtype=object).drop(columns="withheld", errors="ignore").fillna(_MISSING).map(_cell)
    if 0 < len(rows) <= _MOST_SIDE_BY_SIDE:
        text = table.set_index("person").rename_axis(None).T.to_string()
    else:
        text = table.reindex(columns=_MAIN_KEYS, fill_value=_MISSING).to_string(index=False)
    hours = "" if part == "all" else f"{hours_of(part)}. "
    return printable(f"{text}\n{hours}{_UNITS}")


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.1f}"
    return str(value)
