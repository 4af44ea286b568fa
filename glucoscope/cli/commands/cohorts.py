"""The commands for a clinic and for a trial."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from glucoscope.cli.commands.options import DATE, runs_on_cohorts, together
from glucoscope.core.limits import ENOUGH_DAYS, ENOUGH_WEAR

_chooses_a_cohort = together(
    runs_on_cohorts,
    click.option("--library", "whole_library", is_flag=True, help="Everyone in the library, in place of a PATH."),
)
_sufficiency = together(
    click.option(
        "--least-days",
        type=click.IntRange(1),
        default=ENOUGH_DAYS,
        show_default=True,
        help="The shortest window that suffices.",
    ),
    click.option(
        "--least-wear",
        type=click.FloatRange(0, 100),
        default=ENOUGH_WEAR,
        show_default=True,
        help="The least percentage of wear that suffices.",
    ),
)
_WINDOWS_HELP = "A table of person, visit, start and end, with any arm and covariates."


@click.command()
@_chooses_a_cohort
@click.option("--as-of", type=DATE, metavar="DATE", help="The last day.  [default: the last on which anyone has data]")
@click.option("--days", type=click.IntRange(1), default=ENOUGH_DAYS, show_default=True)
@click.option("--roster", type=Path, metavar="FILE", help="A table with a column person, whose other columns to add.")
@click.option("--reports", type=Path, metavar="FILE.zip", help="Also write everyone's visit report.")
def triage(as_of: datetime | None, days: int, roster: Path | None, reports: Path | None, **source: Any) -> None:
    """Print everyone with their group and its figures, the most urgent first."""
    from glucoscope.cli import cohorts

    cohorts.triage(cohorts.CohortSource(**source), as_of, days, roster, reports)


@click.command()
@_chooses_a_cohort
@click.option("--windows", type=Path, metavar="FILE", help=f"{_WINDOWS_HELP}  [default: each whole record]")
@_sufficiency
def endpoints(windows: Path | None, least_days: int, least_wear: float, **source: Any) -> None:
    """Print every metric for each person, visit and part of the day."""
    from glucoscope.cli import cohorts

    cohorts.endpoints(cohorts.CohortSource(**source), windows, least_days, least_wear)


@click.command()
@_chooses_a_cohort
@click.option("--windows", type=Path, metavar="FILE", required=True, help=_WINDOWS_HELP)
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
@_sufficiency
@click.option(
    "-o",
    "--output",
    "outputs",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Also write a workbook (.xlsx), a page for a paper (.html) or the manifest (.json). May be repeated.",
)
@click.option(
    "--show-in", type=click.Choice(["mg/dL", "mmol/L"], case_sensitive=False), default="mg/dL", help="The page's unit."
)
def compare(
    windows: Path,
    baseline: str | None,
    follow_up: str,
    reference: str,
    covariates: str | None,
    analysis: str,
    least_days: int,
    least_wear: float,
    outputs: tuple[Path, ...],
    show_in: str,
    **source: Any,
) -> None:
    """Print each endpoint's adjusted difference between a trial's arms."""
    from glucoscope.cli import cohorts

    plan = {
        "baseline": baseline,
        "follow_up": follow_up,
        "reference": reference,
        "covariates": None if covariates is None else list(filter(None, covariates.split(","))),
        "analysis": analysis,
        "least_days": least_days,
        "least_wear": least_wear,
    }
    cohorts.compare(cohorts.CohortSource(**source), windows, plan, outputs, show_in)


@click.command()
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("paths", nargs=-1, type=Path, metavar="[PATH]...")
def reproduce(manifest: Path, paths: tuple[Path, ...]) -> None:
    """Print a comparison again from its manifest, and check that the numbers are the same."""
    from glucoscope.cli import cohorts

    cohorts.reproduce_comparison(manifest, paths)


COMMANDS = (triage, endpoints, compare, reproduce)
