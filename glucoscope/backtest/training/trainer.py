"""Making a population model from people's records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from glucoscope.backtest import model_file
from glucoscope.backtest.network import Weights
from glucoscope.backtest.population import Encoding, NightNetworks, Population
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.training.examples import ExampleSet
from glucoscope.backtest.training.forecasts import forecast_examples
from glucoscope.backtest.training.nights import night_examples
from glucoscope.backtest.training.training_parts import FEWEST_READINGS, TrainingPart
from glucoscope.core.errors import Unavailable
from glucoscope.core.person import Person
from glucoscope.review.quality.trace_checks import Fault, find_faults


@dataclass(frozen=True)
class Trainer:
    lessons: list[TrainingPart]
    left_out: list[tuple[Person, Fault]]

    @classmethod
    def of(
        cls,
        whole: Sequence[Person],
        without_last_third: Sequence[Person] = (),
        without_last_days: Sequence[Person] = (),
    ) -> Self:
        """The last group loses both its last third and its last days."""
        groups = (
            (whole, TrainingPart.whole),
            (without_last_third, TrainingPart.before_test),
            (without_last_days, TrainingPart.before_last_days),
        )
        lessons = []
        left_out = []
        for people, lesson_of in groups:
            for person in people:
                lesson = lesson_of(person.record)
                if faults := find_faults(person.record.sensor):
                    left_out.append((person, faults[0]))
                elif lesson.count >= FEWEST_READINGS:
                    lessons.append(lesson)
        return cls(lessons, left_out)

    @property
    def readings(self) -> int:
        return sum(lesson.count for lesson in self.lessons)

    def trainings(self, quick: bool = False) -> list[Callable[[], Weights]]:
        """One for each network. They may run side by side; `save` takes their answers in this order."""
        return [
            partial(course.train_member, seed, quick)
            for course in self._courses
            for seed in range(course.design.members)
        ]

    def save(self, networks: list[Weights], path: Path) -> None:
        forecasts, *nights = self._courses
        members = forecasts.design.members
        population = Population(networks[:members], Encoding(forecasts.feature_names, paced=True))
        model_file.save(
            path, population, NightNetworks(networks[members:], nights[0].feature_names) if nights else None
        )

    @cached_property
    def _courses(self) -> list[ExampleSet]:
        if not self.lessons:
            raise Unavailable(Reason.NOBODY_TO_TRAIN_ON, needed=FEWEST_READINGS)
        courses = (forecast_examples(self.lessons), night_examples(self.lessons))
        return [course for course in courses if course]
