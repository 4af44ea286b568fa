"""What a reader of a person's figures should know about them."""

from dataclasses import dataclass

from glucoscope.core.kinds import UNIT_OF_KIND
from glucoscope.core.period import Period, day_label
from glucoscope.core.person import Person
from glucoscope.core.record import Record
from glucoscope.presentation.messages.quality.unavailable import SENTENCES
from glucoscope.presentation.messages.words import count
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.quality.trace_checks import Fault, FaultKind

DOUBT_TITLE = "Worth checking"
FAULT_TITLES = {
    FaultKind.INTERPOLATED: "Already interpolated",
    FaultKind.INTERLEAVED: "Two different traces in one",
    FaultKind.RECORDED_TWICE: "One sensor recorded twice",
}

_MOST_DOUBTED = 3


@dataclass(frozen=True)
class Caution:
    title: str  # with no full stop
    text: str


def fault_caution(fault: Fault) -> Caution:
    return Caution(FAULT_TITLES[fault.kind], SENTENCES[fault.kind].format(share=fault.share))


def fault_cautions(person: Person) -> list[Caution]:
    return [fault_caution(fault) for fault in Inspection(person).faults()]


def receipt_cautions(record: Record) -> list[Caution]:
    """About a file that has just been read."""
    person = Person.of(record)
    cautions = fault_cautions(person)
    if doubted := doubt(person):
        cautions.append(Caution(DOUBT_TITLE, doubted))
    return cautions


def doubt(person: Person, period: Period | None = None) -> str:
    """A caution for wherever insulin and carbs are added up, or nothing."""
    entries = Inspection(person, period).doubted()
    if not entries:
        return ""
    number = count(len(entries), "implausible entry", "implausible entries")
    largest = ", ".join(
        f"{entry.amount:g} {UNIT_OF_KIND[entry.kind]} on {day_label(entry.time)}" for entry in entries[:_MOST_DOUBTED]
    )
    if len(entries) > _MOST_DOUBTED:
        return f"The totals include {number}: {largest}, …"
    return f"The totals include {number}: {largest}."


def disclosure(person: Person, period: Period | None = None) -> str:
    """What the exclusions take out of the figures, or nothing if they take out nothing."""
    excluded = Inspection(person, period).excluded()
    readings = count(excluded.readings, "reading")
    if excluded.readings_in_period != excluded.readings:
        readings = f"{readings} ({excluded.readings_in_period:,} in this period)"
    entries = count(excluded.entries, "dose or other entry", "doses or other entries")
    if excluded.readings and excluded.entries:
        return f"Excluded from these figures: {readings} and {entries}."
    if excluded.readings:
        return f"Excluded from these figures: {readings}."
    if excluded.entries:
        return f"Excluded from these figures: {entries}."
    return ""
