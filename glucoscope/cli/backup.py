"""glucoscope backup"""

import os
from pathlib import Path

import click

from glucoscope.cli.console import warn
from glucoscope.folders import home

NOT_IN_A_BACKUP = "A backup holds no caches, sign-in sessions or site tokens."


@click.command()
@click.argument("file", type=Path)
def backup(file: Path) -> None:
    """Write the library, and a clinic's accounts, log and Inbox, to one encrypted FILE. The server may be running.

    The passphrase is asked for, or taken from GLUCOSCOPE_PASSWORD. Without it, nobody can open the backup.
    Caches, sign-in sessions and Nightscout tokens are left out.
    """
    from glucoscope.storage.backup.making import check_target, make_backup

    check_target(home(), file)
    made = make_backup(home(), file, passphrase(ask_twice=True))
    clinic = ", with the clinic's accounts, log and Inbox" if made.has_clinic else ""
    warn(f"The library is in {file}{clinic}. People: {made.people:,}.")
    warn(f"{NOT_IN_A_BACKUP} Keep the passphrase safe: nothing else opens it.")
    if made.damaged_files:
        raise click.ClickException(
            f"Stored files that were already damaged or missing: {made.damaged_files:,}. "
            "Everything else is in this backup. Import those files again."
        )


def passphrase(ask_twice: bool) -> str:
    given = os.environ.get("GLUCOSCOPE_PASSWORD")
    return given or click.prompt("Passphrase", hide_input=True, confirmation_prompt=ask_twice, err=True)
