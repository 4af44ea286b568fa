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
    "--model",
    "models",
    multiple=True,
    metavar="NAME",
    help="A model of ours, or the import path of a regressor or of your own model.  [default: all]",
)
@click.option(
    "--test-from", metavar="TIME", help="Where the test part starts.  [default: after two thirds of the readings]"
)
@click.option(
    "--split",
    type=click.Choice(["time", "people"]),
    default="time",
    show_default=True,
    help="Train on each person's own first days, or on the people of the other folds.",
)
@click.option(
    "--folds",
    metavar="N|each|FILE",
    help="How many folds, one person at a time, or a table of person and fold.  [default: 5]",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="For dealing people into folds.")
@click.option("--predictions", type=Path, metavar="FILE", help="Write every forecast to this .csv or .csv.gz file.")
@click.option(
    "--manifest", type=Path, metavar="FILE.json", help="Write what `reproduce` needs to give the same scores."
)
@click.option("--outside", type=Path, metavar="FILE", help="Also score the models in this table of predictions.")
@click.option("--pooled", is_flag=True, help="A row for each model and horizon, over everyone.")
@click.option("--differences", is_flag=True, help="A row for any two models and each horizon, paired by person.")
def backtest(
    source: Source,
    models: tuple[str, ...],
    test_from: str | None,
    split: str,
    folds: str | None,
    seed: int,
    predictions: Path | None,
    manifest: Path | None,
    outside: Path | None,
    pooled: bool,
    differences: bool,
) -> None:
    """Score forecasts on data that they were not fitted to."""
    import pandas as pd

    from glucoscope.api.across import fold_plan_of
    from glucoscope.api.forecasts import Forecasts, check_manifest_suffix, models_in, paired_scores, pooled_scores
    from glucoscope.api.keywords import moment
    from glucoscope.backtest.backtest import Backtest
    from glucoscope.backtest.tables import rounded_scores
    from glucoscope.backtest.trained_on import with_unknown
    from glucoscope.cohort.pooled import PooledScore, standings_in

    if pooled and differences:
        raise click.UsageError("Give --pooled or --differences, not both.")
    if manifest:
        check_manifest_suffix(manifest)
    for written in (predictions, manifest):
        source.refuse_to_overwrite(written, outside, Path(folds) if folds else None)
    people = source.everyone
    others = models_in(outside, source.answers, people) if outside else ()
    plan = fold_plan_of(people, split, folds, seed, prefix="--")
    forecasts = Forecasts.of(people, models, moment(test_from, "--test-from"), others, plan)

    def score(finished: Backtest) -> tuple[pd.DataFrame, list[PooledScore]]:
        return finished.scores(), standings_in(finished) if pooled or differences else []

    with ExitStack() as stack:
        output = predictions and CsvWriter(stack.enter_context(_opened(predictions)))

        def write(finished: Backtest) -> None:
            if output:
                output.write(finished.predictions())

        scored = forecasts.scored(score, write)
    if pooled or differences:
        summarise = pooled_scores if pooled else paired_scores
        print_table(with_unknown(summarise(standings for _, standings in scored).round(_RATIO_DECIMALS)))
    if scored:
        scores = pd.concat(table for table, _ in scored)
        if not (pooled or differences):
            print_table(with_unknown(rounded_scores(scores, _SCORE_DECIMALS)))
        if manifest:
            forecasts.write_manifest(manifest, scores)
    source.require_every_file()
