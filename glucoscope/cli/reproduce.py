"""glucoscope reproduce"""

from pathlib import Path

import click

from glucoscope.cli.console import CsvWriter, warn, with_progress
from glucoscope.core.errors import Unavailable


@click.command()
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("paths", nargs=-1, type=Path, metavar="[PATH]...")
def reproduce(manifest: Path, paths: tuple[Path, ...]) -> None:
    """Print a comparison again from its manifest, and check that the numbers are the same."""
    from glucoscope.api.opening import files_to_read
    from glucoscope.cohort.reasons import BadManifest
    from glucoscope.jobs.runner import Runner
    from glucoscope.storage import manifest as manifests
    from glucoscope.storage.workspace import open_in_place

    runner = Runner(progress=with_progress)
    again = manifests.reproduce(manifest.read_bytes(), open_in_place(), files_to_read(paths), runner)
    CsvWriter().write(again.table)
    if not again.is_the_same:
        raise Unavailable(BadManifest.OTHER_NUMBERS, version=again.version)
    warn("The numbers are the same as in the manifest.")
