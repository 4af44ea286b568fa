"""What a line in the list of people shows beside its figures."""

from contextlib import suppress
from dataclasses import dataclass

from glucoscope.core.errors import Unavailable
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.presentation.messages.review.findings import describe
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.review.glucose.profile import Profile
from glucoscope.review.review import Review


@dataclass(frozen=True)
class Preview:
    finding: str = ""  # the Overview's first pattern or, without any, its missed goals
    typical_day: Profile | None = None


def preview_of(person: Person, period: Period, twelve_hour: bool, wording: str) -> Preview:
    """The last argument is there for the key."""
    review = Review(person, period)
    notation = Notation(person.original.source_unit, twelve_hour)
    found = review.findings.patterns or review.findings.found
    finding = describe(found[0], review, notation).title if found else ""
    typical_day = None
    with suppress(Unavailable):
        typical_day = review.typical_day()
    return Preview(finding, typical_day)
