"""Flags: their names, their evidence, and what a period holds of them."""

import pandas as pd

from glucoscope.core.kinds import GLUCOSE_KINDS, Mark
from glucoscope.core.language.numbers import format_number
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.amounts import amount_of_kind, carbs, insulin
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.presentation.messages.words import duration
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
    FlagReason.SPIKE: N_("Spike"),
    FlagReason.COMPRESSION: N_("Compression low"),
    FlagReason.STUCK: N_("Stuck"),
    FlagReason.NOISE: N_("Noise"),
    FlagReason.UNSTEADY: N_("Unsteady"),
    FlagReason.AFTER_GAP: N_("After a gap"),
    FlagReason.AT_LIMIT: N_("At the limit"),
    FlagReason.METER_DISAGREES: N_("Fingerstick disagrees"),
    FlagReason.TWO_TRACES: N_("Two traces"),
    FlagReason.CLOCK_CHANGE: N_("Clock change"),
    FlagReason.IMPLAUSIBLE_DOSE: N_("Implausible dose"),
    FlagReason.IMPLAUSIBLE_MEAL: N_("Implausible meal"),
}

_EVIDENCE = {
    FlagReason.SPIKE: N_("One reading {signed_glucose} off the line between its neighbours"),
    FlagReason.COMPRESSION: N_("A sudden dip of {glucose} from a calm night, back within {length}"),
    FlagReason.STUCK: N_("Flat for {length}, then a step of {glucose}"),
    FlagReason.NOISE: N_("Zigzags by {glucose} a reading for {length}"),
    FlagReason.UNSTEADY: N_("Strays by {signed_glucose} for {length}, in a rough hour"),
    FlagReason.AFTER_GAP: N_("Lower confidence for {length} after a gap of {minutes}"),
    FlagReason.AT_LIMIT: N_("At the end of the device's range; the true value may lie beyond it"),
    FlagReason.METER_DISAGREES: N_("The sensor is {signed_glucose} from a fingerstick"),
    FlagReason.TWO_TRACES: N_("Jumps back and forth between two traces for {length}"),
    FlagReason.CLOCK_CHANGE: N_("The clock moved by {amount:+g} minutes"),
    FlagReason.IMPLAUSIBLE_DOSE: N_("{dose} is far beyond the other doses"),
    FlagReason.IMPLAUSIBLE_MEAL: N_("{carbs} is far beyond the other meals"),
}
_WITHOUT_A_VALUE = {Mark.LOW: N_("Low on {when}"), Mark.HIGH: N_("High on {when}")}


def method() -> str:
    return _(
        "Spikes, compression lows, stuck runs and noise are found by their shape, and are likely artefacts. Unsteady "
        "readings stray furthest from the level around them while the trace is rough. A low is never called stuck or "
        "unsteady. The other marks only ask for caution. A flag removes nothing unless you exclude it."
    )


def evidence(flag: Flag, unit: Unit) -> str:
    return _(
        _EVIDENCE[flag.reason],
        amount=round(flag.amount, 1),
        dose=insulin(flag.amount),
        carbs=carbs(flag.amount),
        glucose=unit.format(abs(flag.amount)),
        signed_glucose=unit.format(flag.amount, signed=True),
        length=duration(flag.length_min),
        minutes=duration(abs(flag.amount)),
    )


def trace_title(tally: Tally) -> str:
    return ngettext(
        "{artefacts} and {others} in {n} reading",
        "{artefacts} and {others} in {n} readings",
        tally.readings,
        artefacts=ngettext("{n} likely artefact", "{n} likely artefacts", tally.artefacts),
        others=ngettext("{n} other mark", "{n} other marks", tally.flags - tally.artefacts),
    )


def trace_hint(can_zoom: bool) -> str:
    if can_zoom:
        return _("Click a point to see where it came from. Drag across a stretch to zoom to it.")
    return _("Tap a point to see where it came from.")


def list_title(tally: Tally) -> str:
    kinds = len(tally.by_reason)
    if kinds == 1:
        return ngettext("{n} flag of 1 kind", "{n} flags of 1 kind", tally.flags)
    return ngettext("{flags:,} flags of {n} kind", "{flags:,} flags of {n} kinds", kinds, flags=tally.flags)


def list_text(tally: Tally, listed: int) -> str:
    kinds = ", ".join(f"{_(LABELS[reason])} {format_number(number, ',')}" for reason, number in tally.by_reason.items())
    if listed < tally.flags:
        return _("{kinds}. The latest {listed:,} are listed; the CSV has them all.", kinds=kinds, listed=listed)
    return f"{kinds}."


def point_title(point: Point, notation: Notation) -> str:
    source = point.source
    when = notation.moment(source.time)
    if pd.isna(source.value):
        return _(_WITHOUT_A_VALUE.get(source.mark, N_("An entry on {when}")), when=when)
    if source.kind in GLUCOSE_KINDS:
        return _("{value} on {when}", value=notation.unit.format(source.value), when=when)
    return _("{value} on {when}", value=amount_of_kind(source.kind, source.value), when=when)


def point_source(point: Point) -> str:
    if point.source.line:
        return _("From {place}.", place=cite(point.source))
    if point.source.file:
        return _("Worked out from {file}.", file=point.source.file)
    return _("Worked out from the file.")


def confirmation_text(unit: Unit) -> str:
    return _(
        "In a study of {people} other people who wore two sensors at once, how often the second was more than "
        "{glucose} away. Either sensor may be the wrong one.",
        people=CONFIRMED_ON_PEOPLE,
        glucose=unit.format(CONTRADICTED_MGDL),
    )


def confirmed_share(confirmation: Confirmation) -> str:
    return _("None seen") if confirmation.share is None else format_number(confirmation.share, ".0%")


def confirmation_of(reason: FlagReason) -> str:
    """Nothing for a reason that was not measured."""
    confirmation = CONFIRMATIONS.get(reason)
    if confirmation is None or confirmation.share is None:
        return ""
    return _(
        "In a study, a second sensor contradicted {share:.0%} of such readings, and {usual:.0%} of all.",
        share=confirmation.share,
        usual=ANY_READING.share,
    )
