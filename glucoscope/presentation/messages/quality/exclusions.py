"""Excluding readings: what is asked, and what is said."""

from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.presentation.messages.quality.cautions import disclosure
from glucoscope.presentation.messages.translation import _, ngettext
from glucoscope.review.quality.exclusions import Proposal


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


def offer_of_pass(period: str, passes: int, which: int) -> str:
    if passes == 1:
        return _("Exclude the time shown: {period}", period=period)
    if which == 0:
        return _("Exclude the time shown, before the clock went back")
    return _("Exclude the time shown, after the clock went back")


def question(proposal: Proposal) -> str:
    if proposal.readings:
        return ngettext("Exclude {n} reading?", "Exclude {n} readings?", proposal.readings)
    return ngettext("Exclude {n} entry?", "Exclude {n} entries?", proposal.entries)


def lows_taken(proposal: Proposal) -> str:
    return ngettext("This takes out {n} low reading.", "This takes out {n} low readings.", proposal.lows)
