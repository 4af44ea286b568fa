"""glucoscope share"""

from pathlib import Path

import click

from glucoscope.cli.console import warn
from glucoscope.cli.options import chooses_people, whole_library
from glucoscope.cli.sources import Source


@click.command()
@chooses_people
@whole_library
@click.option("-o", "--output", type=Path, required=True, metavar="FOLDER", help="A new or empty folder, to share.")
@click.option("--key", type=Path, required=True, metavar="FILE", help="A new CSV file outside that folder, to keep.")
def share(source: Source, output: Path, key: Path) -> None:
    """Write pseudonymised plain tables: random ids, dates moved by whole weeks, and no notes or names."""
    from glucoscope.api.sharing import check_places
    from glucoscope.readers.tables.archives import REMOVED_NAME

    check_places(output, key)
    source.require_every_file()  # a set that lacks one would mislead
    source.everyone.share(output, key)
    warn(f"The set in {output} is pseudonymised, not anonymous: see {REMOVED_NAME} there. Keep {key} to yourself.")
