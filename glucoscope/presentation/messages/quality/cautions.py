"""What a reader of a person's figures should know about them."""

from dataclasses import dataclass

from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.core.record import Record
from glucoscope.presentation.messages.amounts import amount_of_kind
from glucoscope.presentation.messages.quality.unavailable import SENTENCES
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.quality.entries import DoubtedEntry, doubted_entries
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.quality.trace_checks import Fault, FaultKind, find_faults

FAULT_TITLES = {
    FaultKind.INTERPOLATED: N_("Filled-in readings"),
    FaultKind.INTERLEAVED: N_("Two different glucose curves are mixed"),
    FaultKind.RECORDED_TWICE: N_("Some readings are in the file twice"),
}
PLEASE_CHECK = N_("Please check")

_MOST_DOUBTED = 3


@dataclass(frozen=True)
class Caution:
    title: str  # with no full stop
    text: str


def fault_caution(fault: Fault) -> Caution:
    return Caution(_(FAULT_TITLES[fault.kind]), _(SENTENCES[fault.kind], **fault.facts))


def fault_cautions(person: Person) -> list[Caution]:
    return [fault_caution(fault) for fault in Inspection(person).faults()]


def receipt_cautions(record: Record) -> list[Caution]:
    """About a file that has just been read."""
    cautions = [fault_caution(fault) for fault in find_faults(record.sensor)]
    if doubted := _doubt_about(doubted_entries(record)):
        cautions.append(Caution(_(PLEASE_CHECK), doubted))
    return cautions


def doubt(person: Person, period: Period | None = None) -> str:
    """A caution for wherever insulin and carbs are added up, or nothing."""
    return _doubt_about(Inspection(person, period).doubted())


def _doubt_about(entries: list[DoubtedEntry]) -> str:
    if not entries:
        return ""
    largest = [
        _("{amount} on {day:day}", amount=amount_of_kind(entry.kind, entry.amount), day=entry.time)
        for entry in entries[:_MOST_DOUBTED]
    ]
    if len(entries) > _MOST_DOUBTED:
        return ngettext(
            "The totals include {n} entry that may be a mistake: {largest}, …",
            "The totals include {n} entries that may be mistakes: {largest}, …",
            len(entries),
            largest=", ".join(largest),
        )
    return ngettext(
        "The totals include {n} entry that may be a mistake: {largest}.",
        "The totals include {n} entries that may be mistakes: {largest}.",
        len(entries),
        largest=", ".join(largest),
    )


def disclosure(person: Person, period: Period | None = None) -> str:
    """What the exclusions take out of the figures, or nothing if they take out nothing."""
    excluded = Inspection(person, period).excluded()
    counts = []
    if excluded.readings_in_period != excluded.readings:
        counts.append(
            ngettext(
                "{n} reading ({here:,} in this period)",
                "{n} readings ({here:,} in this period)",
                excluded.readings,
                here=excluded.readings_in_period,
            )
        )
    elif excluded.readings:
        counts.append(ngettext("{n} reading", "{n} readings", excluded.readings))
    if excluded.entries:
        counts.append(ngettext("{n} dose or other entry", "{n} doses or other entries", excluded.entries))
    if len(counts) == 2:
        return _("Excluded from these figures: {readings} and {entries}.", readings=counts[0], entries=counts[1])
    return _("Excluded from these figures: {count}.", count=counts[0]) if counts else ""
