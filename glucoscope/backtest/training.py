"""Making a population model from people's records."""

from collections.abc import Sequence

from glucoscope.analysis.soundness import Fault, find_faults
from glucoscope.forecast.teaching import Course, Lesson
from glucoscope.model.person import Person


def course_for(
    whole: Sequence[Person],
    held_out: Sequence[Person],
) -> tuple[Course, list[tuple[Person, Fault]]]:
    """Of those held out, only the training part is used. Also gives who was left out for a fault in their trace."""
    lessons = []
    left_out = []
    for people, lesson_of in ((whole, Lesson.whole), (held_out, Lesson.before_last_days)):
        for person in people:
            faults = find_faults(person.record.sensor)
            if faults:
                left_out.append((person, faults[0]))
            else:
                lessons.append(lesson_of(person.record))
    return Course.of(lessons), left_out
