"""Excluding readings: what is asked, and what is kept as the exclusion's label."""

from collections.abc import Sequence

from glucoscope.core.language.dates import moment_label
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.presentation.messages.quality.cautions import disclosure
from glucoscope.presentation.messages.quality.flags import LABELS
from glucoscope.presentation.messages.translation import _, ngettext
from glucoscope.review.quality.exclusions import Proposal
from glucoscope.review.quality.flags import Flag


def title(person: Person, period: Period) -> str:
    return disclosure(person, period).removesuffix(".") or _("Nothing is excluded")


def no_sensor_left(fingersticks: int) -> str:
    if not fingersticks:
        return _("Every sensor reading of this period is excluded.")
    nothing = _("Every sensor reading of this period is excluded, so there is nothing to compare.")
    instead = ngettext(
        "Other pages now show its {n} fingerstick.", "Other pages now show its {n} fingersticks.", fingersticks
    )
    return f"{nothing} {instead}"


def beyond_the_period(outside: int, proposal: Proposal) -> str:
    return _(
        "This reaches beyond the period shown. Outside it: {outside:,} of the {total:,}.",
        outside=outside,
        total=proposal.readings + proposal.entries,
    )


def label_of_flags(flags: Sequence[Flag]) -> str:
    kind = _(LABELS[flags[0].reason])
    if len(flags) == 1:
        return f"{kind}, {moment_label(flags[0].time)}"
    return _("{kind}, all {number:,}", kind=kind, number=len(flags))


def label_of_pass(period: Period, passes: int, which: int) -> str:
    if passes == 1:
        return _("The stretch {period}", period=period)
    if which == 0:
        return _("The stretch {period}, before the clock went back", period=period)
    return _("The stretch {period}, after the clock went back", period=period)


def offer_of_pass(period: str, passes: int, which: int) -> str:
    if passes == 1:
        return _("Exclude the stretch shown: {period}", period=period)
    if which == 0:
        return _("Exclude the stretch shown, before the clock went back")
    return _("Exclude the stretch shown, after the clock went back")


def question(proposal: Proposal) -> str:
    if proposal.readings:
        return ngettext("Exclude {n} reading?", "Exclude {n} readings?", proposal.readings)
    return ngettext("Exclude {n} entry?", "Exclude {n} entries?", proposal.entries)


def lows_taken(proposal: Proposal) -> str:
    return ngettext("This takes out {n} low reading.", "This takes out {n} low readings.", proposal.lows)
