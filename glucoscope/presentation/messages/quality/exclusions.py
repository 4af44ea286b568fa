"""Excluding readings: what is asked, and what is kept as the exclusion's label."""

from collections.abc import Sequence

from glucoscope.core.period import Period, Stretch, moment_label
from glucoscope.core.person import Person
from glucoscope.presentation.messages.quality.cautions import disclosure
from glucoscope.presentation.messages.quality.flags import LABELS
from glucoscope.presentation.messages.words import count
from glucoscope.review.quality.exclusions import Proposal
from glucoscope.review.quality.flags import Flag

HOW_TO_EXCLUDE = (
    "Exclusions apply on every page and in the commands. "
    "Choose a flag to exclude it or its kind, or zoom to a stretch to exclude that."
)
IF_LOWS_WERE_REAL = "If they were real, every page and the report will show less time low than there was."
EXCLUDE_ALL = "Exclude all of this kind, in the whole record"


def title(person: Person, period: Period) -> str:
    return disclosure(person, period).removesuffix(".") or "Nothing is excluded"


def no_sensor_left(fingersticks: int) -> str:
    if not fingersticks:
        return "Every sensor reading of this period is excluded."
    return (
        "Every sensor reading of this period is excluded, so there is nothing to compare. "
        f"Other pages now show its {count(fingersticks, 'fingerstick')}."
    )


def beyond_the_period(outside: int, proposal: Proposal) -> str:
    return (
        "This reaches beyond the period shown. "
        f"Outside it: {outside:,} of the {proposal.readings + proposal.entries:,}."
    )


def label_of_flags(flags: Sequence[Flag]) -> str:
    first = flags[0]
    if len(flags) == 1:
        return f"{LABELS[first.reason]}, {moment_label(first.time)}"
    return f"{LABELS[first.reason]}, all {len(flags):,}"


def label_of_pass(period: Period, passes: Sequence[Sequence[Stretch]], which: int) -> str:
    if len(passes) == 1:
        return f"The stretch {period}"
    if which == 0:
        return f"The stretch {period}, before the clock went back"
    return f"The stretch {period}, after the clock went back"


def offer_of_pass(period: str, passes: Sequence[Sequence[Stretch]], which: int) -> str:
    if len(passes) == 1:
        return f"Exclude the stretch shown: {period}"
    if which == 0:
        return "Exclude the stretch shown, before the clock went back"
    return "Exclude the stretch shown, after the clock went back"


def question(proposal: Proposal) -> str:
    if proposal.readings:
        return f"Exclude {count(proposal.readings, 'reading')}?"
    return f"Exclude {count(proposal.entries, 'entry', 'entries')}?"


def reassurance(label: str) -> str:
    return f"{label}. The files stay as they are, and you can undo this."


def lows_taken(proposal: Proposal) -> str:
    return f"This takes out {count(proposal.lows, 'low reading')}."
