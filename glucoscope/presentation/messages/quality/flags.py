"""Flags: their names, their evidence, and what a period holds of them."""

import pandas as pd

from glucoscope.core.kinds import GLUCOSE_KINDS, Mark
from glucoscope.core.language.numbers import format_number
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.amounts import amount_of_kind, carbs, insulin
from glucoscope.presentation.messages.review.notation import Notation, paragraph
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
    # Translators: one reading far above or below its neighbours. It is not a rise after a meal.
    FlagReason.SPIKE: N_("Spike"),
    # Translators: a false low reading from lying on the sensor.
    FlagReason.COMPRESSION: N_("Compression low"),
    # Translators: the sensor repeats one value.
    FlagReason.STUCK: N_("Stuck"),
    # Translators: readings that jump up and down.
    FlagReason.NOISE: N_("Noise"),
    FlagReason.UNSTEADY: N_("Unsteady"),
    FlagReason.AFTER_GAP: N_("After a gap"),
    FlagReason.AT_LIMIT: N_("At the device's limit"),
    FlagReason.METER_DISAGREES: N_("Fingerstick disagrees"),
    # Translators: two glucose curves are mixed in one file.
    FlagReason.TWO_TRACES: N_("Two traces"),
    FlagReason.CLOCK_CHANGE: N_("Clock change"),
    FlagReason.IMPLAUSIBLE_DOSE: N_("Unlikely dose"),
    FlagReason.IMPLAUSIBLE_MEAL: N_("Unlikely meal"),
}

_EVIDENCE = {
    FlagReason.SPIKE: N_("One reading is {signed_glucose} away from those before and after it"),
    FlagReason.COMPRESSION: N_("A sudden drop of {glucose} in a calm night, back within {length}"),
    FlagReason.STUCK: N_("Flat for {length}, then a jump of {glucose}"),
    FlagReason.NOISE: N_("Goes up and down by {glucose} from reading to reading, for {length}"),
    FlagReason.UNSTEADY: N_("{signed_glucose} away from nearby readings for {length}, in an unsteady hour"),
    FlagReason.AFTER_GAP: N_("Less certain for {length} after a gap of {minutes}"),
    FlagReason.AT_LIMIT: N_("At the limit of what the device can measure. The true value may be beyond it"),
    FlagReason.METER_DISAGREES: N_("The sensor is {signed_glucose} from a fingerstick"),
    FlagReason.TWO_TRACES: N_("Jumps back and forth between two different curves for {length}"),
    FlagReason.CLOCK_CHANGE: N_("The clock moved by {amount:+g} minutes"),
    FlagReason.IMPLAUSIBLE_DOSE: N_("{dose} is far more than the other doses"),
    FlagReason.IMPLAUSIBLE_MEAL: N_("{carbs} is far more than the other meals"),
}
_WITHOUT_A_VALUE = {Mark.LOW: N_("Too low to measure on {when}"), Mark.HIGH: N_("Too high to measure on {when}")}


def method() -> str:
    return _(
        "A flag marks a point that looks odd. Spikes, compression lows, stuck readings and noise are found by their "
        "shape, and are likely sensor errors. A compression low is a false low from pressure on the sensor. "
        "Unsteady readings are those furthest from nearby readings while the curve is uneven. A low is never called "
        "stuck or unsteady. The other flags only ask you to be careful. A flag removes nothing unless you exclude it."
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


def possible_cause(reason: FlagReason) -> str:
    return _("Lying on the sensor can cause a false low like this.") if reason is FlagReason.COMPRESSION else ""


def trace_title(tally: Tally) -> str:
    return ngettext("{n} likely sensor error", "{n} likely sensor errors", tally.artefacts)


def trace_text(tally: Tally) -> str:
    others = tally.flags - tally.artefacts
    return paragraph(
        ngettext("We checked {n} reading.", "We checked {n} readings.", tally.readings),
        ngettext("{n} other point has a flag.", "{n} other points have a flag.", others) if others else "",
        _("A flag marks a point that looks odd."),
    )


def trace_hint(can_zoom: bool) -> str:
    if can_zoom:
        return _("Click a point to see where it came from. Drag across the plot to zoom in.")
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
        wording = _WITHOUT_A_VALUE.get(source.mark, N_("An entry on {when}"))
        return _(wording, when=when)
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
        "In a study, {people} other people wore two sensors at once. The table shows how often the second sensor "
        "differed by more than {glucose}. Either sensor may be the wrong one.",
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
        "In a study, a second sensor disagreed with {share:.0%} of such readings, and with {usual:.0%} of all.",
        share=confirmation.share,
        usual=ANY_READING.share,
    )
