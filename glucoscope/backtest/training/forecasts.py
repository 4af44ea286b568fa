"""The course for the networks that forecast the next two hours."""

from collections.abc import Iterator, Sequence

import numpy as np

from glucoscope.backtest.features import Features
from glucoscope.backtest.network import Examples, Schedule
from glucoscope.backtest.population import Encoding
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


def forecast_examples(lessons: Sequence[TrainingPart]) -> ExampleSet:
    coding = Encoding(Features(lessons[0].record).names, paced=True)
    return ExampleSet.of(DESIGN, coding.feature_names, [part for lesson in lessons for part in _parts(lesson, coding)])


def _parts(lesson: TrainingPart, coding: Encoding) -> Iterator[tuple[Examples, float]]:
    weight = lesson.count**0.5  # long records count for more, but not in proportion
    if len(lesson.record.events(Kind.BOLUS, Kind.CARBS)):
        weight *= _WITH_ENTRIES_COUNTS
    yield _examples(lesson, coding), weight
    for vary, counts in _VARIATION_COUNTS.items():
        variations = vary(lesson)
        for variation in variations:
            yield _examples(variation, coding), weight * counts / len(variations)


def _examples(lesson: TrainingPart, coding: Encoding) -> Examples:
    task = SensorTask(lesson.record, np.arange(lesson.count), HORIZONS_MIN)
    return compact(coding.examples(Features(lesson.record), task, lesson.known))
