"""Numbers as they are said in a sentence."""

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.language.numbers import format_number
from glucoscope.presentation.messages.translation import _

_HOUR_MIN = 60
_IN_DAYS_FROM_H = 72


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), _HOUR_MIN)
    if hours >= _IN_DAYS_FROM_H:
        days = hours * _HOUR_MIN / DAY_MIN
        # Translators: three or more. It stands in many sentences, so abbreviate it if its case would matter.
        return _("{days} days", days=format_number(round(days, 1)))
    if not hours:
        return _("{minutes} min", minutes=rest)
    if not rest:
        return _("{hours} h", hours=hours)
    return _("{hours} h {minutes} min", hours=hours, minutes=rest)


def clock(minute_of_day: float) -> str:
    hours, minutes = divmod(round(minute_of_day) % DAY_MIN, _HOUR_MIN)
    return f"{hours:02}:{minutes:02}"
