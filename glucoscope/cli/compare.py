"""glucoscope compare"""

from pathlib import Path
from typing import Any

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import UNIT, WINDOWS_HELP, chooses_a_cohort, sufficiency
from glucoscope.cli.sources import Source


@click.command()
@chooses_a_cohort
@click.option("--windows", type=Path, metavar="FILE", required=True, help=WINDOWS_HELP)
@click.option(
    "--baseline", metavar="VISIT", help="The visit to adjust for. Without it, groups are compared as they are."
)
@click.option("--follow-up", metavar="VISIT", required=True, help="The visit at which the arms are compared.")
@click.option("--reference", metavar="ARM", required=True, help="The arm that the others are set against.")
@click.option("--covariates", metavar="NAME,NAME", help='The columns to adjust for, or "" for none.  [default: all]')
@click.option(
    "--analysis",
    type=click.Choice(["main", "without-exclusions", "without-wear-rule"]),
    default="main",
    show_default=True,
)
@sufficiency
@click.option(
    "-o",
    "--output",
    "outputs",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Also write a workbook (.xlsx), a page for a paper (.html) or the manifest (.json). May be repeated.",
)
@click.option("--show-in", type=UNIT, default="mg/dL", help="The page's unit.")
def compare(
    source: Source, windows: Path, covariates: str | None, outputs: tuple[Path, ...], show_in: str, **plan: Any
) -> None:
    """Print each endpoint's adjusted difference between a trial's arms."""
    from glucoscope.api.compared import check_suffix

    for output in outputs:
        check_suffix(output)
        source.refuse_to_overwrite(output, windows)
    source.require_every_file()
    names = None if covariates is None else [name for name in covariates.split(",") if name]
    compared = source.everyone.compare(windows, covariates=names, **plan)
    CsvWriter().write(compared.table())
    for output in outputs:
        compared.save(output, show_in)
