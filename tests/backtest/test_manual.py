"""The manual's numbers are the code's."""

from pathlib import Path

import pytest

from glucoscope.backtest import look_ahead, nights, outside, split
from glucoscope.backtest.calibration import bands, chances
from glucoscope.backtest.estimators import regression, smoothing
from glucoscope.backtest.models import prophet_curve, window_trees
from glucoscope.backtest.registry import REGISTRY
from glucoscope.backtest.scoring import too_good
from glucoscope.backtest.task import HORIZONS_MIN
from glucoscope.presentation.messages.review.notation import listed
from glucoscope.presentation.messages.words import clock
from glucoscope.readers.formats.loop_forecasts import KEPT_HORIZONS_MIN

MANUAL = " ".join((Path(__file__).parents[2] / "docs/models.md").read_text().split())


@pytest.mark.parametrize(
    "words",
    [
        *(f"**`{model.name}`**" for model in REGISTRY),
        f"forecast {listed(list(map(str, HORIZONS_MIN)))} minutes ahead",
        f"latest {split.MOST_TRAINING:,} readings",
        f"at least {split.FEWEST_READINGS} readings",
        f"last {smoothing.LAGS} five-minute log readings",
        f"{window_trees.TREES} XGBoost trees of depth {window_trees.DEPTH} on the last {regression.WINDOW} readings",
        f"after the first {regression.REFITTED_EVERY_TIME} at every {regression.THEN_REFITTED_EVERY}th",
        f"needs {prophet_curve.FEWEST_DAYS} days",
        f"From {prophet_curve.FEWEST_DAYS_FOR_WEEKS} days on",
        f"last {bands.WINDOW_DAYS} days of its scaled errors",
        f"last {chances.WINDOW_DAYS} days for this person",
        f"At {clock(nights.BEDTIME_MIN)}, the chance",
        f"mg/dL by {clock(nights.BEDTIME_MIN + nights.NIGHT_MIN)}",
        f"{nights.COVERED_SHARE:.0%} of its readings",
        f"less than {outside.LATEST_AFTER_READING_MIN} minutes old",
        f"up to {1 + 3 * look_ahead.STRETCHES} origins",
        f"more than {look_ahead.TOLERANCE} mg/dL",
        f"under {too_good.MARGIN} of the best",
        " | ".join(map(str, sorted(too_good.BEST_HONEST_RATIOS))),
        " | ".join(f"{ratio:.2f}" for ratio in sorted(too_good.BEST_HONEST_RATIOS.values())),
        f"kept at {listed(list(map(str, KEPT_HORIZONS_MIN)))} minutes",
    ],
)
def test_the_manual_says(words):
    assert words in MANUAL
