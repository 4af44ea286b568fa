"""Flags: their names, their evidence, and what a period holds of them."""

import pandas as pd

from glucoscope.core.kinds import GLUCOSE_KINDS, UNIT_OF_KIND, Mark
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.words import count, duration
from glucoscope.readers.places import cite
from glucoscope.review.quality.confirmation import (
    ANY_READING,
    CONFIRMATIONS,
    CONFIRMED_ON_PEOPLE,
    CONTRADICTED_MGDL,
    Confirmation,
)
from glucoscope.review.quality.flags import Flag
from glucoscope.review.quality.inspection import Point, Tally
from glucoscope.review.quality.reasons import FlagReason

LABELS = {
    FlagReason.SPIKE: "Spike",
    FlagReason.COMPRESSION: "Compression low",
    FlagReason.STUCK: "Stuck",
    FlagReason.NOISE: "Noise",
    FlagReason.UNSTEADY: "Unsteady",
    FlagReason.AFTER_GAP: "After a gap",
    FlagReason.AT_LIMIT: "At the limit",
    FlagReason.METER_DISAGREES: "Fingerstick disagrees",
    FlagReason.TWO_TRACES: "Two traces",
    FlagReason.CLOCK_CHANGE: "Clock change",
    FlagReason.IMPLAUSIBLE_DOSE: "Implausible dose",
    FlagReason.IMPLAUSIBLE_MEAL: "Implausible meal",
}
METHOD = (
    "Spikes, compression lows, stuck runs and noise are found by their shape, and are likely artefacts. Unsteady "
    "readings stray furthest from the level around them while the trace is rough. A low is never called stuck or "
    "unsteady. The other marks only ask for caution. A flag removes nothing unless you exclude it."
)
CONFIRMATION_TITLE = "A flag is a doubt, not a proof"
EXCLUDED = "Excluded"
NO_FLAGS = "No flags in this period"
NO_POINT = "None yet"
CHOOSE_A_POINT = "Choose a point on the trace."
NOT_FLAGGED = "It has no flag."

_EVIDENCE = {
    FlagReason.SPIKE: "One reading {signed_glucose} off the line between its neighbours",
    FlagReason.COMPRESSION: "A sudden dip of {glucose} from a calm night, back within {length}",
    FlagReason.STUCK: "Flat for {length}, then a step of {glucose}",
    FlagReason.NOISE: "Zigzags by {glucose} a reading for {length}",
    FlagReason.UNSTEADY: "Strays by {signed_glucose} for {length}, in a rough hour",
    FlagReason.AFTER_GAP: "Lower confidence for {length} after a gap of {minutes}",
    FlagReason.AT_LIMIT: "At the end of the device's range; the true value may lie beyond it",
    FlagReason.METER_DISAGREES: "The sensor is {signed_glucose} from a fingerstick",
    FlagReason.TWO_TRACES: "Jumps back and forth between two traces for {length}",
    FlagReason.CLOCK_CHANGE: "The clock moved by {amount:+g} minutes",
    FlagReason.IMPLAUSIBLE_DOSE: "{amount:g} U is far beyond the other doses",
    FlagReason.IMPLAUSIBLE_MEAL: "{amount:g} g is far beyond the other meals",
}
_MARKS = {Mark.LOW: "Low", Mark.HIGH: "High"}


def evidence(flag: Flag, unit: Unit) -> str:
    return _EVIDENCE[flag.reason].format(
        amount=round(flag.amount, 1),
        glucose=unit.format(abs(flag.amount)),
        signed_glucose=unit.format(flag.amount, signed=True),
        length=duration(flag.length_min),
        minutes=duration(abs(flag.amount)),
    )


def trace_title(tally: Tally) -> str:
    artefacts = count(tally.artefacts, "likely artefact")
    others = count(tally.flags - tally.artefacts, "other mark")
    return f"{artefacts} and {others} in {count(tally.readings, 'reading')}"


def trace_hint(can_zoom: bool) -> str:
    if can_zoom:
        return "Click a point to see where it came from. Drag across a stretch to zoom to it."
    return "Tap a point to see where it came from."


def see_all(tally: Tally) -> str:
    return f"See all {tally.in_whole_record:,} in the whole record"


def list_title(tally: Tally) -> str:
    return f"{count(tally.flags, 'flag')} of {count(len(tally.by_reason), 'kind')}"


def list_text(tally: Tally, listed: int) -> str:
    kinds = ", ".join(f"{LABELS[reason]} {number:,}" for reason, number in tally.by_reason.items())
    if listed < tally.flags:
        return f"{kinds}. The latest {listed:,} are listed; the CSV has them all."
    return f"{kinds}."


def point_title(point: Point, notation: Notation) -> str:
    source = point.source
    when = notation.moment(source.time)
    if pd.isna(source.value):
        return f"{_MARKS.get(source.mark, 'An entry')} on {when}"
    if source.kind in GLUCOSE_KINDS:
        return f"{notation.unit.format(source.value)} on {when}"
    return f"{source.value:g} {UNIT_OF_KIND[source.kind]} on {when}"


def point_source(point: Point) -> str:
    if point.source.line:
        return f"From {cite(point.source)}."
    if point.source.file:
        return f"Worked out from {point.source.file}."
    return "Worked out from the file."


def confirmation_text(unit: Unit) -> str:
    return (
        f"In a study of {CONFIRMED_ON_PEOPLE} other people who wore two sensors at once, how often the second was more "
        f"than {unit.format(CONTRADICTED_MGDL)} away. Either sensor may be the wrong one."
    )


def confirmed_share(confirmation: Confirmation) -> str:
    return "None seen" if confirmation.share is None else f"{confirmation.share:.0%}"


def confirmation_of(reason: FlagReason) -> str:
    """Nothing for a reason that was not measured."""
    confirmation = CONFIRMATIONS.get(reason)
    if confirmation is None or confirmation.share is None:
        return ""
    return (
        f"In a study, a second sensor contradicted {confirmation.share:.0%} of such readings, "
        f"and {ANY_READING.share:.0%} of all."
    )
