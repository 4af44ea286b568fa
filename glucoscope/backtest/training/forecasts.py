"""The training examples for the networks that forecast the next two hours."""

from collections.abc import Iterator, Sequence

import numpy as np

from glucoscope.backtest.estimators.network import Examples, Schedule
from glucoscope.backtest.estimators.population import Encoding
from glucoscope.backtest.features import Features
from glucoscope.backtest.task import HORIZONS_MIN, SensorTask
from glucoscope.backtest.training.examples import Design, ExampleSet, compact
from glucoscope.backtest.training.training_parts import TrainingPart
from glucoscope.core.kinds import Kind

DESIGN = Design(
    members=4,
    hidden=(320, 96),
    schedule=Schedule(steps=6_000, batch=512, rate=3e-3, decay=0.3, dropout=0.4),
    input_dropout=0.08,
)

_WITH_ENTRIES_COUNTS = 1.5  # records with doses or meals are scarce
_VARIATION_COUNTS = {
    TrainingPart.as_sparse_sensor: 0.15,
    TrainingPart.as_new_users: 0.3,
    TrainingPart.as_more_regular: 0.2,
    TrainingPart.as_drifting: 0.07,
}


def forecast_examples(parts: Sequence[TrainingPart]) -> ExampleSet:
    encoding = Encoding(Features(parts[0].record).names, paced=True)
    return ExampleSet.of(
        DESIGN, encoding.feature_names, [batch for part in parts for batch in _weighted_examples(part, encoding)]
    )


def _weighted_examples(part: TrainingPart, encoding: Encoding) -> Iterator[tuple[Examples, float]]:
    weight = part.count**0.5  # long records count for more, but not in proportion
    if len(part.record.events(Kind.BOLUS, Kind.CARBS)):
        weight *= _WITH_ENTRIES_COUNTS
    yield _examples(part, encoding), weight
    for vary, counts in _VARIATION_COUNTS.items():
        variations = vary(part)
        for variation in variations:
            yield _examples(variation, encoding), weight * counts / len(variations)


def _examples(part: TrainingPart, encoding: Encoding) -> Examples:
    task = SensorTask(part.record, np.arange(part.count), HORIZONS_MIN)
    return compact(encoding.examples(Features(part.record), task, part.known))
