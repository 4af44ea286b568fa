"""Training the population model: several networks, each from its own seed, on many people's records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from glucoscope.forecast import network
from glucoscope.forecast.features import Features
from glucoscope.forecast.network import Examples, Schedule, Weights
from glucoscope.forecast.population import Coding, Population
from glucoscope.forecast.reasons import Reason
from glucoscope.forecast.task import HORIZONS_MIN, SensorTask
from glucoscope.model.arrays import DAY_MIN, Array
from glucoscope.model.errors import Unavailable
from glucoscope.model.kinds import Kind
from glucoscope.model.record import Record

MEMBERS = 8
FEWEST_READINGS = 200
HELD_OUT_DAYS = 15

_SCHEDULE = Schedule(steps=8_000, batch=512, rate=3e-3, decay=0.25, dropout=0.25)
_QUICK_SCHEDULE = replace(_SCHEDULE, steps=_SCHEDULE.steps // 10)
_WITH_ENTRIES_COUNTS = 1.5  # records with doses or meals are scarce


@dataclass(frozen=True)
class Lesson:
    """The first so many sensor readings of a record."""

    record: Record
    count: int

    @classmethod
    def whole(cls, record: Record) -> Self:
        return cls(record, len(record.sensor))

    @classmethod
    def before_test(cls, record: Record) -> Self:
        """None of the last third, which a backtest scores."""
        return cls(record, len(record.sensor) * 2 // 3)

    @classmethod
    def before_last_days(cls, record: Record) -> Self:
        """Nor any of the last days, on which a backtest can play a new user."""
        minutes = record.sensor.elapsed_min
        earlier = int((minutes < minutes.max(initial=0) - HELD_OUT_DAYS * DAY_MIN).sum())
        return cls(record, min(cls.before_test(record).count, earlier))


@dataclass(frozen=True)
class Course:
    """Examples from many people, and the odds with which to draw each."""

    examples: Examples
    odds: Array
    coding: Coding
    people: int
    readings: int

    @classmethod
    def of(cls, lessons: Sequence[Lesson]) -> Self:
        lessons = [lesson for lesson in lessons if lesson.count >= FEWEST_READINGS]
        if not lessons:
            raise Unavailable(Reason.NOBODY_TO_TRAIN_ON, needed=FEWEST_READINGS)
        coding = Coding(Features(lessons[0].record).names, paced=True)
        parts = []
        odds = []
        for lesson in lessons:
            for examples, share in _examples_of(lesson, coding):
                rows = len(examples.features)
                parts.append(examples)
                odds.append(np.full(rows, share * _importance(lesson) / rows))
        all_odds = np.concatenate(odds)
        readings = sum(lesson.count for lesson in lessons)
        return cls(Examples.joined(parts), all_odds / all_odds.sum(), coding, len(lessons), readings)

    def train_member(self, seed: int, quick: bool = False) -> Weights:
        rng = np.random.default_rng(seed)
        start = network.random_weights(len(self.coding.feature_names), rng)
        # An input that no example has would keep its random weights, and mislead for whoever does have it.
        start[0][~self.examples.features.any(axis=0)] = 0
        return network.train(start, self.examples, _QUICK_SCHEDULE if quick else _SCHEDULE, rng, self.odds)

    def population(self, members: list[Weights]) -> Population:
        return Population(members, self.coding)


def _importance(lesson: Lesson) -> float:
    """Long records count for more, but not in proportion."""
    importance = lesson.count**0.5
    if len(lesson.record.events(Kind.BOLUS, Kind.CARBS)):
        importance *= _WITH_ENTRIES_COUNTS
    return importance


def _examples_of(lesson: Lesson, coding: Coding) -> Iterator[tuple[Examples, float]]:
    yield _examples(lesson, coding), 1


def _examples(lesson: Lesson, coding: Coding) -> Examples:
    task = SensorTask(lesson.record, np.arange(lesson.count), HORIZONS_MIN)
    examples = coding.examples(Features(lesson.record), task, task.readings.take(slice(lesson.count)))
    return replace(examples, features=examples.features.astype(np.float16))
