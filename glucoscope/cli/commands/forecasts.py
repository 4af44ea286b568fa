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
@click.option("--outside", type=Path, metavar="FILE", help="Also score the models in this table of predictions.")
@click.option("--pooled", is_flag=True, help="A row for each model and horizon, over everyone.")
def backtest(
    models: tuple[str, ...],
    test_from: str | None,
    predictions: Path | None,
    outside: Path | None,
    pooled: bool,
    **source: Any,
) -> None:
    """Score forecasts on data that they were not fitted to."""
    from glucoscope.cli import backtest, sources

    backtest.run(sources.Source(**source), backtest.Options(models, test_from, predictions, outside, pooled))


@click.command()
@runs_on_cohorts
def nights(**source: Any) -> None:
    """Print each night's chance at bedtime of a low before morning, and whether there was one."""
    from glucoscope.cli import backtest, sources

    backtest.nights(sources.Source(**source))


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
@click.option(
    "--hold-out-third",
    multiple=True,
    type=Path,
    metavar="PATH",
    help="The same for short records: only the last third is kept out.",
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Networks trained at once.  [default: one a core]")
@click.option("--quick", is_flag=True, help="A tenth of the training, to try a cohort out.")
def train(
    output: Path, hold_out: tuple[Path, ...], hold_out_third: tuple[Path, ...], quick: bool, **source: Any
) -> None:
    """Rebuild the population model from a cohort. Set GLUCOSCOPE_MODEL to the file to use it."""
    from glucoscope.cli import sources, train

    train.run(sources.Source(**source), hold_out, hold_out_third, output, quick)


COMMANDS = (backtest, nights, train)
