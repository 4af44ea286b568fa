"""Making a population model from people's records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from glucoscope.analysis.soundness import Fault, find_faults
from glucoscope.forecast import model_file
from glucoscope.forecast.network import Weights
from glucoscope.forecast.population import Coding, NightNetworks, Population
from glucoscope.forecast.reasons import Reason
from glucoscope.forecast.teaching.course import Course
from glucoscope.forecast.teaching.forecasts import forecast_course
from glucoscope.forecast.teaching.lessons import FEWEST_READINGS, Lesson
from glucoscope.forecast.teaching.nights import night_course
from glucoscope.model.errors import Unavailable
from glucoscope.model.person import Person


@dataclass(frozen=True)
class Teaching:
    lessons: list[Lesson]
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
            (whole, Lesson.whole),
            (without_last_third, Lesson.before_test),
            (without_last_days, Lesson.before_last_days),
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
        population = Population(networks[:members], Coding(forecasts.feature_names, paced=True))
        model_file.save(
            path, population, NightNetworks(networks[members:], nights[0].feature_names) if nights else None
        )

    @cached_property
    def _courses(self) -> list[Course]:
        if not self.lessons:
            raise Unavailable(Reason.NOBODY_TO_TRAIN_ON, needed=FEWEST_READINGS)
        courses = (forecast_course(self.lessons), night_course(self.lessons))
        return [course for course in courses if course]
