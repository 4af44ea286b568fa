"""An exclusion's stored code, in words.

The code is a flag's reason or "stretch". After a colon may come the number of flags, or the pass of a repeated hour.
"""

from collections.abc import Sequence

from glucoscope.core.language.message import Message
from glucoscope.core.period import Period, Stretch
from glucoscope.presentation.messages.quality.flags import LABELS
from glucoscope.review.quality.flags import Flag
from glucoscope.review.quality.reasons import FlagReason

_STRETCH = "stretch"
_FIRST_PASS = "stretch:before"
_LATER_PASS = "stretch:after"


def code_of_flags(flags: Sequence[Flag]) -> str:
    reason = flags[0].reason.value
    return reason if len(flags) == 1 else f"{reason}:{len(flags)}"


def code_of_pass(passes: int, which: int) -> str:
    if passes == 1:
        return _STRETCH
    return _FIRST_PASS if which == 0 else _LATER_PASS


def exclusion_label(code: str, stretches: Sequence[Stretch]) -> str:
    """It reads as English until it is `translated`. A label that is no code stays as it is."""
    if not stretches:
        return code
    period = Period(min(stretch.start for stretch in stretches), max(stretch.end for stretch in stretches))
    if code == _STRETCH:
        # Translators: a stretch of time, such as "4 Mar – 6 Mar 2024", whose readings are excluded.
        return Message("The stretch {period}", period=period)
    if code == _FIRST_PASS:
        return Message("The stretch {period}, before the clock went back", period=period)
    if code == _LATER_PASS:
        return Message("The stretch {period}, after the clock went back", period=period)
    reason, _colon, number = code.partition(":")
    if reason not in list(FlagReason):
        return code
    kind = Message(LABELS[FlagReason(reason)])
    if number.isdecimal():
        # Translators: every flag of one kind is excluded, as in "Spike, all 12".
        return Message("{kind}, all {number:,}", kind=kind, number=int(number))
    return Message("{kind}, {time:moment}", kind=kind, time=period.start)
