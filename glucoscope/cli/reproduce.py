"""glucoscope reproduce"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from glucoscope.cli.console import CsvWriter, warn, with_progress
from glucoscope.core.errors import Unavailable

if TYPE_CHECKING:
    from glucoscope.backtest.model import Model

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("manifest", type=_FILE)
@click.argument("paths", nargs=-1, type=Path, metavar="[PATH]...")
@click.option(
    "--model", "models", multiple=True, metavar="[NAME=]PATH", help="The import path of a backtest's own model."
)
@click.option("--outside", type=_FILE, metavar="FILE", help="A backtest's table of predictions.")
def reproduce(manifest: Path, paths: tuple[Path, ...], models: tuple[str, ...], outside: Path | None) -> None:
    """Print a comparison or a backtest again from its manifest, and check that the numbers are the same."""
    from glucoscope.api.opening import files_to_read
    from glucoscope.backtest.choosing import models_in_table
    from glucoscope.backtest.trained_on import with_unknown
    from glucoscope.cohort.reasons import BadManifest
    from glucoscope.jobs.runner import Runner
    from glucoscope.readers.answers import Answers
    from glucoscope.readers.files import read_file
    from glucoscope.storage import manifest as manifests
    from glucoscope.storage.backtest_manifest import is_of_a_backtest, reproduce_backtest
    from glucoscope.storage.workspace import open_in_place

    content = manifest.read_bytes()
    sources = (open_in_place(), files_to_read(paths), Runner(progress=with_progress))
    again: manifests.Reproduction
    if is_of_a_backtest(content):
        tables = models_in_table(read_file(outside, Answers())) if outside else []
        again = reproduce_backtest(content, *sources, [*map(_own_model, models), *tables])
        for name, version in again.other_versions.items():
            warn(f"The manifest was written with {name} {version}, which is not what is installed.")
    else:
        again = manifests.reproduce(content, *sources)
    CsvWriter().write(with_unknown(again.table))
    if not again.is_the_same:
        raise Unavailable(BadManifest.OTHER_NUMBERS, version=again.version)
    warn("The numbers are the same as in the manifest.")


def _own_model(option: str) -> "Model":
    from glucoscope.backtest.models.any_regressor import from_import_path

    name, _, path = option.rpartition("=")
    model = from_import_path(path)
    return replace(model, name=name or model.name)
