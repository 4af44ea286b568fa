"""glucoscope roster"""

import sys
from pathlib import Path

import click

from glucoscope.cli.console import warn
from glucoscope.core.errors import GlucoscopeError


@click.command()
@click.argument("file", type=Path)
@click.option("--day-first", "order", flag_value="day-first", help="Read a birth date 03/04/1980 as 3 April.")
@click.option("--month-first", "order", flag_value="month-first", help="Read a birth date 03/04/1980 as 4 March.")
@click.option(
    "--match-names", is_flag=True, help="Give a new record number to the one person of that name who has none."
)
@click.option("--dry-run", is_flag=True, help="Only say what would be done.")
@click.option("--yes", is_flag=True, help="Do it without asking.")
def roster(file: Path, order: str | None, match_names: bool, dry_run: bool, yes: bool) -> None:
    """Add patients to the library and update their details, by record number. It first says what it will do."""
    from glucoscope.api.keywords import sheet
    from glucoscope.cohort.patient_columns import DateOrder
    from glucoscope.presentation.messages.cohort import roster as words
    from glucoscope.presentation.messages.cohort.sheets import skipped_line
    from glucoscope.storage.patients.roster import PendingRoster
    from glucoscope.storage.workspace import LIBRARY, open_in_place

    pending = PendingRoster.of(open_in_place(), LIBRARY, sheet(file), DateOrder(order) if order else None, match_names)
    plan = pending.plan
    for skipped in plan.skipped:
        warn(skipped_line(skipped))
    for row in [*plan.changed, *plan.created]:
        click.echo(f"{words.who(row)}: {words.what(row)}")
    click.echo(words.summary(plan))
    if plan.namesakes:
        warn(f"{words.namesakes(plan)} --match-names makes them one.")
    if dry_run or not (plan.created or plan.changed):
        return
    if not yes and not (sys.stdin.isatty() and click.confirm("Go on?", err=True)):
        raise GlucoscopeError("Nothing was changed. Add --yes to do this.")
    pending.store()
    click.echo("Saved.")
