"""glucoscope backtest"""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from glucoscope.cli.console import CsvWriter, print_table
from glucoscope.cli.sources import Source
from glucoscope.public.keywords import moment

_SCORE_DECIMALS = 2


def run(source: Source, models: Sequence[str], test_from: str | None, predictions_path: Path | None) -> None:
    source.refuse_to_overwrite(predictions_path)
    forecasts = source.everyone.backtest(models, moment(test_from, "--test-from"))
    if predictions_path:
        with predictions_path.open("w") as file:
            output = CsvWriter(file)
            tables = forecasts.scores_while(lambda backtest: output.write(backtest.predictions()))
    else:
        tables = forecasts.scores_while(lambda backtest: None)
    if tables:
        print_table(pd.concat(tables).round(_SCORE_DECIMALS))
    source.finish()
