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
class Glance:
    finding: str = ""  # the first that the Overview gives
    typical_day: Profile | None = None


def glance_at(person: Person, period: Period, twelve_hour: bool, wording: str) -> Glance:
    """The last argument is there for the key."""
    review = Review(person, period)
    notation = Notation(person.original.source_unit, twelve_hour)
    titles = [describe(finding, review, notation).title for finding in review.findings.found[:1]]
    typical_day = None
    with suppress(Unavailable):
        typical_day = review.typical_day()
    return Glance("".join(titles), typical_day)
