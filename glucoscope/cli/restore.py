"""glucoscope restore"""

from pathlib import Path

import click

from glucoscope.cli.backup import NOT_IN_A_BACKUP, passphrase
from glucoscope.cli.console import warn
from glucoscope.folders import home


@click.command()
@click.argument("file", type=Path)
def restore(file: Path) -> None:
    """Check the backup in FILE, and fill an empty home from it. GLUCOSCOPE_HOME chooses the home.

    The passphrase is asked for, or taken from GLUCOSCOPE_PASSWORD.
    """
    from glucoscope.storage.backup.restoring import check_source, restore_backup

    check_source(home(), file)
    people = restore_backup(home(), file, passphrase(ask_twice=False))
    warn(f"The backup is restored to {home()}. People: {people:,}.")
    warn(f"{NOT_IN_A_BACKUP} Connect any site that needs a token again.")
