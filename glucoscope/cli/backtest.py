"""glucoscope backtest"""

import gzip
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

import click

from glucoscope.cli.console import CsvWriter, print_table
from glucoscope.cli.options import runs_on_cohorts
from glucoscope.cli.sources import Source

_SCORE_DECIMALS = 2
_RATIO_DECIMALS = 4
_PACKING_LEVEL = 4


def _opened(path: Path) -> TextIO:
    return gzip.open(path, "wt", _PACKING_LEVEL) if path.suffix.lower() == ".gz" else path.open("w")


@click.command()
@runs_on_cohorts
@click.option(
    "--model", "models", multiple=True, metavar="NAME", help="A model, or a regressor's import path.  [default: all]"
)
@click.option(
    "--test-from", metavar="TIME", help="Where the test part starts.  [default: after two thirds of the readings]"
)
@click.option("--predictions", type=Path, metavar="FILE", help="Write every forecast to this .csv or .csv.gz file.")
@click.option("--outside", type=Path, metavar="FILE", help="Also score the models in this table of predictions.")
@click.option("--pooled", is_flag=True, help="A row for each model and horizon, over everyone.")
def backtest(
    source: Source,
    models: tuple[str, ...],
    test_from: str | None,
    predictions: Path | None,
    outside: Path | None,
    pooled: bool,
) -> None:
    """Score forecasts on data that they were not fitted to."""
    import pandas as pd

    from glucoscope.api.forecasts import Forecasts, models_in, pooled_scores
    from glucoscope.api.keywords import moment
    from glucoscope.backtest.backtest import Backtest
    from glucoscope.backtest.tables import rounded_scores
    from glucoscope.cohort.pooled import standings_in

    source.refuse_to_overwrite(predictions, outside)
    people = source.everyone
    others = models_in(outside, source.answers, people) if outside else ()
    forecasts = Forecasts.of(people, models, moment(test_from, "--test-from"), others)
    with ExitStack() as stack:
        output = predictions and CsvWriter(stack.enter_context(_opened(predictions)))

        def write(finished: Backtest) -> None:
            if output:
                output.write(finished.predictions())

        if pooled:
            print_table(pooled_scores(forecasts.scored(standings_in, write)).round(_RATIO_DECIMALS))
        elif tables := forecasts.scored(Backtest.scores, write):
            print_table(rounded_scores(pd.concat(tables), _SCORE_DECIMALS))
    source.require_every_file()
