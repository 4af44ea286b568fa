"""The commands about forecasts."""

from pathlib import Path
from typing import Any

import click

from glucoscope.cli.commands.options import chooses_people, runs_on_cohorts


@click.command()
@runs_on_cohorts
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="NAME",
    help="A model, or a regressor's import path.  [default: all]",
)
@click.option(
    "--test-from",
    metavar="TIME",
    help="Where the test part starts.  [default: after two thirds of the readings]",
)
@click.option("--predictions", type=Path, metavar="FILE", help="Write every forecast to this CSV file.")
def backtest(models: tuple[str, ...], test_from: str | None, predictions: Path | None, **source: Any) -> None:
    """Score forecasts on data that they were not fitted to."""
    from glucoscope.cli import backtest, sources

    backtest.run(sources.Source(**source), models, test_from, predictions)


@click.command()
@chooses_people
@click.option("-o", "--output", type=Path, metavar="FILE.npz", default="population.npz", show_default=True)
@click.option(
    "--hold-out",
    multiple=True,
    type=Path,
    metavar="PATH",
    help="More people, whose last third and last 15 days are kept out for testing.",
)
@click.option("--quick", is_flag=True, help="A tenth of the training, to try a cohort out.")
def train(output: Path, hold_out: tuple[Path, ...], quick: bool, **source: Any) -> None:
    """Rebuild the population model from a cohort. Set GLUCOSCOPE_MODEL to the file to use it."""
    from glucoscope.cli import sources, train

    train.run(sources.Source(**source), hold_out, output, quick)


COMMANDS = (backtest, train)
