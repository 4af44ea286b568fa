"""Numbers as they are said in a sentence."""

from glucoscope.core.arrays import DAY_MIN

_HOUR_MIN = 60
_IN_DAYS_FROM_H = 72


def count(number: int, one: str, many: str | None = None) -> str:
    if number == 1:
        return f"1 {one}"
    plural = many or f"{one}s"
    return f"{number:,} {plural}"


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), _HOUR_MIN)
    if hours >= _IN_DAYS_FROM_H:
        days = hours * _HOUR_MIN / DAY_MIN
        return f"{round(days, 1):g} days"
    if not hours:
        return f"{rest} min"
    if not rest:
        return f"{hours} h"
    return f"{hours} h {rest} min"


def clock(minute_of_day: float) -> str:
    hours, minutes = divmod(round(minute_of_day) % DAY_MIN, _HOUR_MIN)
    return f"{hours:02}:{minutes:02}"
