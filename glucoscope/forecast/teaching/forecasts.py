"""The course for the networks that forecast the next two hours."""

from collections.abc import Iterator, Sequence

import numpy as np

from glucoscope.forecast.features import Features
from glucoscope.forecast.network import Examples, Schedule
from glucoscope.forecast.population import Coding
from glucoscope.forecast.task import HORIZONS_MIN, SensorTask
from glucoscope.forecast.teaching.course import Course, Design, compact
from glucoscope.forecast.teaching.lessons import Lesson
from glucoscope.model.kinds import Kind

DESIGN = Design(
    members=4,
    hidden=(320, 96),
    schedule=Schedule(steps=6_000, batch=512, rate=3e-3, decay=0.3, dropout=0.4),
    input_dropout=0.08,
)

_WITH_ENTRIES_COUNTS = 1.5  # records with doses or meals are scarce
_VARIATION_COUNTS = {
    Lesson.as_sparse_sensor: 0.15,
    Lesson.as_new_users: 0.3,
    Lesson.as_more_regular: 0.2,
    Lesson.as_drifting: 0.07,
}


def forecast_course(lessons: Sequence[Lesson]) -> Course:
    coding = Coding(Features(lessons[0].record).names, paced=True)
    return Course.of(DESIGN, coding.feature_names, [part for lesson in lessons for part in _parts(lesson, coding)])


def _parts(lesson: Lesson, coding: Coding) -> Iterator[tuple[Examples, float]]:
    weight = lesson.count**0.5  # long records count for more, but not in proportion
    if len(lesson.record.events(Kind.BOLUS, Kind.CARBS)):
        weight *= _WITH_ENTRIES_COUNTS
    yield _examples(lesson, coding), weight
    for vary, counts in _VARIATION_COUNTS.items():
        variations = vary(lesson)
        for variation in variations:
            yield _examples(variation, coding), weight * counts / len(variations)


def _examples(lesson: Lesson, coding: Coding) -> Examples:
    task = SensorTask(lesson.record, np.arange(lesson.count), HORIZONS_MIN)
    return compact(coding.examples(Features(lesson.record), task, lesson.known))
