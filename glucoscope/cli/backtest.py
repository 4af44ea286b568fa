"""glucoscope backtest, and glucoscope nights"""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd

from glucoscope.api.forecasts import Forecasts
from glucoscope.api.keywords import moment
from glucoscope.backtest.backtest import Backtest
from glucoscope.cli.console import CsvWriter, print_table
from glucoscope.cli.sources import Source
from glucoscope.cohort.pooled import pooled, standing_table, standings_in

_SCORE_DECIMALS = 2
_RATIO_DECIMALS = 4


@dataclass(frozen=True)
class Options:
    models: Sequence[str]
    test_from: str | None
    predictions: Path | None
    outside: Path | None
    pooled: bool


def run(source: Source, options: Options) -> None:
    source.refuse_to_overwrite(options.predictions, *filter(None, [options.outside]))
    people = source.everyone
    outside = people.models_in(options.outside, source.answers) if options.outside else ()
    forecasts = Forecasts.of(people, options.models, moment(options.test_from, "--test-from"), outside)
    with ExitStack() as stack:
        output = options.predictions and CsvWriter(stack.enter_context(options.predictions.open("w")))

        def write(backtest: Backtest) -> None:
            if output:
                output.write(backtest.predictions())

        if options.pooled:
            standings = chain.from_iterable(forecasts.scored(standings_in, write))
            print_table(pooled(standing_table(standings)).round(_RATIO_DECIMALS))
        elif tables := forecasts.scored(Backtest.scores, write):
            print_table(pd.concat(tables).round(_SCORE_DECIMALS))
    source.finish()


def nights(source: Source) -> None:
    CsvWriter().write(source.everyone.nights())
    source.finish()
