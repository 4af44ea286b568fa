"""glucoscope log"""

from datetime import datetime

import click

from glucoscope.cli.console import CsvWriter, warn
from glucoscope.cli.options import DATE
from glucoscope.core.errors import GlucoscopeError
from glucoscope.folders import home
from glucoscope.storage.clinic.access_log import AccessLog, Action, LogFilter, between


@click.command()
@click.option("--user", default="", metavar="NAME", help="Only this account's rows.")
@click.option("--action", "actions", multiple=True, type=click.Choice([action.value for action in Action]))
@click.option(
    "--person", default="", metavar="NAME", help="Only the rows about them. An id finds a deleted person too."
)
@click.option("--start", type=DATE, metavar="DATE", help="The first day, on this computer's clock.")
@click.option("--end", type=DATE, metavar="DATE", help="The last day.")
def log(user: str, actions: tuple[str, ...], person: str, start: datetime | None, end: datetime | None) -> None:
    """Print a clinic's access log, the oldest row first. Times are in UTC, and people are ids."""
    access_log = AccessLog(home())
    if not access_log.is_kept:
        warn("Only a clinic has an access log. It starts with the first account.")
    people = access_log.ids_of(_id_of(access_log, person)) if person else []
    table = access_log.table(LogFilter(user, actions, people, *between(start, end)))
    access_log.add(Action.EXPORT, detail="log")
    CsvWriter().write(table)


def _id_of(access_log: AccessLog, name_or_id: str) -> str:
    from glucoscope.storage.library import Library

    if access_log.count(LogFilter(people=[name_or_id])):
        return name_or_id
    person = Library(access_log.home / "library").named(name_or_id)
    if person is None:
        raise GlucoscopeError(f"Nobody in the library is called “{name_or_id}”.")
    return person.id
